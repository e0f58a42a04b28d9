#include "reviewing/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "earscore/key.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

constexpr int steps_an_octave = 7;

std::string counted(std::ptrdiff_t number, std::string_view thing) {
    return fmt::format("{} {}{}", number, thing, number == 1 ? "" : "s");
}

std::string fault_in_words(const Review& review, const Finding& finding) {
    const std::string written = note_word(finding.written_spelling);
    const std::string played = note_word(finding.played_spelling);
    switch (finding.kind) {
        case Finding::Kind::wrong:
            if (std::abs(finding.steps) < steps_an_octave) return played + " for " + written;
            return written + " an octave too " + (finding.steps > 0 ? "high" : "low");
        case Finding::Kind::missed: return written + " missed";
        case Finding::Kind::extra: return "an extra " + played;
        case Finding::Kind::hesitation: return fmt::format("a hesitation of {:.1f} s", finding.delay);
        case Finding::Kind::restart:
            if (finding.last_bar == finding.bar) return "played again from here";
            return "played again from here, after breaking off in bar " + review.bars[finding.last_bar];
        default: return "skipped";
    }
}

/// "Tempo: from 72 in bar 4 to 90 in bar 9", of the bars that have the figure.
std::string range_in_words(const Review& review, std::string_view name, double PlayedBar::* figure) {
    std::vector<PlayedBar> bars = review.takes.back().bars;
    std::erase_if(bars, [&](const PlayedBar& bar) { return bar.*figure <= 0; });
    if (count(bars) < 2) return "";
    const auto [least, most] = std::ranges::minmax(bars, {}, figure);
    if (std::lround(least.*figure) == std::lround(most.*figure))
        return fmt::format("{}: {:.0f} throughout\n", name, most.*figure);
    return fmt::format("{}: from {:.0f} in bar {} to {:.0f} in bar {}\n", name, least.*figure, review.bars[least.bar],
                       most.*figure, review.bars[most.bar]);
}

std::string span_in_words(const Review& review, int first, int last) {
    return review.bars[first] + (first == last ? "" : "–" + review.bars[last]);
}

}  // namespace

std::string note_word(int spelling) {
    std::string word(1, letter_of(spelling));
    for (int sign = 0; sign < std::abs(alteration_of(spelling)); ++sign)
        word += alteration_of(spelling) > 0 ? "♯" : "♭";
    return word;
}

std::string bars_in_words(const Review& review, int first, int last) {
    return (first == last ? "bar " : "bars ") + span_in_words(review, first, last);
}

std::string in_words(const Review& review, const Finding& finding) {
    const std::string place =
        finding.kind == Finding::Kind::skip
            ? bars_in_words(review, finding.bar, finding.last_bar)
            : fmt::format("bar {}, beat {:g}", review.bars[finding.bar], std::round(100 * finding.beat) / 100);
    return place + ": " + fault_in_words(review, finding);
}

std::string in_words(const Review& review, const TakeReview& take) {
    std::string words = bars_in_words(review, take.bars.front().bar, take.bars.back().bar);
    if (!take.alone.empty()) words += fmt::format(", with the {} alone", fmt::join(take.alone, " and the "));
    if (take.transposition != 0)
        words += ", " + counted(std::abs(take.transposition), "semitone") +
                 (take.transposition > 0 ? " higher" : " lower") + " than written";
    words += fmt::format(", {} of {} right", take.notes_right, counted(take.notes_due, "note"));
    std::vector<double> tempi;
    for (const PlayedBar& bar : take.bars) {
        if (bar.tempo > 0) tempi.push_back(bar.tempo);
    }
    return tempi.empty() ? words : fmt::format("{}, about {:.0f} beats a minute", words, median(tempi));
}

std::string in_words(const Review& review, const WeakPassage& passage) {
    constexpr std::array things{"wrong note", "missed note", "extra note", "hesitation", "restart", "skip"};
    std::array<int, things.size()> numbers{};
    for (const TakeReview& take : review.takes) {
        for (const Finding& finding : take.findings) {
            const int first = finding.kind == Finding::Kind::skip ? finding.bar : finding.last_bar;
            if (first <= passage.last_bar && finding.last_bar >= passage.first_bar)
                ++numbers.at(static_cast<std::size_t>(finding.kind));
        }
    }
    std::vector<std::string> faults;
    for (std::size_t kind = 0; kind < things.size(); ++kind) {
        if (numbers.at(kind) > 0) faults.push_back(counted(numbers.at(kind), things.at(kind)));
    }
    return fmt::format("{}: {}{}", bars_in_words(review, passage.first_bar, passage.last_bar), fmt::join(faults, ", "),
                       review.takes.size() > 1 ? " in " + counted(count(review.takes), "take") : "");
}

std::vector<std::string> trends_in_words(const Review& review) {
    using enum BarTrend::Kind;
    std::vector<std::string> lines;
    for (const auto& [kind, heading] :
         {std::pair(improves, "Improved"), {always_fails, "Always fails"}, {unsteady, "Was right before"}}) {
        std::vector<WeakPassage> spans;
        for (const BarTrend& trend : review.trends) {
            if (trend.kind != kind) continue;
            if (spans.empty() || spans.back().last_bar + 1 != trend.bar) spans.push_back({trend.bar});
            spans.back().last_bar = trend.bar;
        }
        if (spans.empty()) continue;
        std::vector<std::string> words;
        for (const auto& [first, last] : spans) words.push_back(span_in_words(review, first, last));
        const bool is_one = spans.front().first_bar == spans.back().last_bar;
        lines.push_back(fmt::format("{}: {} {}", heading, is_one ? "bar" : "bars", fmt::join(words, ", ")));
    }
    return lines;
}

std::string in_words(const Review& review) {
    std::string text;
    for (const TakeReview& take : review.takes) text += take.name + ": " + in_words(review, take) + "\n";
    const TakeReview& last = review.takes.back();
    text += review.takes.size() > 1 ? "\nIn " + last.name + ":\n" : "\n";
    for (const Finding& finding : last.findings) text += in_words(review, finding) + "\n";
    text += last.findings.empty() ? "No faults were found.\n\n" : "\n";
    text += range_in_words(review, "Tempo", &PlayedBar::tempo) +
            range_in_words(review, "Loudness, of 127", &PlayedBar::loudness);
    for (const std::string& line : trends_in_words(review)) text += line + "\n";
    for (const WeakPassage& passage : review.passages) text += "Work on " + in_words(review, passage) + "\n";
    return text;
}

}  // namespace earscore
