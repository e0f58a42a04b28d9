#pragma once

// Written music: what stands on the page, before it is laid out. Times and values are in quarters.

#include <optional>
#include <string>
#include <vector>

#include "earscore/fraction.h"
#include "earscore/key.h"
#include "earscore/metre.h"
#include "earscore/transcription.h"

namespace earscore {

enum class Clef { treble, bass, alto, tenor, treble_octave_down };
enum class Stem { free, up, down };
enum class Beam { begin, through, end, forward_hook, backward_hook };
enum class Accidental { none, required, courtesy };

/// From written to sounding pitch.
struct Transposition {
    int semitones = 0;
    int fifths = 0;
};

struct NoteHead {
    int pitch = 60;  ///< as written
    int spelling = 0;
    int note = 0;  ///< index into the transcription's notes
    bool tied_back = false;
    bool tied_on = false;
    Accidental accidental = Accidental::none;
};

/// `actual` notes in the time of `normal`.
struct Tuplet {
    int actual = 3;
    int normal = 2;
    Fraction unit;  ///< the value of each of them
    bool first = false;
    bool last = false;
    bool numbered = true;
};

struct Articulation {
    bool staccato = false;
    bool arpeggio = false;
    bool fermata = false;
    Ornament ornament = Ornament::none;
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
};

/// Fills its bar.
using Voice = std::vector<Event>;

struct StaffBar {
    Clef clef = Clef::treble;
    int octave_shift = 0;  ///< 1 under 8va, -1 over 8vb
    std::vector<Voice> voices;
};

struct Mark {
    enum class Kind { tempo, dynamic, pedal_down, pedal_up, chord_symbol };

    Kind kind = Kind::tempo;
    Fraction onset;
    std::string text;         ///< words before a tempo, "mf", or a chord's kind as MusicXML names it
    int number = 0;           ///< beats a minute, or the spelling of a chord's root
    std::optional<int> bass;  ///< the spelling of a chord's bass, if that is not its root
};

struct Bar {
    int number = 1;
    TimeSignature signature;
    Fraction start;  ///< 0, but in a pickup
    Key key;         ///< as written
    std::vector<StaffBar> staves;
    std::vector<Mark> marks;  ///< in order of onset
    bool enharmonic = false;  ///< the part's transposition would give more than seven sharps, so it is written in flats
};

struct ScorePart {
    std::string name;
    int program = 0;
    Transposition transposition;
    std::vector<Bar> bars;
};

struct Score {
    std::string title;
    std::vector<ScorePart> parts;
    std::optional<Fraction> swing = std::nullopt;  ///< how many times as long the first of two eighths is played
};

struct NotationOptions {
    bool chord_symbols = false;
};

/// Writes a complete transcription down.
Score notate(const Transcription& transcription, const NotationOptions& options = {});

}  // namespace earscore
