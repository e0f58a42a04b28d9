#include "alignment/passages.h"

#include <cmath>
#include <numeric>

#include "alignment/warping.h"
#include "alignment/written_repeats.h"
#include "hearing/filter_bank.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

// Chosen on the training recordings and ASAP's validation split.
constexpr double par = 0.42;
constexpr double spectral_par = 0.5;
constexpr Seconds entry_cost = 1.2;  // as much as this long a perfect match gains
constexpr int finest_overview = 16;  // frames to a row
constexpr int finest_hop = 2;
constexpr int radius = 24;  // rows

constexpr double most_cells = 12e6;  // of the overview, so that the work grows about as the length does
constexpr int widest_transposition = 12;
constexpr int transpositions_tried = 3;

/// Chords a second, in the busier half of the time that holds any.
double pace_of(const std::vector<Seconds>& onsets) {
    std::vector<Seconds> chords;
    for (const Seconds onset : onsets) {
        if (chords.empty() || onset > chords.back() + 0.06) chords.push_back(onset);
    }
    Seconds busy = 0.01;
    for (int chord = 1; chord < count(chords); ++chord) busy += std::min(2.0, chords[chord] - chords[chord - 1]);
    return (count(chords) - 1) / busy;
}

/// The factors on the score's times that are worth trying. Its marked tempo may be absent or far off.
std::vector<double> likely_slowings(const Performance& score, const Evidence& evidence) {
    const auto onsets_of = [](const Performance& performance) {
        std::vector<Seconds> onsets;
        for (const Note& note : performance.notes) onsets.push_back(note.onset);
        return onsets;
    };
    const double whole =
        frame_time(count(evidence.profiles.rows)) / (score.notes.back().offset - score.notes.front().onset + 0.1);
    const double by_pace = pace_of(onsets_of(score)) / pace_of(onsets_of(evidence.heard));
    std::vector<double> slowings;
    for (const double slowing : {by_pace, whole, 1.0}) {
        const auto is_near = [&](double other) { return std::abs(std::log(slowing / other)) < 0.4; };
        if (slowing > 0.15 && slowing < 7 && std::ranges::none_of(slowings, is_near)) slowings.push_back(slowing);
    }
    return slowings;
}

/// By how well the pitches of the two agree over all. None, and then the likeliest others.
std::vector<int> likely_transpositions(const Profiles& recording, const Profiles& score) {
    const auto totals_of = [](const Profiles& profiles) {
        std::array<double, piano_keys> totals{};
        for (const Profiles::Row& row : profiles.rows) {
            for (int key = 0; key < piano_keys; ++key) totals.at(key) += row[key] + row[piano_keys + key];
        }
        for (double& total : totals) total = std::sqrt(total);
        return totals;
    };
    const auto heard = totals_of(recording);
    const auto written = totals_of(score);
    std::vector<std::pair<double, int>> ranked;
    for (int shift = -widest_transposition; shift <= widest_transposition; ++shift) {
        double agreement = 0;  // of the rise from key to key, which the scale shapes and the register does not
        for (int key = std::max(1, 1 - shift); key < std::min(piano_keys, piano_keys - shift); ++key)
            agreement += (written.at(key) - written.at(key - 1)) * (heard.at(key + shift) - heard.at(key + shift - 1));
        ranked.emplace_back(-agreement, shift);
    }
    std::ranges::sort(ranked);
    std::vector<int> shifts{0};
    for (int rank = 0; rank < transpositions_tried; ++rank) {
        if (ranked[rank].second != 0) shifts.push_back(ranked[rank].second);
    }
    return shifts;
}

Performance retimed(const Performance& score, const Stretch& stretch, int transposition, Seconds origin) {
    Performance part{.parts = score.parts};
    for (Note note : std::span(score.notes).subspan(stretch.first, stretch.last - stretch.first)) {
        note.onset = stretch.times(note.onset) - origin;
        note.offset = stretch.times(note.offset) - origin;
        note.pitch = std::clamp(note.pitch + transposition, 0, 127);
        part.notes.push_back(note);
    }
    return part;
}

/// From the time of a column to that of the row at which the path reaches it.
Curve curve_of(std::span<const int> columns, int hop, Seconds column_origin, Seconds row_origin) {
    Curve curve;
    for (int row = 0; row < count(columns); ++row)
        curve.add(column_origin + frame_time(columns[row] * hop), row_origin + frame_time(row * hop));
    return curve;
}

struct Sketch {
    Path path;
    double slowing = 1;
    int transposition = 0;
    int hop = finest_overview;
    double worth = 0;
};

