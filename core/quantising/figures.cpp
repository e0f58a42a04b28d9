#include "quantising/figures.h"

#include <cmath>
#include <tuple>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr double figure_share =
    0.3;                        // of a belief, that comes from the other playings; chosen on the validation splits
constexpr int widest_step = 4;  // semitones: a bass that leaps up to a chord is another figure than a line

}  // namespace

std::map<int, Beliefs> beliefs_by_figure(const Line& line, const std::map<Fraction, std::vector<int>>& chords) {
    using Figure = std::tuple<Fraction, Fraction, Fraction, Fraction, int, int, bool>;
    const Classes both{note_heads::value.first, static_cast<int>(Beliefs().size())};
    std::map<Figure, std::vector<int>> playings;
    const std::vector<BarSpan> bars = chords.empty()
                                          ? std::vector<BarSpan>()
                                          : bars_between(line.grid, chords.begin()->first, chords.rbegin()->first + 1);
    for (auto chord = chords.begin(); chord != chords.end(); ++chord) {
        const auto step_after = [&](auto from) {
            return from == chords.end() || std::next(from) == chords.end() ? Fraction()
                                                                           : std::next(from)->first - from->first;
        };
        const Fraction place = chord->first - bars[bar_at(bars, chord->first)].first_beat;
        const auto next = std::next(chord);
        for (int height = 0; height < count(chord->second); ++height) {
            const bool rises = next != chords.end() && line.note(next->second.front()).pitch >
                                                           line.note(chord->second.front()).pitch + widest_step;
            playings[{place, chord == chords.begin() ? Fraction() : step_after(std::prev(chord)), step_after(chord),
                      step_after(next), count(chord->second), height, rises}]
                .push_back(chord->second[height]);
        }
    }
    std::map<int, Beliefs> beliefs;
    for (const auto& [figure, notes] : playings) {
        Beliefs mean{};
        for (const int note : notes)
            std::ranges::transform(mean, line.reading.of(note, both), mean.begin(),
                                   [&](float sum, float own) { return sum + own / static_cast<float>(notes.size()); });
        for (const int note : notes)
            std::ranges::transform(
                line.reading.of(note, both), mean, beliefs[note].begin(),
                [](float own, float usual) { return std::lerp(own, usual, static_cast<float>(figure_share)); });
    }
    return beliefs;
}

}  // namespace earscore
