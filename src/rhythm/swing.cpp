#include "rhythm/swing.h"

#include <map>
#include <set>
#include <tuple>

#include "music/statistics.h"

namespace earscore {
namespace {

// Phases within the beat.
constexpr double on_the_beat = 0.14;
constexpr double earliest_off_beat = 0.42;
constexpr double lightest_swing = 0.575;
constexpr double dotted = 0.72;

constexpr int fewest_pairs = 8;
constexpr double least_late_share = 0.65;        // of the pairs
constexpr double least_syncopated_share = 0.12;  // of the pairs, that tells a hard swing from a dotted rhythm
constexpr double least_pair_share = 0.4;         // of the beats that are divided at all

constexpr Fraction even(1, 2);

Fraction phase_of(Fraction position) { return position - position.floor(); }

bool is_off_beat(Fraction point) { return phase_of(point) >= even && phase_of(point) <= Fraction(3, 4); }

}  // namespace

bool sounds_swung(const std::vector<Chord>& chords, const BeatGrid& grid) {
    std::map<int, std::vector<double>> divided;  // the phases within each beat
    std::set<int> struck;
    for (const Chord& chord : chords) {
        const double position = grid.position_at(chord.time);
        if (std::abs(std::remainder(position, 1)) < on_the_beat) {
            struck.insert(nearest(position));
        } else {
            divided[static_cast<int>(std::floor(position))].push_back(position - std::floor(position));
        }
    }
    std::vector<double> pairs;
    int syncopated = 0;
    for (const auto& [beat, phases] : divided) {
        if (phases.front() < earliest_off_beat || phases.back() - phases.front() > on_the_beat) continue;
        pairs.push_back(phases.front());
        syncopated += struck.contains(beat + 1) ? 0 : 1;
    }
    if (count(pairs) < std::max<double>(fewest_pairs, least_pair_share * count(divided))) return false;
    return quantile(pairs, 1 - least_late_share) > lightest_swing &&
           (median(pairs) < dotted || syncopated > least_syncopated_share * count(pairs));
}

void write_as_swing(Transcription& transcription) {
    transcription.swing = true;
    const auto beat_of = [&](int note, Fraction point) {
        return std::tuple(transcription.performance.notes[note].part, transcription.hands[note], point.floor());
    };
    // A staff's beat that holds anything but one off-beat, such as a real triplet, stays as it is.
    std::map<std::tuple<int, Hand, std::int64_t>, std::set<Fraction>> onsets;
    for (int note = 0; note < count(transcription.rhythms); ++note) {
        const Fraction onset = transcription.rhythms[note].onset;
        if (!onset.is_whole()) onsets[beat_of(note, onset)].insert(onset);
    }
    for (int note = 0; note < count(transcription.rhythms); ++note) {
        const auto straight = [&](Fraction point) {
            if (point.is_whole() || transcription.grid.beat_at(point.to_double()).signature.is_compound()) return point;
            const auto others = onsets.find(beat_of(note, point));
            const bool is_pair =
                others == onsets.end() || (others->second.size() == 1 && is_off_beat(*others->second.begin()));
            return !is_pair ? point : phase_of(point) > Fraction(3, 4) ? Fraction(point.ceil()) : even + point.floor();
        };
        NoteRhythm& rhythm = transcription.rhythms[note];
        const Fraction end = straight(rhythm.onset + rhythm.value);
        rhythm.onset = straight(rhythm.onset);
        if (rhythm.value > 0) rhythm.value = end > rhythm.onset ? end - rhythm.onset : even;
    }
}

}  // namespace earscore
