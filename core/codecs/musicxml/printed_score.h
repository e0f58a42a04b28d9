#pragma once

// A score as it is printed, bar by bar, with the signs that say how to go through it.

#include <optional>
#include <string_view>

#include "model/unfolded_score.h"

namespace earscore {

struct PrintedNote {
    ScoreNote note;  ///< its onset is from the start of the bar
    bool tied_on = false;
    bool tied_back = false;
};

struct PrintedBar {
    std::string number;
    double length = 0;  ///< quarters
    TimeSignature signature;
    std::vector<PrintedNote> notes;
    std::vector<ScoreTempo> tempi;
    std::vector<ScoreSign> signs;

    bool starts_repeat = false;
    int times = 0;             ///< that the passage is played which a repeat sign closes here; 0 if none does
    std::vector<int> endings;  ///< the passes that play this bar, if it is under a bracket
    bool segno = false;
    bool coda = false;
    bool da_capo = false;  ///< this and the following act at the end of the bar
    bool dal_segno = false;
    bool to_coda = false;
    bool fine = false;
};

struct PrintedScore {
    std::vector<Part> parts;
    std::vector<PrintedBar> bars;
    std::string title;
    std::string composer;
    std::vector<bool> has_two_staves;  ///< for each part: or more, tablature apart
};

/// Partwise or timewise, plain or compressed. Nothing that the file refers to is opened. Throws `Error` with the cause.
PrintedScore read_musicxml(std::string_view bytes);

/// Takes every repeat once, and none after a da capo or dal segno. Throws `Error` if that gives too many notes.
UnfoldedScore unfold(const PrintedScore& printed);

/// The score inside a compressed MusicXML file.
std::string unpack_mxl(std::string_view archive);

}  // namespace earscore
