#pragma once

// What a teacher would mark in takes of a score:
//
//     const earscore::Review review = earscore::review({"take.m4a"}, "minuet.musicxml", models);
//     earscore::write_files({{"marked.pdf", to_bytes(review, earscore::Format::pdf)}}, earscore::Existing::keep);
//
// Times are seconds in a take. Pitches are MIDI numbers, as they sound. docs/practising.md says what counts as a fault.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "earscore/transcribe.h"

namespace earscore {

struct ReviewOptions {
    int threads = 0;       ///< 0 is one for each core
    bool engrave = false;  ///< lay the score out while the takes are heard, which brings a PDF or an SVG sooner
    Progress progress;
    std::function<void(const std::string& remark)> remark;  ///< it begins with the take's file
};

/// Bars are given by their index in `Review::bars`.
struct Finding {
    enum class Kind { wrong, missed, extra, hesitation, restart, skip };

    Kind kind = Kind::wrong;
    Seconds time = 0;  ///< of a missed note or a hesitation, when the note was due
    int bar = 0;       ///< of a restart, where the playing is taken up again; of a skip, the first that is left out
    double beat = 1;   ///< in the bar, from 1
    int last_bar = 0;  ///< of a restart, where the playing broke off; of a skip, the last that is left out
    std::optional<int> written, played;
    int written_spelling = 0;  ///< see key.h; of an extra note, that of the note beside which it is marked
    int played_spelling = 0;
    Seconds delay = 0;  ///< of a hesitation
    int note = -1;      ///< where it is marked, among the score's <note> elements, from 0; -1 is the start of the bar
    int steps = 0;      ///< lines and spaces from that note up to the one that was played
};

/// A bar of one take, over all the times that it was played.
struct PlayedBar {
    int bar = 0;
    Seconds time = 0;     ///< when it was first reached
    double tempo = 0;     ///< beats a minute, without the hesitations; 0 if too little of it was played
    double loudness = 0;  ///< the mean velocity, from 1 to 127; 0 if nothing was struck
    int faults = 0;
};

struct TakeReview {
    std::string name;
    std::vector<Finding> findings;   ///< in order of time
    std::vector<PlayedBar> bars;     ///< those that were played or skipped, in the order of the page
    int notes_due = 0;               ///< in the stretches that were played
    int notes_right = 0;             ///< of those
    int transposition = 0;           ///< semitones from the score up to the take
    std::vector<std::string> alone;  ///< the hands or parts that were practised alone, such as "left hand"
};

/// A few bars that need work.
struct WeakPassage {
    int first_bar = 0;
    int last_bar = 0;
};

/// How a bar fares over several takes.
struct BarTrend {
    enum class Kind {
        improves,      ///< the last take that has it is clean, and an earlier one is not
        always_fails,  ///< no take is clean
        unsteady,      ///< an earlier take is clean, and the last is not
    };

    int bar = 0;
    Kind kind = Kind::improves;
    std::vector<int> faults;  ///< in each take; -1 where it was not reached
};

struct Review {
    std::string title;
    std::vector<std::string> bars;      ///< the number of each printed bar
    std::vector<TakeReview> takes;      ///< in the order given. The last is the one that is marked on the score.
    std::vector<WeakPassage> passages;  ///< the weakest first
    std::vector<BarTrend> trends;       ///< of the bars that are in two takes or more, and have a fault in any
    std::string musicxml;               ///< the score
    std::vector<std::string> pages;     ///< its engraving without marks, if `ReviewOptions::engrave` asked for it
};

/// A take is audio, video, MIDI or earscore's JSON; the score is MusicXML, MIDI or earscore's JSON.
/// Throws `Error`, naming the file, if one cannot be read, a take has no notes, or the score is not what is played.
Review review(const std::vector<std::filesystem::path>& takes, const std::filesystem::path& score, const Models& models,
              const ReviewOptions& options = {});

/// `txt` is the review in plain words.
const std::vector<Format>& review_formats();
std::string to_bytes(const Review& review, Format format);

}  // namespace earscore
