#include "inference/beat_features.h"

#include <bit>
#include <cmath>
#include <functional>

#include "inference/feature_row.h"
#include "inference/vocabulary.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int conditioning_periods = 16;
constexpr int conditioning_width = conditioning_periods + 8;
constexpr int chord_window = 32;  // chords

// The beat network was trained with these, so a change to any needs it trained again.
constexpr FeatureScale gap_seconds{0.03, 4, 14};
constexpr FeatureScale gap_ratio_octaves{-2.5, 2.5, 11};
constexpr FeatureScale longest_note_seconds{0.04, 4, 8};
constexpr FeatureScale dominance_seconds{0.1, 4, 6};
constexpr Seconds reference_gap = 0.2;
constexpr Seconds pedal_time_constant = 0.25;
constexpr double edge_pitch_unit = 18;                           // semitones
constexpr std::array<double, 3> beat_harmony_spans{1.5, 4, 10};  // chords

// A chord's accent is a weighted sum of how it differs from its neighbours.
constexpr double accent_a_note = 0.25;
constexpr double accent_a_bass_semitone = 0.03;
constexpr double accent_a_log_length = 0.3;
constexpr Seconds accent_length_floor = 0.02;

// Likeness falls from 1 to a half at these differences, in semitones.
constexpr double half_like_leap = 2;
constexpr double half_like_chord = 4;

constexpr double presence_accent = 0.7;  // what any chord at a lag has above none
// These centre the features.
constexpr double usual_lag_accent = 0.5;
constexpr double usual_lag_likeness = 0.3;

struct Outline {
    Seconds time = 0;
    int bass = 0;
    int top = 0;
    int size = 0;
    unsigned pitch_classes = 0;
    Seconds longest = 0;
    double velocity = 0;
    double accent = 0;  // how much it stands out from its neighbours, about -1 to 1
};

Outline outline_of(const Chord& chord, const std::vector<Note>& notes) {
    Outline outline{chord.time, notes[chord.notes.front()].pitch, notes[chord.notes.back()].pitch, count(chord.notes)};
    for (const int index : chord.notes) {
        const Note& note = notes[index];
        outline.pitch_classes |= 1U << static_cast<unsigned>(note.pitch % 12);
        outline.longest = std::max(outline.longest, note.offset - note.onset);
        outline.velocity = std::max<double>(outline.velocity, note.velocity);
    }
    return outline;
}

/// The chords round one chord, by their distance from it. The ends of the piece repeat.
struct Surroundings {
    const std::vector<Outline>& outlines;
    int centre;

    const Outline& operator[](int step) const { return outlines[std::clamp(centre + step, 0, count(outlines) - 1)]; }
    /// From a chord to the next.
    Seconds gap(int step) const {
        const Seconds gap = (*this)[step + 1].time - (*this)[step].time;
        return gap > 0 ? gap : 2;
    }
    /// How far it is in one direction to the nearest chord that passes a test.
    Seconds time_to(int direction, const auto& test) const {
        int step = direction;
        while (std::abs(step) < chord_window && !test((*this)[step])) step += direction;
        return std::abs((*this)[step].time - (*this)[0].time);
    }
    double mean(int reach, const auto& measure) const {
        double sum = 0;
        for (int step = -reach; step <= reach; ++step) sum += measure((*this)[step]);
        return sum / (2 * reach + 1);
    }
};

void add_timing(FeatureRow& row, const Surroundings& near) {
    row.log_scale(near.gap(-1), gap_seconds);
    row.log_scale(near.gap(0), gap_seconds);
    row.scale(std::log2(near.gap(0) / near.gap(-1)), gap_ratio_octaves);
    for (const int reach : {4, 24}) {
        const Seconds usual = (near[reach].time - near[-reach].time) / (2 * reach);
        row.ratio(near.gap(0), usual);
        row.ratio(usual, reference_gap);
    }
}

