#include "review/review_json.h"

#include "model/names.h"
#include "numeric/rounding.h"
#include "reviewing/wording.h"

namespace earscore {
namespace {

Json json_of(const Review& review, const Finding& finding) {
    const double beat = to_thousandths(finding.beat);
    Json json{{"kind", name_of(finding.kind)},
              {"time", to_thousandths(finding.time)},
              {"bar", review.bars[finding.bar]},
              {"beat", beat == nearest(beat) ? Json(nearest(beat)) : Json(beat)}};
    if (finding.written) json["written"] = *finding.written;
    if (finding.played) json["played"] = *finding.played;
    if (finding.kind == Finding::Kind::hesitation) json["delay"] = to_thousandths(finding.delay);
    if (finding.kind == Finding::Kind::restart || finding.kind == Finding::Kind::skip)
        json["last_bar"] = review.bars[finding.last_bar];
    json["text"] = in_words(review, finding);
    return json;
}

Json json_of(const Review& review, const PlayedBar& bar) {
    const auto figure = [](double value) { return value > 0 ? Json(std::round(10 * value) / 10) : Json(); };
    return {{"bar", review.bars[bar.bar]},
            {"time", to_thousandths(bar.time)},
            {"tempo", figure(bar.tempo)},
            {"loudness", figure(bar.loudness)},
            {"faults", bar.faults}};
}

Json json_of(const Review& review, const WeakPassage& passage) {
    return {{"bar", review.bars[passage.first_bar]},
            {"last_bar", review.bars[passage.last_bar]},
            {"text", in_words(review, passage)}};
}

Json json_of(const Review& review, const BarTrend& trend) {
    Json faults = Json::array();
    for (const int number : trend.faults) faults.push_back(number < 0 ? Json() : Json(number));
    return {{"bar", review.bars[trend.bar]}, {"trend", name_of(trend.kind)}, {"faults", faults}};
}

Json list_of(const Review& review, const auto& items) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(json_of(review, item));
    return list;
}

}  // namespace

Json review_json(const Review& review) {
    Json takes = Json::array();
    for (const TakeReview& take : review.takes) {
        takes.push_back({{"name", take.name},
                         {"text", in_words(review, take)},
                         {"notes_due", take.notes_due},
                         {"notes_right", take.notes_right},
                         {"transposition", take.transposition},
                         {"alone", take.alone},
                         {"findings", list_of(review, take.findings)},
                         {"bars", list_of(review, take.bars)}});
    }
    return {{"review_format", 1},
            {"title", review.title},
            {"findings", takes.back()["findings"]},
            {"bars", takes.back()["bars"]},
            {"passages", list_of(review, review.passages)},
            {"trends", list_of(review, review.trends)},
            {"takes", takes}};
}

}  // namespace earscore
