#include "inference/feature_row.h"

#include <cmath>
#include <numeric>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr float least_chroma_weight = 1e-6F;  // fainter ones are dropped
constexpr double chroma_norm_floor = 1e-6;    // for the first chord, which has nothing before it

}  // namespace

FadingChroma::FadingChroma(const std::vector<Note>& notes, const std::vector<Chord>& chords, double span)
    : before(chords.size()), after(chords.size()) {
    const auto fade = static_cast<float>(std::exp(-1 / span));
    const auto hear = [&](Chroma& chroma, const Chord& chord) {
        for (float& weight : chroma) weight = weight > least_chroma_weight ? weight * fade : 0;
        for (const int note : chord.notes) chroma.at(notes[note].pitch % 12) += 1;
    };
    Chroma chroma{};
    for (int i = 0; i < count(chords); ++i) {
        before[i] = chroma;
        hear(chroma, chords[i]);
    }
    chroma = {};
    for (int i = count(chords) - 1; i >= 0; --i) {
        hear(chroma, chords[i]);
        after[i] = chroma;
    }
}

double FadingChroma::change(int chord) const {
    const auto dot = [](const Chroma& a, const Chroma& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    return 1 - dot(before[chord], after[chord]) /
                   std::sqrt(dot(before[chord], before[chord]) * dot(after[chord], after[chord]) + chroma_norm_floor);
}

PedalState::PedalState(const std::vector<Pedal>& pedal, Seconds time) {
    const auto next = std::ranges::upper_bound(pedal, time, {}, &Pedal::down);
    if (next != pedal.end()) until = next->down - time;
    if (next == pedal.begin()) return;
    since = time - std::prev(next)->down;
    down = time < std::prev(next)->up;
}

}  // namespace earscore
