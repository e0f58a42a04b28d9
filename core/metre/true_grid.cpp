#include "metre/true_grid.h"

#include <cmath>
#include <numbers>

#include "inference/vocabulary.h"
#include "model/chords.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

// In beats.
constexpr double played_beat_slack = 0.07;     // a note so near a beat is played on it
constexpr double sequenced_beat_slack = 0.01;  // and one so near is sequenced on it
constexpr double exact_onset_slack = 0.005;
constexpr double finest_exact_part = 1 / 12.0;
constexpr double shared_beat_slack = 0.08;  // from a heard beat to a file's beat or half beat
constexpr double half_a_beat = 0.5;

constexpr double least_on_beat_share = 0.08;   // of the chords
constexpr double least_sequenced_share = 0.6;  // likewise
constexpr double least_in_key_share = 0.7;     // of the notes

// Onsets follow a division of the beat if the mean cosine of their phases in it is above
// min(most, least + margin / sqrt(their number)).
constexpr double least_grid_agreement = 0.3;
constexpr double grid_agreement_margin = 2.5;
constexpr double most_grid_agreement = 0.999;

constexpr double least_place_probability = 0.03;
constexpr Seconds sound_end_slack = 0.01;
constexpr double least_tempo_step = 0.01;  // as a share of the beat before

}  // namespace

bool notes_follow(const BeatGrid& grid, const Performance& performance) {
    std::vector<double> positions;
    for (const Chord& chord : find_chords(performance.notes)) positions.push_back(grid.position_at(chord.time));
    const double size = count(positions);
    const auto on_the_beat = std::ranges::count_if(
        positions, [](double position) { return std::abs(std::remainder(position, 1)) < played_beat_slack; });
    // A pickup of half a beat on the file's first beat puts all that follows between the beats.
    const auto is_exact = [](double position, double part) {
        return std::abs(std::remainder(position, part)) < exact_onset_slack;
    };
    const bool may_open_with_pickup =
        size > 1 && is_exact(positions.front(), 1) &&
        std::ranges::all_of(positions, [&](double position) { return is_exact(position, finest_exact_part); });
    if (static_cast<double>(on_the_beat) < least_on_beat_share * size && !may_open_with_pickup) return false;
    for (const int parts : {1, 2, 3, 4, 6, 8, 12}) {
        // Onsets that ignore the grid give a mean near zero, with a deviation of 1 / sqrt(2 * size).
        double agreement = 0;
        for (const double position : positions) agreement += std::cos(2 * std::numbers::pi * parts * position) / size;
        if (agreement > std::min(most_grid_agreement, least_grid_agreement + grid_agreement_margin / std::sqrt(size)))
            return true;
    }
    return false;
}

bool has_chosen_metre(const BeatGrid& grid) {
    return std::ranges::count(grid.beats, TimeSignature{}, &Beat::signature) != count(grid.beats);
}

bool is_sequenced_on(const BeatGrid& grid, const Performance& performance) {
    const std::vector<Chord> chords = find_chords(performance.notes);
    const auto on_the_beat = std::ranges::count_if(chords, [&](const Chord& chord) {
        return std::abs(std::remainder(grid.position_at(chord.time), 1)) < sequenced_beat_slack;
    });
    return static_cast<double>(on_the_beat) > least_sequenced_share * count(chords);
}

bool shares_beats(const BeatGrid& grid, const BeatGrid& heard) {
    const auto is_shared = [&](const Beat& beat) {
        return std::abs(std::remainder(grid.position_at(beat.time), half_a_beat)) < shared_beat_slack;
    };
    return 2 * std::ranges::count_if(heard.beats, is_shared) > count(heard.beats);
}

bool bars_fit(const BeatGrid& grid, const Table& votes) {
    constexpr double tolerance = 0.9;  // nats a beat, against the network's own choice
    const int first_downbeat =
        static_cast<int>(std::ranges::find(grid.beats, true, &Beat::downbeat) - grid.beats.begin());
    const auto score = [&](int beats, int downbeat) {
        double sum = 0;
        for (int beat = 0; beat < votes.rows(); ++beat)
            sum +=
                std::log(votes[beat][bar_place_class(beats, modulo(beat - downbeat, beats))] + least_place_probability);
        return sum / votes.rows();
    };
    // Half a bar out, or bars of two, are matters of taste that the file may settle.
    const double claimed = std::max({score(4, first_downbeat), score(4, first_downbeat + 2), score(2, first_downbeat)});
    for (const int beats : {2, 3, 4}) {
        for (int downbeat = 0; downbeat < beats; ++downbeat) {
            if (score(beats, downbeat) > claimed + tolerance) return false;
        }
    }
    return true;
}

bool keys_fit(const std::vector<KeyChange>& keys, const Performance& performance) {
    if (keys.empty() || (keys.size() == 1 && keys.front().key == Key{})) return false;
    const auto in_key = std::ranges::count_if(performance.notes, [&](const Note& note) {
        const int centre = key_at(keys, note.onset).fifths + 2;
        return std::abs(nearest_spelling(note.pitch, centre) - centre) <= 3;
    });
    return static_cast<double>(in_key) > least_in_key_share * count(performance.notes);
}

BeatGrid beats_under_notes(const BeatGrid& grid, const Performance& performance) {
    const int last = count(grid.beats) - 1;
    int from = std::clamp(static_cast<int>(grid.position_at(performance.notes.front().onset) + played_beat_slack), 0,
                          last - 1);
    const int to = std::clamp(static_cast<int>(grid.position_at(performance.notes.back().onset) + played_beat_slack),
                              from + 1, last);
    const auto downbeat_within = [&] {
        return std::any_of(&grid.beats[from], &grid.beats[to] + 1, [](const Beat& beat) { return beat.downbeat; });
    };
    while (from > 0 && !downbeat_within()) --from;
    return {{grid.beats.begin() + from, grid.beats.begin() + to + 1}};
}

BeatGrid beats_under_sound(const BeatGrid& grid, const Performance& performance) {
    BeatGrid kept = beats_under_notes(grid, performance);
    const Seconds end = std::ranges::max(performance.notes, {}, &Note::offset).offset;
    const auto first = std::ranges::upper_bound(grid.beats, kept.beats.back().time, {}, &Beat::time);
    auto last = first;
    for (auto beat = first; beat != grid.beats.end() && beat[-1].time < end - sound_end_slack; ++beat) {
        const bool has_new_tempo =
            std::abs((beat->time - beat[-1].time) / (beat[-1].time - beat[-2].time) - 1) > least_tempo_step;
        if (has_new_tempo || (beat->signature != beat[-1].signature && beat->time < end - sound_end_slack))
            last = beat + 1;
    }
    kept.beats.insert(kept.beats.end(), first, last);
    return kept;
}

}  // namespace earscore
