// Two Viterbi passes, after Krebs, Böck & Widmer (2015). The first has a state for each frame on which a beat falls
// and each length of the beat before it:
//
//     total[frame][length] = odds(frame) + max over before of
//                            (total[frame - length][before] - tempo_change_cost * |log(length / before)|)
//
// The second gives each of those beats its place in a bar of three or four.

#include "players/band_beats.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "hearing/activations.h"
#include "hearing/filter_bank.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

// Chosen on the beats of band recordings.
constexpr double slowest_band = 55;  // beats a minute
constexpr double fastest_band = 190;
constexpr double hinted_tempo_leeway = 1.35;
constexpr double tempo_change_cost = 60;
constexpr double even_odds = 0.12;      // of the beat head, at which a frame speaks neither for a beat nor against
constexpr double faintest_pulse = 0.1;  // the mean of that head on the beats
constexpr double downbeat_lift = 1;     // to the log odds, or a network in doubt favours the metre with the fewest bars
constexpr double odd_bar_cost = 9;
constexpr int fewest_beats = 4;

/// The frames of the beats.
std::vector<int> likeliest_beats(std::span<const PulseFrame> frames, double slowest, double fastest) {
    const int shortest = std::max(2, nearest(frame_at(60 / fastest)));
    const int lengths = nearest(frame_at(60 / slowest)) - shortest + 1;
    Table costs(lengths, lengths);
    for (int now = 0; now < lengths; ++now) {
        for (int before = 0; before < lengths; ++before)
            costs[now][before] = static_cast<float>(tempo_change_cost *
                                                    std::abs(std::log(1.0 * (shortest + now) / (shortest + before))));
    }
    Table totals(count(frames), lengths);
    std::vector<std::uint16_t> sources(totals.values().size());
    std::vector<float> ways(lengths);
    for (int frame = 0; frame < count(frames); ++frame) {
        const auto odds = static_cast<float>(std::log((frames[frame].beat + 0.005) / even_odds));
        for (int now = 0; now < lengths; ++now) {
            totals[frame][now] = odds;
            if (frame < shortest + now) continue;
            std::ranges::transform(totals[frame - shortest - now], costs[now], ways.begin(), std::minus{});
            const int best = argmax(ways);
            totals[frame][now] += ways[best];
            sources[static_cast<std::size_t>(frame) * lengths + now] = static_cast<std::uint16_t>(best);
        }
    }
    const int ending = std::max(0, count(frames) - shortest - lengths);
    const int last = argmax(totals.slice(ending, count(frames) - ending));
    std::vector<int> beats;
    for (int frame = ending + last / lengths, length = last % lengths; frame >= 0;) {
        beats.push_back(frame);
        const int before = sources[static_cast<std::size_t>(frame) * lengths + length];
        frame -= shortest + length;
        length = before;
    }
    std::ranges::reverse(beats);
    return beats;
}

struct BarReading {
    std::vector<int> places;  ///< of each beat in its bar
    double score = 0;
};

BarReading read_bars(std::span<const double> downbeat_odds, int bar) {
    Table scores(count(downbeat_odds), bar);
    for (int beat = 0; beat < scores.rows(); ++beat) scores[beat][0] = static_cast<float>(downbeat_odds[beat]);
    const auto cost = [&](int from, int to) {
        if (to == (from + 1) % bar) return 0.0;
        return to != 0 || from == 0 ? 1e6 : odd_bar_cost * (2 * (from + 1) == bar ? 1 : 1.5);
    };
    BarReading reading{steady_path(scores, cost)};
    for (int beat = 0; beat < scores.rows(); ++beat)
        reading.score +=
            scores[beat][reading.places[beat]] - (beat > 0 ? cost(reading.places[beat - 1], reading.places[beat]) : 0);
    return reading;
}

Seconds time_between_frames(std::span<const PulseFrame> frames, int frame) {
    if (frame == 0 || frame + 1 == count(frames)) return frame_time(frame);
    const float before = frames[frame - 1].beat;
    const float after = frames[frame + 1].beat;
    return frame_time(
        frame + (frames[frame].beat > std::max(before, after) ? peak_shift(before, frames[frame].beat, after) : 0));
}

}  // namespace

std::optional<BeatGrid> band_beats(std::span<const PulseFrame> frames, Seconds start, const Hints& hints) {
    if (frames.empty()) return std::nullopt;
    const std::vector<int> beats =
        likeliest_beats(frames, hints.tempo ? *hints.tempo / hinted_tempo_leeway : slowest_band,
                        hints.tempo ? *hints.tempo * hinted_tempo_leeway : fastest_band);
    std::vector<double> downbeat_odds;
    double pulse = 0;
    for (const int frame : beats) {
        const double downbeat = frames[frame].downbeat;
        downbeat_odds.push_back(downbeat_lift +
                                std::log((downbeat + 0.01) / (std::max(0.0, frames[frame].beat - downbeat) + 0.02)));
        pulse += static_cast<double>(frames[frame].beat) / count(beats);
    }
    if (count(beats) < fewest_beats || pulse < faintest_pulse) return std::nullopt;

    TimeSignature signature = hints.time_signature.value_or(TimeSignature{});
    BarReading bars = read_bars(downbeat_odds, signature.beats());
    if (BarReading in_three = read_bars(downbeat_odds, 3); !hints.time_signature && in_three.score > bars.score) {
        bars = std::move(in_three);
        signature = {3, 4};
    }
    BeatGrid grid{std::vector<Beat>(beats.size())};
    for (int beat = count(beats) - 1, length = signature.beats(); beat >= 0; --beat) {
        if (beat + 1 < count(beats) && bars.places[beat + 1] == 0) length = bars.places[beat] + 1;
        grid.beats[beat] = {start + time_between_frames(frames, beats[beat]), bars.places[beat] == 0,
                            signature.with_beats(length)};
    }
    return grid;
}

}  // namespace earscore
