#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "earscore/models.h"
#include "earscore/score.h"

namespace earscore {

/// Answers the page's edits. It remembers its last few answers, only so as not to read and write all that again.
class ScoreDesk {
public:
    explicit ScoreDesk(const Models& models) : models_(models) {}

    /// The request is a line of JSON, and then a transcription. The line has "edits"; the "width" of a line of music,
    /// in staff spaces; the times at which the "lines" on the screen start; and the digests of those that it has, as
    /// "have". The answer is a line of JSON with the summary, bars, written notes and lines, and then the edited
    /// transcription.
    std::string answer(std::string_view request);

    struct Line {
        Score score;
        std::string musicxml;
        std::string digest;
    };

private:
    struct Memory {
        std::string text;
        Transcription transcription;
        Score score;                                                       // see shown_score.h
        std::map<std::pair<int, int>, std::shared_ptr<const Line>> lines;  // by their bars
    };

    /// The answer that ended in this text, or none.
    std::shared_ptr<const Memory> recall(std::string_view text);
    void remember(std::shared_ptr<const Memory> memory);

    const Models& models_;
    std::mutex mutex_;
    std::deque<std::shared_ptr<const Memory>> memories_;  // the latest first
};

}  // namespace earscore