void add_weight(FeatureRow& row, const Surroundings& near, const Chord& chord, const std::vector<Note>& notes) {
    const Outline& here = near[0];
    row.one_of(std::min(here.size, 5) - 1, 5);
    row.add((here.size - near.mean(6, std::mem_fn(&Outline::size))) / 2);
    row.log_scale(here.longest, longest_note_seconds);
    for (const int note : {chord.notes.front(), chord.notes.back()}) {
        row.ratio(notes[note].offset - notes[note].onset, near.gap(0));
        row.add((notes[note].onset - here.time) * 30);
    }
    row.ratio(here.longest, near.mean(6, std::mem_fn(&Outline::longest)));
}

void add_velocity(FeatureRow& row, const Surroundings& near, const Note& bass) {
    row.add((near[0].velocity - near.mean(6, std::mem_fn(&Outline::velocity))) / 12);
    row.add((near[0].velocity - near[-1].velocity) / 20);
    row.add((bass.velocity - near[0].velocity) / 20);
}

void add_contour(FeatureRow& row, const Surroundings& near) {
    const Outline& here = near[0];
    for (const auto edge : {&Outline::bass, &Outline::top}) {
        const int side = edge == &Outline::bass ? -1 : 1;
        row.add((here.*edge - 62) / edge_pitch_unit);
        row.add((here.*edge - near.mean(6, std::mem_fn(edge))) / 10);
        const int step = here.*edge - near[-1].*edge;
        row.scale(std::copysign(std::sqrt(std::abs(step)), step), -4, 4, 9);
        for (const int direction : {-1, 1}) {
            // A bass or a tune note counts for as long as nothing comes to take its place.
            const Seconds dominance_time =
                near.time_to(direction, [&](const Outline& other) { return side * (other.*edge - here.*edge) > -3; });
            row.ratio(dominance_time, near.gap(std::min(direction, 0)));
            row.log_scale(dominance_time, dominance_seconds);
        }
    }
    for (unsigned interval = 1; interval < 12; ++interval) {
        row.flag((here.pitch_classes >> (here.bass + interval) % 12 & 1U) != 0);
    }
}

/// Figures repeat with the beat and the bar, so likeness to the chords some way off shows how many make one.
void add_repetition(FeatureRow& row, const Surroundings& near) {
    for (const int lag : {2, 3, 4, 6, 8, 9, 12, 16, 18, 24}) {
        double shape = 0;
        double pitch = 0;
        for (const int other : {-lag, lag}) {
            for (int step = -1; step <= 1; ++step) {
                const Outline& a = near[step];
                const Outline& b = near[other + step];
                const int leap = a.top - near[step - 1].top - (b.top - near[other + step - 1].top);
                const int bass_leap = a.bass - near[step - 1].bass - (b.bass - near[other + step - 1].bass);
                shape += (a.size == b.size ? 1 : 0) + half_like_leap / (half_like_leap + std::abs(leap)) +
                         half_like_leap / (half_like_leap + std::abs(bass_leap));
            }
            pitch += (near[0].bass == near[other].bass ? 1 : 0) + (near[0].top == near[other].top ? 1 : 0);
        }
        row.add(shape / 9 - 1);
        row.add(pitch / 4);
    }
}

double accent_of(const Surroundings& near) {
    const Outline& here = near[0];
    const Seconds usual_length = near.mean(5, std::mem_fn(&Outline::longest));
    return accent_a_note * (here.size - near.mean(5, std::mem_fn(&Outline::size))) +
           accent_a_bass_semitone * (near.mean(5, std::mem_fn(&Outline::bass)) - here.bass) +
           accent_a_log_length * std::log((here.longest + accent_length_floor) / (usual_length + accent_length_floor));
}

