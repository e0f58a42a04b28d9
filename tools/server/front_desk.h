#pragma once

#include "server/practice_desk.h"
#include "server/score_desk.h"

namespace earscore {

/// Hands each of the page's requests to whatever answers it, whether it came over HTTP or from within the browser.
/// Only "transcribe" is apart, since its answer comes bit by bit: see answers.h.
class FrontDesk {
public:
    struct Answer {
        std::string body;
        std::string type;  ///< as HTTP names it; empty if there is no body
    };

    // The HTTP library would compress the usual types with Brotli, which takes longer than making a score does.
    static constexpr const char* json_type = "application/vnd.earscore+json";

    explicit FrontDesk(const Models& models) : models_(models), scores_(models), ear_(models), follower_(models) {}

    /// `path` is what follows "api/". Gives nothing if there is no such request, and throws if it is refused.
    std::optional<Answer> answer(const std::string& path, const Query& query, const std::string& body);

private:
    const Models& models_;
    ScoreDesk scores_;
    LiveEar ear_;
    LiveFollower follower_;
};

}  // namespace earscore
