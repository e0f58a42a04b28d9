#pragma once

// What the page asks for while a piece is practised. A score or a take comes as the bytes of its file.

#include <mutex>
#include <optional>

#include "earscore/following.h"
#include "earscore/formats.h"
#include "server/answers.h"

namespace earscore {

/// JSON with the score's "pages" as SVG, whose notes and bars have the ids of following/tagged_score.h.
std::string answer_pages(std::string_view score, const Models& models);

/// The body is takes and then a score, end to end. The query's "files" is a JSON list of each one's "name" and "size".
/// Without a format the answer is the review's JSON, with its marked "pages", the "words" on its trends, and the last
/// take's "notes" unless that is sound.
std::string answer_review(std::string_view body, const Query& query, std::optional<Format> format,
                          const Models& models);

/// Follows a take while it is played. There is one at a time: a new take ends the one before.
class LiveFollower {
public:
    explicit LiveFollower(const Models& models) : models_(models) {}

    void begin(const std::string& take, std::string_view score);

    // Each returns the places that have been reached, as JSON.
    std::string hear(const std::string& take, std::span<const float> samples);
    std::string play(const std::string& take, const std::vector<KeyboardMessage>& messages, Seconds now);

private:
    Follower& follower_of(const std::string& take);

    const Models& models_;
    std::mutex mutex_;
    std::string take_;
    std::optional<Follower> follower_;
    std::vector<Seconds> last_strikes_;  // by key
    bool has_melodic_channel_ = false;
};

}  // namespace earscore