Sketch best_sketch(const Performance& score, const Evidence& evidence) {
    const int frames = count(evidence.profiles.rows);
    const std::vector<double> slowings = likely_slowings(score, evidence);
    const auto frames_of = [&](double slowing) { return nearest(frame_at(slowing * (score.notes.back().onset + 1))); };
    const double cells = 1.0 * frames * frames_of(std::ranges::max(slowings));
    const int hop = std::max(finest_overview, nearest(std::sqrt(cells / most_cells)));
    const Profiles recording = evidence.profiles.pooled(0, frames, hop);
    const double least_likeness = evidence.kind == Evidence::Kind::spectra ? spectral_par : par;
    std::vector<int> shifts;
    Sketch best;
    for (const double slowing : slowings) {
        const Stretch whole{0, count(score.notes), {{{0, 0}}, slowing}};
        const Profiles written = expected_profiles(retimed(score, whole, 0, 0), frames_of(slowing), evidence)
                                     .pooled(0, frames_of(slowing), hop);
        if (shifts.empty()) shifts = likely_transpositions(recording, written);
        for (const int shift : shifts) {
            Path path = free_path(recording, written.transposed(shift), least_likeness,
                                  std::max(1.0, entry_cost / frame_time(hop)));
            const double worth = path.gain * (shift == 0 ? 1 : 0.9);
            if (worth > best.worth) best = {std::move(path), slowing, shift, hop, worth};
            if (best.worth > 0.5 * (1 - least_likeness) * count(recording.rows))
                break;  // no other key could do as well
        }
        if (best.worth > 0.5 * (1 - least_likeness) * count(recording.rows)) shifts = {best.transposition};
    }
    return best;
}

/// The rows from `from` up to `to` of a sketch, with a margin of the score on either side.
Stretch stretch_of(const Performance& score, const Sketch& sketch, int from, int to) {
    constexpr int margin = 6;  // rows
    const auto columns = std::span(sketch.path.columns).subspan(from, to - from);
    Stretch stretch{.times = curve_of(columns, sketch.hop, 0, frame_time(from * sketch.hop))};
    for (Curve::Point& point : stretch.times.points) point.x /= sketch.slowing;
    stretch.times.beyond = sketch.slowing;
    const auto note_at = [&](int column) {
        const Seconds time = frame_time(column * sketch.hop) / sketch.slowing;
        return static_cast<int>(std::ranges::lower_bound(score.notes, time, {}, &Note::onset) - score.notes.begin());
    };
    stretch.first = note_at(columns.front() - margin);
    stretch.last = note_at(columns.back() + margin + 1);
    return stretch;
}

/// Times the score as it is thought to be played, and warps that against the recording, at ever finer scales.
void refine(Stretch& stretch, const Performance& score, const Evidence& evidence, int transposition, int hop) {
    while (hop > finest_hop) {
        hop = std::max(finest_hop, hop / 3);
        const int first = nearest(frame_at(stretch.times(score.notes[stretch.first].onset))) - radius * hop / 2;
        const int last = nearest(frame_at(stretch.times(score.notes[stretch.last - 1].onset))) + radius * hop / 2;
        const Seconds origin = frame_time(first);
        const Profiles written =
            expected_profiles(retimed(score, stretch, transposition, origin), last - first, evidence)
                .pooled(0, last - first, hop);
        const Path path = banded_path(evidence.profiles.pooled(first, last, hop), written, radius);
        const Curve correction = curve_of(path.columns, hop, origin, origin);
        Curve times{.beyond = stretch.times.beyond};
        for (int note = stretch.first; note < stretch.last; ++note)
            times.add(score.notes[note].onset, correction(stretch.times(score.notes[note].onset)));
        stretch.times = std::move(times);
    }
}

}  // namespace

Overview find_stretches(const Performance& score, const Evidence& evidence) {
    constexpr double slowest_pace = 0.25;
    constexpr int waiting = 5;  // rows
    Sketch sketch = best_sketch(score, evidence);
    undo_needless_jumps(sketch.path.columns, score.notes, frame_time(sketch.hop) / sketch.slowing);
    const std::vector<int>& columns = sketch.path.columns;
    Overview overview{sketch.transposition};

    for (auto [from, to] : legs_of(columns)) {
        // In the spectra, noise before the music resembles its first chord, on which the path then waits.
        while (evidence.kind == Evidence::Kind::spectra && from + waiting < to &&
               columns[from + waiting] - columns[from] < slowest_pace * waiting)
            ++from;
        Stretch stretch = stretch_of(score, sketch, from, to);
        // A path that hardly moves on has only found a chord that resembles much.
        if (stretch.first == stretch.last || columns[to - 1] - columns[from] < slowest_pace * (to - from - 4)) continue;
        refine(stretch, score, evidence, sketch.transposition, sketch.hop);
        overview.stretches.push_back(std::move(stretch));
    }

    return overview;
}

}  // namespace earscore
