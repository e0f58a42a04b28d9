#pragma once

// Someone else's score, as it is played through: repeats and jumps are written out. Places are quarters from its start.

#include <string>
#include <vector>

#include "earscore/metre.h"
#include "earscore/performance.h"

namespace earscore {

struct ScoreNote {
    double onset = 0;
    double length = 0;  ///< with its ties; 0 for a grace note, which stands at its principal's place
    int pitch = 60;     ///< as it sounds
    int part = 0;
    std::string id;  ///< as in the MusicXML, if it has one
};

struct ScoreBeat {
    double onset = 0;
    std::string bar;  ///< its number, as printed
    int number = 1;   ///< in the bar
};

struct ScoreTempo {
    double onset = 0;
    Seconds quarter = 0.5;
};

struct UnfoldedScore {
    std::vector<Part> parts;
    std::vector<ScoreNote> notes;  ///< in order of onset, then pitch
    std::vector<ScoreBeat> beats;
    std::vector<ScoreTempo> tempi{ScoreTempo{}};  ///< the first is at 0
};

}  // namespace earscore