/// Whether accents recur from this chord on: every so many chords, and after each length of time.
void add_recurrence(FeatureRow& row, const Surroundings& near) {
    row.add(near[0].accent);
    for (const int lag : {2, 3, 4, 6, 8, 9, 12, 16, 18, 24}) {
        double sum = 0;
        for (int times = -3; times <= 3; ++times) sum += near[times * lag].accent;
        row.add(sum / 4);
    }
    constexpr int lags = 24;
    constexpr float shortest_lag = 0.25F;
    constexpr float steps_an_octave = 5.5F;
    std::array<std::array<double, lags>, 2> accents{};
    std::array<std::array<double, lags>, 2> likeness{};
    for (const int side : {0, 1}) {
        for (int distance = 1; distance <= 2 * chord_window; ++distance) {
            const int step = side == 0 ? -distance : distance;
            const Outline& other = near[step];
            const auto time = static_cast<float>(std::abs(other.time - near[0].time));
            if (time < shortest_lag) continue;
            const auto lag = static_cast<int>(std::log2(time / shortest_lag) * steps_an_octave);
            if (lag >= lags) break;
            const int unlike = std::abs(other.top - near[step + 1].top - (near[0].top - near[1].top)) +
                               std::abs(other.bass - near[step - 1].bass - (near[0].bass - near[-1].bass)) +
                               2 * std::abs(other.size - near[0].size);
            accents.at(side)[lag] = std::max(accents.at(side)[lag], presence_accent + other.accent);
            likeness.at(side)[lag] = std::max(likeness.at(side)[lag], half_like_chord / (half_like_chord + unlike));
        }
    }
    for (int lag = 0; lag < lags; ++lag) {
        row.add((accents[0][lag] + accents[1][lag]) / 2 - usual_lag_accent);
        row.add((likeness[0][lag] + likeness[1][lag]) / 2 - usual_lag_likeness);
    }
}

}  // namespace

Table beat_features(const Performance& performance, const std::vector<Chord>& chords, int from, int to) {
    const std::vector<Note>& notes = performance.notes;
    std::vector<Outline> outlines;
    for (const Chord& chord : chords) outlines.push_back(outline_of(chord, notes));
    for (int i = 0; i < count(chords); ++i) outlines[i].accent = accent_of({outlines, i});
    std::vector<FadingChroma> harmonies;
    for (const double span : beat_harmony_spans) harmonies.emplace_back(notes, chords, span);

    const std::vector<Pedal> pedals = joined_pedal(performance.pedal);
    Table features;
    FeatureRow row;
    for (int i = from; i < std::min(to, count(chords)); ++i) {
        const Surroundings near{outlines, i};
        row.skip(conditioning_width);
        add_timing(row, near);
        add_weight(row, near, chords[i], notes);
        add_contour(row, near);
        add_repetition(row, near);
        add_recurrence(row, near);
        for (const FadingChroma& harmony : harmonies) {
            row.add(2 * harmony.change(i) - 1);
            row.add(4 * (harmony.change(i) - harmony.change(std::max(i - 1, 0))));
            row.add(std::log1p(harmony.before[i].at(near[0].bass % 12)));
            row.add(std::log1p(harmony.after[i].at(near[0].bass % 12)) - 1);
        }
        const double common_tones = std::popcount(near[0].pitch_classes & near[-1].pitch_classes);
        row.add(common_tones / 2);
        const PedalState pedal(pedals, chords[i].time);
        row.flag(pedal.down);
        row.add(std::exp(-pedal.until / pedal_time_constant));
        row.add(std::exp(-pedal.since / pedal_time_constant));
        row.flag(pedal.until < near.gap(0));
        row.ends(i == 0, i + 1 == count(chords));
        add_velocity(row, near, notes[chords[i].notes.front()]);
        row.move_to(features, std::min(to, count(chords)) - from);
    }
    return features;
}

void set_conditioning(Table& features, int from, int to, const BeatConditioning& conditioning) {
    FeatureRow row;
    conditioning.period ? row.log_scale(*conditioning.period, shortest_beat, longest_beat, conditioning_periods)
                        : row.skip(conditioning_periods);
    const int beats = conditioning.signature ? conditioning.signature->beats() : 0;
    for (const int known : {2, 3, 4, 5, 7}) row.flag(beats == known);
    row.flag(conditioning.signature && conditioning.signature->is_compound());
    row.flag(conditioning.signature && !conditioning.signature->is_compound());
    row.flag(conditioning.period && conditioning.is_overall);
    Table table;
    row.move_to(table);
    for (int chord = from; chord < to; ++chord) std::ranges::copy(table[0], features[chord].begin());
}

}  // namespace earscore
