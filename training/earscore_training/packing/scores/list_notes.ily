% Makes LilyPond list the notes and bars of each score that has a \midi block, instead of engraving or playing it.
% Each score goes to INPUT.N.listing, a row an event. Times are in whole notes.

#(define listing #f)
#(define staff-count 0)
#(define score-count 0)

#(define (list-row . cells)
   (for-each (lambda (cell) (display cell listing) (display "\t" listing)) cells)
   (newline listing))

#(define (now context) (ly:moment-main (ly:context-current-moment context)))

#(define (staff-lister context)
   (set! staff-count (1+ staff-count))
   (let ((staff staff-count))
     (make-performer
      (listeners
       ((tie-event performer event) (list-row "tie" (now context) staff))
       ((key-change-event performer event)
        (list-row "key" (now context) (* 2 (apply + (map cdr (ly:event-property event 'pitch-alist))))))
       ((note-event performer event)
        (let ((pitch (ly:event-property event 'pitch))
              (grace (not (zero? (ly:moment-grace (ly:context-current-moment context))))))
          (if (ly:pitch? pitch)
              (list-row "note" (now context) staff
                        (if grace 0 (ly:moment-main (ly:duration-length (ly:event-property event 'duration))))
                        (+ 60 (ly:pitch-semitones pitch)) (ly:pitch-notename pitch) (* 2 (ly:pitch-alteration pitch))
                        (if (any (lambda (mark) (ly:in-event-class? mark 'tie-event))
                                 (ly:event-property event 'articulations '()))
                            1 0)))))))))

#(define (bar-lister context)
   (make-performer
    ((process-music performer)
     (let ((signature (ly:context-property context 'timeSignatureFraction)))
       (if (or (zero? (now context)) (zero? (ly:moment-main (ly:context-property context 'measurePosition))))
           (list-row "bar" (now context) (car signature) (cdr signature)
                     (ly:moment-main (ly:context-property context 'tempoWholesPerMinute (ly:make-moment 15)))))))))

#(define (list-score score)
   (let ((midi (find (lambda (output) (eq? (ly:output-def-lookup output 'output-def-kind) 'midi))
                     (ly:score-output-defs score))))
     (if (and midi (not (ly:score-error? score)))
         (let ((output (ly:output-def-clone midi)))
           (for-each (lambda (name lister)
                       (ly:output-def-set-variable!
                        output name
                        (ly:context-def-modify (ly:output-def-lookup output name)
                                               (ly:make-context-mod `((consists ,lister))))))
                     '(Staff Score) (list staff-lister bar-lister))
           (set! staff-count 0)
           (set! score-count (1+ score-count))
           (set! listing (open-output-file (format #f "~a.~a.listing" (ly:parser-lookup 'input-file-name) score-count)))
           (ly:run-translator (ly:score-music score) output)
           (close-port listing)))))

#(define toplevel-score-handler list-score)
#(define (book-score-handler book score) (list-score score))
#(define bookpart-score-handler book-score-handler)
#(define (toplevel-book-handler book) #f)
#(define (default-toplevel-book-handler book) #f)
