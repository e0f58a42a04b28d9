#include "server/answers.h"

#include <chrono>

#include "earscore/explanation.h"
#include "json/json_writer.h"
#include "pipeline/input_kind.h"
#include "text/unicode.h"

namespace earscore {
namespace {

struct PageIsGone {};

Json json_of(const Note& note) {
    return {{"onset", to_thousandths(note.onset)},
            {"offset", to_thousandths(note.offset)},
            {"pitch", note.pitch},
            {"confidence", to_thousandths(note.confidence)}};
}

Settings settings_of(const Query& query) {
    Settings settings;
    for (const auto& [name, text] : query) set_option(settings, name, text);
    check_settings(settings);
    return settings;
}

}  // namespace

Settings settings_for(const std::filesystem::path& upload, const Query& query) {
    Settings settings = settings_of(query);
    // The upload has no name of its own, and a transcription that is opened again keeps its title.
    if (kind_of(upload) == InputKind::json) settings.transcribe.title.reset();
    return settings;
}

void answer_transcribe(const std::filesystem::path& upload, const Settings& settings, const Models& models,
                       const std::function<bool(const std::string& line)>& send) {
    using Clock = std::chrono::steady_clock;
    TranscribeOptions options = settings.transcribe;
    Json heard = Json::array();
    Clock::time_point due;
    options.observer.ended = [&](const Note& note) { heard.push_back(json_of(note)); };
    options.remark = [&](const std::string& remark) { send(Json{{"remark", remark}}.dump() + "\n"); };
    options.progress = [&](double share) {
        if (Clock::now() < due) return;
        due = Clock::now() + std::chrono::milliseconds(80);
        if (!send(Json{{"heard", std::exchange(heard, Json::array())}, {"progress", share}}.dump() + "\n"))
            throw PageIsGone();
    };
    try {
        std::string text = to_bare_json(transcribe(upload, models, options));
        std::ranges::replace(text, '\n', ' ');
        send(R"({"transcription":)" + text + "}\n");
    } catch (const PageIsGone&) {  // NOLINT(bugprone-empty-catch): there is no one left to tell
    } catch (const std::exception& error) {
        send(Json{{"error", clean_text(error.what())}}.dump() + "\n");
    }
}

std::string answer_export(std::string_view text, Format format, const Query& query, const Models& models) {
    const Transcription transcription = complete(from_json(text), models);
    return Outputs(transcription, settings_of(query).output).bytes(format);
}

std::string answer_explain(std::string_view text, int bar, const Models& models) {
    const BarExplanation told = explain_bar(complete(from_json(text), models), bar, models);
    const auto part = [&](const std::string& words, Aspect aspect) {
        Json alternatives = Json::array();
        for (const Alternative& other : told.alternatives) {
            if (other.aspect == aspect)
                alternatives.push_back({{"label", other.label}, {"edit", Json::parse(other.edit)}});
        }
        return Json{{"text", words}, {"alternatives", alternatives}};
    };
    return Json{{"heading", told.heading},
                {"key", part(told.key, Aspect::key)},
                {"metre", part(told.metre, Aspect::time_signature)},
                {"hands", part(told.hands, Aspect::hand)}}
        .dump();
}

std::vector<KeyboardMessage> keyboard_messages_in(std::string_view text) {
    std::vector<KeyboardMessage> messages;
    try {
        for (const Json& message : parse_json(text))
            messages.push_back({message.at(0), message.at(1), message.at(2), message.at(3)});
    } catch (const Json::exception& error) {
        refuse_json(error);
    }
    return messages;
}

std::vector<float> samples_in(std::string_view bytes) {
    std::vector<float> samples(bytes.size() / sizeof(float));
    std::ranges::copy(bytes.substr(0, samples.size() * sizeof(float)), reinterpret_cast<char*>(samples.data()));
    return samples;
}

std::string LiveEar::hear(const std::string& take, std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    if (!listener_ || take != take_) {
        const auto report = [this](const Note& note) { news_.push_back(json_of(note)); };
        listener_.emplace(models_, HearingOptions{.live = true}, HearingObserver{report, report});
        take_ = take;
    }
    news_ = Json::array();
    listener_->push(samples_in(bytes));
    return news_.dump();
}

}  // namespace earscore
