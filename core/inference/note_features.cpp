#include "inference/note_features.h"

#include <cmath>
#include <numeric>

#include "inference/feature_row.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int chords_in_view = 24;

// The note network was trained with these, so a change to any needs it trained again.
constexpr FeatureScale chord_gap_seconds{0.03, 2, 7};
constexpr FeatureScale note_length_seconds{0.04, 4, 6};
constexpr FeatureScale note_length_beats{1 / 16.0, 8, 11};
constexpr FeatureScale chord_gap_beats{1 / 16.0, 4, 10};
constexpr FeatureScale voice_gap_beats{1 / 8.0, 8, 10};
constexpr Seconds least_held_overlap = 0.04;
constexpr Seconds reference_period = 0.6;

// What a feature of 1 stands for.
constexpr double pitch_unit = 12;      // semitones
constexpr double leap_unit = 8;        // semitones
constexpr double widest_leap = 3;      // in those units
constexpr double chord_size_unit = 4;  // notes
constexpr double velocity_unit = 24;
constexpr double velocity_difference_unit = 16;

class Describer {
public:
    Describer(const Performance& performance, const std::vector<Chord>& chords, const BeatGrid* grid)
        : notes_(performance.notes),
          pedal_(performance.pedal),
          chords_(chords),
          grid_(grid),
          harmonies_{FadingChroma(notes_, chords, 3), FadingChroma(notes_, chords, 20),
                     FadingChroma(notes_, chords, 150)} {
        for (const Chord& chord : chords) positions_.push_back(grid ? grid->position_at(chord.time) : 0);
    }

    void describe(FeatureRow& row, int chord, int rank) const {
        const Note& note = notes_[chords_[chord].notes[rank]];
        const Neighbour next = neighbour(chord, 1, note.pitch, 4);
        add_harmony(row, chord);
        add_pitch(row, chord, rank, note);
        row.log_scale(chords_[chord].time - chords_[within(chord - 1)].time, chord_gap_seconds);
        row.log_scale(chords_[within(chord + 1)].time - chords_[chord].time, chord_gap_seconds);
        row.ends(chord == 0 && rank == 0, chord + 1 == count(chords_) && rank + 1 == count(chords_[chord].notes));
        // The `key_columns` end here.
        add_held(row, chord, note);
        add_line(row, chord, note, next);
        add_beat(row, chord, rank, note, next);
        add_velocity(row, chord, note);
    }

private:
    struct Neighbour {
        int chord;
        int interval;
    };

    int within(int chord) const { return std::clamp(chord, 0, count(chords_) - 1); }
    int bass(int chord) const { return notes_[chords_[within(chord)].notes.front()].pitch; }
    int top(int chord) const { return notes_[chords_[within(chord)].notes.back()].pitch; }

    /// The nearest chord in one direction with a note within `reach` semitones: where the note's voice may go on.
    Neighbour neighbour(int chord, int direction, int pitch, int reach) const {
        Neighbour found{chord, reach + 1};
        while (std::abs(found.interval) > reach && std::abs(found.chord - chord) < chords_in_view &&
               within(found.chord + direction) != found.chord) {
            found.chord += direction;
            for (const int other : chords_[found.chord].notes) {
                const int interval = notes_[other].pitch - pitch;
                if (std::abs(interval) < std::abs(found.interval)) found.interval = interval;
            }
        }
        return found;
    }

    void add_pitch(FeatureRow& row, int chord, int rank, const Note& note) const {
        const auto& members = chords_[chord].notes;
        row.one_of(note.pitch % 12, 12);
        row.scale(note.pitch, 28, 98, 11);
        row.add((note.pitch - 62) / pitch_unit);
        row.flag(rank == 0);
        row.flag(rank + 1 == count(members));
        row.add(std::min(count(members), 10) / chord_size_unit);
        row.scale(rank > 0 ? note.pitch - notes_[members[rank - 1]].pitch : 0, 0, 20, 6);
        row.scale(rank + 1 < count(members) ? notes_[members[rank + 1]].pitch - note.pitch : 0, 0, 20, 6);
        for (const int reach : {0, 1, 3, 10}) {
            int lowest = note.pitch;
            int highest = note.pitch;
            for (int other = chord - reach; other <= chord + reach; ++other) {
                lowest = std::min(lowest, bass(other));
                highest = std::max(highest, top(other));
            }
            row.add((note.pitch - lowest) / pitch_unit - 1);
            row.add((highest - note.pitch) / pitch_unit - 1);
        }
    }

    /// What is still held down tells where the hands are.
    void add_held(FeatureRow& row, int chord, const Note& note) const {
        int below = 0;
        int above = 0;
        for (int earlier = std::max(0, chord - chords_in_view); earlier < chord; ++earlier) {
            for (const int other : chords_[earlier].notes) {
                if (notes_[other].offset < note.onset + least_held_overlap) continue;
                below = std::max(below, note.pitch - notes_[other].pitch);
                above = std::max(above, notes_[other].pitch - note.pitch);
            }
        }
        row.scale(below, 0, 24, 4);
        row.scale(above, 0, 24, 4);
    }

