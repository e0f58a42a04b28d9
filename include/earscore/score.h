#pragma once

// Written music: what stands on the page, before it is laid out. Times and values are in quarters.

#include <optional>
#include <string>
#include <vector>

#include "earscore/fraction.h"
#include "earscore/key.h"
#include "earscore/metre.h"
#include "earscore/notation_options.h"
#include "earscore/transcription.h"

namespace earscore {

enum class Stem { free, up, down };
enum class Beam { begin, through, end, forward_hook, backward_hook };
enum class Accidental { none, required, courtesy };

struct NoteHead {
    int pitch = 60;  ///< as written
    int spelling = 0;
    int note = 0;  ///< index into the transcription's notes, or into those of its arrangement
    bool tied_back = false;
    bool tied_on = false;
    Accidental accidental = Accidental::none;
    int finger = 0;  ///< 1 is the thumb; 0 is none shown
    int string = 0;  ///< in tablature: 1 is the highest; 0 if no string has the note
    int fret = 0;    ///< from the capo

    bool operator==(const NoteHead&) const = default;
};

/// `actual` notes in the time of `normal`.
struct Tuplet {
    int actual = 3;
    int normal = 2;
    Fraction unit;  ///< the value of each of them
    bool first = false;
    bool last = false;
    bool numbered = true;

    bool operator==(const Tuplet&) const = default;
};

struct Articulation {
    bool staccato = false;
    bool arpeggio = false;
    bool fermata = false;
    Ornament ornament = Ornament::none;
    bool slur_begins = false;
    bool slur_ends = false;

    bool operator==(const Articulation&) const = default;
};

/// A note, a chord or a rest.
struct Event {
    Fraction onset;  ///< from the start of the whole bar, in a pickup too
    Fraction duration;
    Fraction value;  ///< of the note head or rest sign, without its dots; 0 for a whole bar's rest
    int dots = 0;
    std::optional<Tuplet> tuplet;
    std::vector<NoteHead> heads;  ///< from the bottom up; none in a rest
    std::vector<NoteHead> graces;
    bool hidden = false;  ///< a rest that only keeps time
    Stem stem = Stem::free;
    std::vector<Beam> beams;
    Articulation articulation;
    std::string lyric;
    bool lyric_goes_on = false;  ///< to the word's next syllable
    bool lyric_came_on = false;

    bool operator==(const Event&) const = default;
};

/// Fills its bar; or is empty, if it is silent there and only keeps a later voice's number.
using Voice = std::vector<Event>;

struct StaffBar {
    Clef clef = Clef::treble;
    int octave_shift = 0;  ///< 1 under 8va, -1 over 8vb
    std::vector<Voice> voices;

    bool operator==(const StaffBar&) const = default;
};

struct Mark {
    enum class Kind { tempo, dynamic, pedal_down, pedal_up, chord_symbol, swing, crescendo, diminuendo, hairpin_end };

    Kind kind = Kind::tempo;
    Fraction onset;
    std::string text;         ///< "Swing" or "Straight", "mf", or a chord's kind as MusicXML names it
    int number = 0;           ///< beats a minute, or the spelling of a chord's root
    std::optional<int> bass;  ///< the spelling of a chord's bass, if that is not its root

    bool operator==(const Mark&) const = default;
};

/// Where the engraver must begin anew.
enum class Break { none, line, page };

struct Bar {
    int number = 1;
    TimeSignature signature;
    Fraction start;  ///< 0, but in a pickup
    Key key;         ///< as written
    std::vector<StaffBar> staves;
    std::vector<Mark> marks;  ///< in order of onset
    bool enharmonic = false;  ///< the part's transposition would give more than seven sharps, so it is written in flats
    Break before = Break::none;
    bool repeat_begins = false;
    bool repeat_ends = false;
    int rest_bars = 0;  ///< so many silent bars from this one on are printed as one
    int ending = 0;     ///< 1 or 2 under the bracket of a first or second ending

    bool operator==(const Bar&) const = default;
};

struct ScorePart {
    std::string name;
    int program = 0;
    Transposition transposition;
    std::vector<Bar> bars;
    std::string short_name;
    bool shows_name = true;
    std::vector<int> tuning;  ///< if it has any, its last staff is tablature for strings of these pitches
    int capo = 0;

    bool operator==(const ScorePart&) const = default;
};

struct Score {
    std::string title;
    std::vector<ScorePart> parts;
    std::optional<Fraction> swing = std::nullopt;  ///< how many times as long the first of two eighths is played
    std::string composer;
    PageLayout layout;
    std::vector<NoteId> note_ids;  ///< by `NoteHead::note`; those that an arrangement has added are no played note's

    bool operator==(const Score&) const = default;
};

/// Writes a transcription down, under these options and then its own style. Throws `Error` unless it is complete.
Score notate(const Transcription& transcription, const NotationOptions& options = {});

}  // namespace earscore
