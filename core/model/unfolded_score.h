#pragma once

// Someone else's score, as it is played through: repeats and jumps are written out. Places are quarters from its start.

#include <string>
#include <vector>

#include "earscore/metre.h"
#include "earscore/score.h"

namespace earscore {

struct ScoreNote {
    double onset = 0;
    double length = 0;  ///< with its ties; 0 for a grace note, which stands at its principal's place
    int pitch = 60;     ///< as it sounds
    int part = 0;
    std::string id;               ///< as in the MusicXML, if it has one
    std::optional<int> spelling;  ///< as it sounds
    int staff = 0;                ///< within its part, from the top
    int voice = 0;                ///< as the file numbers it
    Articulation articulation;
    Syllable lyric;  ///< without a time
};

struct ScoreBeat {
    double onset = 0;
    std::string bar;  ///< its number, as printed
    int number = 1;   ///< in the bar
    TimeSignature signature;
};

struct ScoreTempo {
    double onset = 0;
    Seconds quarter = 0.5;
};

/// What stands between the notes.
struct ScoreSign {
    enum class Kind { key, dynamic, chord, pedal_down, pedal_up, crescendo, diminuendo, hairpin_end, swing };

    double onset = 0;
    Kind kind = Kind::key;
    int part = 0;
    std::string text;  ///< "mf", or a chord's label
    Key key;           ///< as it sounds
};

struct UnfoldedScore {
    std::vector<Part> parts;
    std::vector<ScoreNote> notes;  ///< in order of onset, then pitch
    std::vector<ScoreBeat> beats;
    std::vector<ScoreTempo> tempi{ScoreTempo{}};  ///< the first is at 0
    std::vector<ScoreSign> signs;                 ///< in order
};

}  // namespace earscore
