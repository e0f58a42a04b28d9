#include "arranging/arrange.h"

#include "arranging/easy_left_hand.h"
#include "arranging/tune.h"
#include "model/changes.h"
#include "model/instruments.h"
#include "model/linking.h"
#include "model/transposing.h"

namespace earscore {
namespace {

constexpr int middle_of_the_treble_staff = 70;
constexpr int flute_like = 73;  // a program whose staff keeps the treble clef

void transpose_as_asked(Transcription& piece, const NotationOptions& options) {
    if (options.transpose_to) {
        const Key key = key_at(piece.keys, piece.performance.notes.front().onset);
        const int fifths = *options.transpose_to - key.fifths - (key.minor ? 3 : 0);
        transpose(piece, {modulo(pitch_class_of(fifths) + 6, 12) - 6, fifths});
    }
    if (options.transpose_fifths) {
        transpose(piece, {options.transpose, *options.transpose_fifths});
    } else if (options.transpose != 0) {
        transpose(piece, plainest_interval(piece, options.transpose));
    }
}

}  // namespace

Transcription arrange(const Transcription& transcription, const NotationOptions& options) {
    Transcription arranged = options.arrangement == Arrangement::as_played ? transcription : tune_of(transcription);
    transpose_as_asked(arranged, options);
    if (options.arrangement == Arrangement::lead_sheet) {
        const Part& player = transcription.performance.parts.front();
        const bool has_own_staff = transcription.performance.parts.size() == 1 && style_of(player.program).staves == 1;
        arranged.performance.parts = {has_own_staff ? player : Part{flute_like, std::string(tune_name)}};
        if (has_own_staff) {
            arranged.clefs = transcription.clefs;
        } else {
            centre_on(middle_of_the_treble_staff, arranged);
        }
    } else if (options.arrangement == Arrangement::easy) {
        centre_on(middle_of_the_treble_staff + 2, arranged);
        if (transcription.performance.parts.size() == 1) arranged.dynamics = transcription.dynamics;
        add_easy_left_hand(arranged, bars_of(transcription), first_onset(transcription),
                           std::ranges::max(transcription.notes, {}, &WrittenNote::id).id + 1);
    }
    if (options.arrangement != Arrangement::as_played) link_notes(arranged);
    return arranged;
}

bool has_harmony(const Transcription& transcription) {
    constexpr int notes_for_each_chord = 20;  // fewer chords than that are slips or overtones
    int together = 0;
    for (int index = 1; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        const WrittenNote& before = transcription.notes[index - 1];
        together += note.rhythm.value > 0 && before.end() > note.rhythm.onset ? 1 : 0;
    }
    return together * notes_for_each_chord > count(transcription.notes);
}

}  // namespace earscore
