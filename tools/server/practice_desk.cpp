#include "server/practice_desk.h"

#include <deque>
#include <regex>

#include "earscore/review.h"
#include "numeric/indices.h"
#include "pipeline/input_kind.h"
#include "review/marked_pages.h"
#include "review/read_practice_score.h"
#include "review/review_json.h"
#include "review/summary_picture.h"
#include "reviewing/wording.h"
#include "text/unicode.h"

namespace earscore {
namespace {

constexpr int most_uploads = 33;
constexpr int note_on = 0x90;
constexpr int rhythm_channel = 9;
constexpr Seconds layer_delay = 0.02;  // within which a key that comes again is one stroke, sent on several channels

/// Uploads as files, which have no names of their own.
class Uploads {
public:
    std::filesystem::path add(std::string name, std::string_view bytes) {
        files_.emplace_back().append(bytes);
        names_.push_back(std::move(name));
        return files_.back().path();
    }

    const std::string& name(int file) const { return names_[file]; }

    /// Gives the files their names in any `Error` that `work` throws.
    auto naming_them(const auto& work) const {
        try {
            return work();
        } catch (const Error& error) {
            std::string message = error.what();
            for (int file = 0; file < count(files_); ++file) {
                std::smatch found;
                if (std::regex_search(message, found, std::regex(files_[file].path().string() + R"(\b)")))
                    message.replace(found.position(), found.length(), names_[file]);
            }
            throw Error(message);
        }
    }

private:
    std::deque<ScratchFile> files_;
    std::vector<std::string> names_;
};

std::vector<std::filesystem::path> split(std::string_view body, const Query& query, Uploads& uploads) {
    std::vector<std::filesystem::path> paths;
    const auto listing = query.find("files");
    try {
        for (const Json& file : parse_json(listing == query.end() ? "[]" : listing->second)) {
            const std::size_t size = file.at("size");
            if (size > body.size() || count(paths) == most_uploads)
                throw Error("the files are not those that are listed");
            paths.push_back(uploads.add(clean_text(file.at("name").get<std::string>()), body.substr(0, size)));
            body.remove_prefix(size);
        }
    } catch (const Json::exception& error) {
        refuse_json(error);
    }
    if (count(paths) < 2) throw Error("a review needs a take and a score");
    return paths;
}

std::string places_as_json(const std::vector<Place>& places) {
    Json list = Json::array();
    for (const Place& place : places)
        list.push_back({{"bar", place.bar}, {"bar_index", place.bar_index}, {"note", place.note}});
    return list.dump();
}

}  // namespace

std::string answer_pages(std::string_view score, const Models& models) {
    Uploads uploads;
    const std::filesystem::path path = uploads.add("the score", score);
    const PracticeScore read = uploads.naming_them([&] { return read_practice_score(path, models); });
    return Json{{"pages", to_svg_pages(read.musicxml)}}.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string answer_review(std::string_view body, const Query& query, std::optional<Format> format,
                          const Models& models) {
    Uploads uploads;
    const std::vector<std::filesystem::path> paths = split(body, query, uploads);
    const std::vector takes(paths.begin(), paths.end() - 1);
    Review result = uploads.naming_them([&] { return review(takes, paths.back(), models, {.engrave = true}); });
    result.title = uploads.name(count(takes));
    for (int take = 0; take < count(takes); ++take) result.takes[take].name = uploads.name(take);
    if (format) return to_bytes(result, *format);
    Json json = review_json(result);
    json["pages"] = marked_pages(result);
    json["pages"].push_back(summary_picture(result).svg());
    json["words"] = trends_in_words(result);
    json["notes"] = Json::array();
    if (kind_of(takes.back()) != InputKind::audio) {
        for (const Note& note : sustained_notes(read_performance(takes.back())))
            json["notes"].push_back(
                {{"onset", note.onset}, {"offset", note.offset}, {"pitch", note.pitch}, {"velocity", note.velocity}});
    }
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void LiveFollower::begin(const std::string& take, std::string_view score) {
    const std::scoped_lock lock(mutex_);
    Uploads uploads;
    const std::filesystem::path path = uploads.add("the score", score);
    uploads.naming_them([&] { follower_.emplace(path, models_); });
    take_ = take;
    last_strikes_.assign(PitchSet().size(), -1);
    has_melodic_channel_ = false;
}

Follower& LiveFollower::follower_of(const std::string& take) {
    if (!follower_ || take != take_) throw Error("this take is no longer followed");
    return *follower_;
}

std::string LiveFollower::hear(const std::string& take, std::span<const float> samples) {
    const std::scoped_lock lock(mutex_);
    return places_as_json(follower_of(take).hear(samples));
}

std::string LiveFollower::play(const std::string& take, const std::vector<KeyboardMessage>& messages, Seconds now) {
    const std::scoped_lock lock(mutex_);
    Follower& follower = follower_of(take);
    std::vector<Place> places;
    for (const KeyboardMessage& message : messages) {
        // The channels are one player, as in `keyboard_take_as_midi`.
        if (message.status / 16 * 16 != note_on || message.second == 0) continue;
        const bool is_rhythm = message.status % 16 == rhythm_channel;
        has_melodic_channel_ |= !is_rhythm;
        Seconds& last = last_strikes_[modulo(message.first, count(last_strikes_))];
        if ((is_rhythm && has_melodic_channel_) || message.time < std::exchange(last, message.time) + layer_delay)
            continue;
        std::ranges::move(follower.strike(message.time, message.first), std::back_inserter(places));
    }
    std::ranges::move(follower.wait_until(now), std::back_inserter(places));
    return places_as_json(places);
}

}  // namespace earscore