    void add_line(FeatureRow& row, int chord, const Note& note, Neighbour next) const {
        const Seconds time = chords_[chord].time;
        const Seconds length = note.offset - note.onset;
        row.add((note.onset - time) * 40);
        row.log_scale(length, note_length_seconds);
        row.ratio(length, chords_[within(chord + 1)].time - time);
        row.ratio(length, chords_[next.chord].time - time);
        for (const Neighbour other : {neighbour(chord, -1, note.pitch, 4), next}) {
            row.scale(other.interval, -4, 4, 9);
            row.add(std::log(std::max(1, std::abs(other.chord - chord))) / 2);
        }
        for (const int direction : {-1, 1}) {
            row.add(std::clamp(neighbour(chord, direction, note.pitch, 127).interval / leap_unit, -widest_leap,
                               widest_leap));
            row.flag(std::abs(neighbour(chord, direction, note.pitch, 0).chord - chord) == 2);
        }
        row.flag(PedalState(pedal_, note.offset).down);
    }

    void add_velocity(FeatureRow& row, int chord, const Note& note) const {
        row.add((note.velocity - 64) / velocity_unit);
        row.add((note.velocity - notes_[chords_[chord].notes.back()].velocity) / velocity_difference_unit);
        row.add((note.velocity - notes_[chords_[within(chord - 1)].notes.back()].velocity) / velocity_difference_unit);
    }

    void add_harmony(FeatureRow& row, int chord) const {
        for (const FadingChroma& harmony : harmonies_) {
            Chroma chroma{};
            std::ranges::transform(harmony.before[chord], harmony.after[chord], chroma.begin(), std::plus{});
            const float total = std::accumulate(chroma.begin(), chroma.end(), 0.0F);
            for (const float weight : chroma) row.add(4 * std::sqrt(weight / total) - 1);
        }
        row.add(2 * harmonies_[0].change(chord) - 1);
    }

    void add_beat(FeatureRow& row, int chord, int rank, const Note& note, Neighbour next) const {
        constexpr int width = 98;
        row.flag(grid_ != nullptr);
        if (!grid_) return row.skip(width);
        constexpr double early = 0.04;  // beats: a note this much ahead is counted to the next beat
        const double position = grid_->position_at(note.onset);
        const double beat = std::floor(positions_[chord] + early);
        const double release = grid_->position_at(note.offset);
        row.scale(position - beat, -early, 1 - early, 25);
        for (const int parts : {1, 2, 3, 4, 6, 8}) row.angle((position - beat) * parts);
        for (const int parts : {1, 2}) row.angle((release - beat) * parts);
        row.log_scale(release - position, note_length_beats);
        row.log_scale(positions_[chord] - positions_[within(chord - 1)], chord_gap_beats);
        row.log_scale(positions_[within(chord + 1)] - positions_[chord], chord_gap_beats);
        row.log_scale(positions_[next.chord] - positions_[chord], voice_gap_beats);
        const auto chords_before = [&](double limit) {
            return static_cast<int>(std::ranges::lower_bound(positions_, limit - early) - positions_.begin());
        };
        const int first = chords_before(beat);
        const int in_beat = std::max(1, chords_before(beat + 1) - first);
        row.one_of(std::min(in_beat, 9) - 1, 9);
        row.angle(static_cast<double>(chord - first) / in_beat);
        row.flag(chord == first && rank == 0);
        const Seconds period = grid_->time_at(beat + 1) - grid_->time_at(beat);
        row.ratio(period, reference_period);
        row.ratio(period, (grid_->time_at(beat + 4) - grid_->time_at(beat - 4)) / 8);
        row.add(std::log(std::max(1, chords_before(release - early) - chord)) / 2);
        row.add(std::log(in_beat) / 2);
    }

    const std::vector<Note>& notes_;
    const std::vector<Pedal>& pedal_;
    const std::vector<Chord>& chords_;
    const BeatGrid* grid_;
    std::array<FadingChroma, 3> harmonies_;
    std::vector<double> positions_;
};

}  // namespace

Table note_features(const Performance& performance, const std::vector<Chord>& chords, const BeatGrid* grid, int from,
                    int to) {
    const Describer describer(performance, chords, grid);
    Table features;
    FeatureRow row;
    int rows = 0;
    for (int chord = from; chord < std::min(to, count(chords)); ++chord) rows += count(chords[chord].notes);
    for (int chord = from; chord < std::min(to, count(chords)); ++chord) {
        for (int rank = 0; rank < count(chords[chord].notes); ++rank) {
            describer.describe(row, chord, rank);
            row.move_to(features, rows);
        }
    }
    return features;
}

}  // namespace earscore
