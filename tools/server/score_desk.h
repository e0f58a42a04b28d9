#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "earscore/models.h"
#include "server/shown_lines.h"

namespace earscore {

/// Answers the page's edits. It remembers its last few answers, only so as not to read and write all that again.
class ScoreDesk {
public:
    explicit ScoreDesk(const Models& models) : models_(models) {}

    /// The request is a line of JSON, and then a transcription. The line has "edits"; the "width" of a line of music,
    /// in staff spaces; the times at which the "lines" on the screen start; and the digests of those that it has, as
    /// "have". The answer is JSON, with the summary, bars, written notes and lines, and the "step" "forward" to the
    /// edited transcription and "back" (see text_difference.h). Its "digest" can stand for that transcription in a
    /// later request, whose answer is an empty object if it has been forgotten.
    std::string answer(std::string_view request);

private:
    struct Memory {
        std::string text;
        std::string digest;
        Transcription transcription;
        Score score;  // see shown_score.h
        ShownLines lines;
    };

    /// The answer that had this digest, or none.
    std::shared_ptr<const Memory> recall(const std::string& digest);
    void remember(std::shared_ptr<const Memory> memory);

    const Models& models_;
    std::mutex mutex_;
    std::deque<std::shared_ptr<const Memory>> memories_;  // the latest first
};

}  // namespace earscore
