#include "server/front_desk.h"

#include <regex>

#include "engraving/engraver.h"
#include "text/numbers.h"

namespace earscore {

std::optional<FrontDesk::Answer> FrontDesk::answer(const std::string& path, const Query& query,
                                                   const std::string& body) {
    constexpr const char* file_type = "application/octet-stream";
    static const std::regex hearing(R"(hear/(\w{1,40}))");
    static const std::regex following(R"(follow/(\w{1,40})(/sound|/keys)?)");
    static const std::regex exporting(R"(export/(\w{1,10}))");
    static const std::regex explaining(R"(explain/(\d{1,7}))");
    std::smatch parts;
    const auto is_like = [&](const std::regex& pattern) { return std::regex_match(path, parts, pattern); };
    const auto number = [&](const char* name, double otherwise) {
        return query.contains(name) ? to_number(query.find(name)->second).value_or(otherwise) : otherwise;
    };
    if (path == "score") return Answer{scores_.answer(body), json_type};
    if (path == "engrave") {
        const double width = std::clamp(number("width", 110), 40.0, 400.0);
        return Answer{engrave_line(body, static_cast<int>(width)), "application/vnd.earscore+svg"};
    }
    if (path == "keyboard") return Answer{keyboard_take_as_midi(keyboard_messages_in(body)), "audio/midi"};
    if (path == "pages") return Answer{answer_pages(body, models_), json_type};
    if (path == "review") return Answer{answer_review(body, query, std::nullopt, models_), json_type};
    if (path == "review/pdf") return Answer{answer_review(body, query, Format::pdf, models_), file_type};
    if (is_like(hearing)) return Answer{ear_.hear(parts[1], body), json_type};
    if (is_like(following)) {
        if (parts[2] == "/sound") return Answer{follower_.hear(parts[1], samples_in(body)), json_type};
        if (parts[2] == "/keys")
            return Answer{follower_.play(parts[1], keyboard_messages_in(body), number("now", 0)), json_type};
        follower_.begin(parts[1], body);
        return Answer{};
    }
    if (is_like(exporting))
        return Answer{answer_export(body, parse_format(parts[1].str(), Outputs::formats()), query, models_), file_type};
    if (is_like(explaining)) return Answer{answer_explain(body, std::stoi(parts[1]), models_), json_type};
    return std::nullopt;
}

}  // namespace earscore
