#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "earscore/models.h"
#include "earscore/score.h"

namespace earscore {

/// Answers the page's edits. It remembers its last answer, only so as not to read and write all that again.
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
        std::map<int, std::shared_ptr<const Line>> lines;  // by their first bars
    };

    const Models& models_;
    std::mutex mutex_;
    std::shared_ptr<const Memory> last_ = std::make_shared<const Memory>();
};

}  // namespace earscore
