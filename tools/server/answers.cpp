#include "server/answers.h"

#include <chrono>

#include "earscore/explanation.h"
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

/// The transcription's JSON is already text, and is large, so it is not parsed again.
std::string with_transcription(const Json& others, const Transcription& transcription) {
    std::string text =
        R"({"transcription":)" + to_json(transcription) + (others.empty() ? "}" : "," + others.dump().substr(1));
    std::ranges::replace(text, '\n', ' ');
    return text + "\n";
}

Json bars_as_json(const Transcription& transcription) {
    const std::vector<BarSpan> bars = bars_of(transcription);
    Json list = Json::array();
    for (int number = first_bar_number(transcription, bars); const BarSpan& bar : bars) {
        list.push_back({{"number", number++},
                        {"start", transcription.grid.time_at(bar.first_beat)},
                        {"end", transcription.grid.time_at(bar.end_beat())},
                        {"first_beat", bar.first_beat},
                        {"time_signature", to_string(bar.signature)}});
    }
    return list;
}

}  // namespace

Settings settings_of(const Query& query) {
    Settings settings;
    for (const auto& [name, text] : query) set_option(settings, name, text);
    check_settings(settings);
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
        send(with_transcription({}, transcribe(upload, models, options)));
    } catch (const PageIsGone&) {  // NOLINT(bugprone-empty-catch): there is no one left to tell
    } catch (const std::exception& error) {
        send(Json{{"error", clean_text(error.what())}}.dump() + "\n");
    }
}

std::string answer_score(std::string_view text, const Query& query, const Models& models) {
    const Json request = parse_json(text);
    Settings settings = settings_of(query);
    Hints& hints = settings.transcribe.hints;
    for (const Json& tap : request.value("taps", Json::array()))
        hints.taps.push_back({tap.at("time"), tap.value("downbeat", false)});
    const Transcription transcription = complete(from_json(text), models, hints);
    const std::string musicxml = to_musicxml(notate(transcription, settings.output.notation), NoteIds::with);
    return with_transcription({{"pages", to_svg_pages(musicxml)},
                               {"bars", bars_as_json(transcription)},
                               {"tempo", transcription.grid.tempo()},
                               {"summary", Outputs(transcription).summary()}},
                              transcription);
}

std::string answer_export(std::string_view text, Format format, const Query& query, const Models& models) {
    const Transcription transcription = complete(from_json(text), models);
    return Outputs(transcription, settings_of(query).output).bytes(format);
}

std::string answer_explain(std::string_view text, int bar, const Models& models) {
    const BarExplanation told = explain_bar(complete(from_json(text), models), bar, models);
    return Json{{"heading", told.heading}, {"key", told.key}, {"metre", told.metre}, {"hands", told.hands}}.dump();
}

std::string LiveEar::hear(const std::string& take, std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    if (!listener_ || take != take_) {
        const auto report = [this](const Note& note) { news_.push_back(json_of(note)); };
        listener_.emplace(models_, HearingOptions{.live = true}, HearingObserver{report, report});
        take_ = take;
    }
    std::vector<float> samples(bytes.size() / sizeof(float));
    std::ranges::copy(bytes.substr(0, samples.size() * sizeof(float)), reinterpret_cast<char*>(samples.data()));
    news_ = Json::array();
    listener_->push(samples);
    return news_.dump();
}

}  // namespace earscore
