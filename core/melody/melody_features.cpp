#include "melody/melody_features.h"

#include <numeric>
#include <tuple>

#include "inference/feature_row.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int near_notes = 12;  // on either side
constexpr int far_notes = 800;
constexpr int line_reach = 24;        // notes, within which a note's line is looked for
constexpr int widest_step = 5;        // semitones from one note of such a line to the next
constexpr Seconds together = 0.0505;  // not a whole millisecond: see find_chords
constexpr double velocity_step = 16;
constexpr double same_length = 0.15;  // as a logarithm
constexpr int kin_reach = 160;        // notes

/// For each note, the share of those within `reach` whose value is lower, less the share whose value is higher.
std::vector<double> standings(const std::vector<Note>& notes, int Note::* member, int reach) {
    std::array<int, 128> tally{};
    const auto value_of = [&](int note) { return std::clamp(notes[note].*member, 0, count(tally) - 1); };
    std::vector<double> result;
    for (int note = 0, from = 0, to = 0; note < count(notes); ++note) {
        for (; to < std::min(count(notes), note + reach + 1); ++to) ++tally.at(value_of(to));
        for (; from < note - reach; ++from) --tally.at(value_of(from));
        const auto own = tally.begin() + value_of(note);
        result.push_back(1.0 * (std::reduce(tally.begin(), own) - std::reduce(own + 1, tally.end())) / (to - from));
    }
    return result;
}

class MelodyDescriber {
public:
    MelodyDescriber(const Performance& performance, const std::vector<Chord>& chords)
        : notes_(performance.notes),
          chords_(chords),
          pedal_(joined_pedal(performance.pedal)),
          has_mate_(notes_.size()),
          standings_{standings(notes_, &Note::pitch, near_notes), standings(notes_, &Note::pitch, far_notes),
                     standings(notes_, &Note::velocity, near_notes), standings(notes_, &Note::velocity, far_notes)} {
        for (const Note& note : notes_) log_lengths_.push_back(std::log(length_of(note) + 0.02));
        for (const Chord& chord : chords) {
            for (const int note : chord.notes) {
                const auto is_mate = [&](int other) {
                    return other != note && std::abs(log_lengths_[other] - log_lengths_[note]) < same_length;
                };
                has_mate_[note] = std::ranges::any_of(chord.notes, is_mate);
            }
        }
    }

    Table describe(int first, int rows) {
        Table table;
        for (int chord = 0, row = 0; chord < count(chords_); ++chord) {
            for (int rank = 0; rank < count(chords_[chord].notes) && table.rows() < rows; ++rank) {
                if (row++ < first) continue;
                const int note = chords_[chord].notes[rank];
                describe_note(note);
                describe_time(chord, notes_[note]);
                describe_place_in_chord(chords_[chord], rank);
                describe_cover(note);
                describe_kin(note);
                for (const int direction : {-1, 1}) {
                    describe_line(note, direction);
                    describe_likest(note, direction);
                }
                row_.ends(chord == 0 && rank == 0, chord + 1 == count(chords_) && note == chords_[chord].notes.back());
                row_.move_to(table);
            }
        }
        return table;
    }

private:
    static Seconds length_of(const Note& note) { return std::max(0.0, note.offset - note.onset); }

    void compare_touch(const Note& note, const Note& other) {
        row_.add(std::clamp((note.velocity - other.velocity) / velocity_step, -2.5, 2.5));
        row_.ratio(length_of(note), length_of(other));
        row_.add(1 / (1 + std::abs(length_of(note) - length_of(other)) / 0.02));
    }

    void describe_note(int index) {
        const Note& note = notes_[index];
        row_.scale(note.pitch, 36, 96, 11);
        row_.log_scale(length_of(note), 0.04, 4, 8);
        for (const std::vector<double>& standing : standings_) row_.add(1.5 * standing[index]);
        const int from = std::max(0, index - near_notes);
        int loudest = 0;
        int highest = 0;
        for (const Note& other : std::span(notes_).subspan(from, std::min(count(notes_), index + near_notes) - from)) {
            loudest = std::max(loudest, other.velocity);
            highest = std::max(highest, other.pitch);
        }
        row_.add(std::min(3.0, (loudest - note.velocity) / velocity_step));
        row_.add(std::min(3.0, (highest - note.pitch) / 12.0));
    }

    void describe_time(int chord, const Note& note) {
        const Seconds time = chords_[chord].time;
        const Seconds before = chord > 0 ? time - chords_[chord - 1].time : 2;
        const Seconds after = chord + 1 < count(chords_) ? chords_[chord + 1].time - time : 2;
        row_.log_scale(before, 0.04, 2, 6);
        row_.log_scale(after, 0.04, 2, 6);
        row_.ratio(length_of(note), after);
        row_.add(std::clamp((note.onset - time) / 0.015, -2.0, 2.0));
        row_.add(2 * std::exp((notes_.front().onset - time) / 15));  // introductions and codas
        row_.add(2 * std::exp((time - notes_.back().onset) / 15));
        row_.flag(PedalState(pedal_, note.offset).down);
    }

    void describe_place_in_chord(const Chord& chord, int rank) {
        const Note& note = notes_[chord.notes[rank]];
        row_.one_of(std::min(rank, 2), 3);
        row_.one_of(std::min(count(chord.notes) - 1 - rank, 3), 4);
        for (const int neighbour : {rank - 1, rank + 1}) {
            if (neighbour < 0 || neighbour == count(chord.notes)) {
                row_.skip(10);
                continue;
            }
            const Note& other = notes_[chord.notes[neighbour]];
            row_.scale(std::abs(other.pitch - note.pitch), 0, 20, 5);
            row_.flag(other.pitch == note.pitch);
            compare_touch(note, other);
            row_.flag(std::abs(other.onset - note.onset) < 0.0025);
        }
        for (const int octave : {-12, 12}) {
            row_.flag(std::ranges::any_of(chord.notes,
                                          [&](int other) { return notes_[other].pitch == note.pitch + octave; }));
        }
    }

    /// The keys that are held above and below it, and those that are struck above it while it is held.
    void describe_cover(int index) {
        const Note& note = notes_[index];
        int above = 0;
        int below = 0;
        int over = 0;
        for (int at = std::max(0, index - line_reach); at < std::min(count(notes_), index + line_reach); ++at) {
            const Note& other = notes_[at];
            if (other.onset < note.onset - together && other.offset > note.onset + 2 * together)
                ++(other.pitch > note.pitch ? above : below);
            if (other.onset > note.onset + together && other.onset < note.offset - 2 * together)
                over += other.pitch > note.pitch ? 1 : 0;
        }
        for (const int keys : {above, below, over}) row_.add(std::sqrt(std::min(keys, 4)));
    }

    /// The note that would come before or after it in a line: the nearest in pitch at the first time that has one near.
    void describe_line(int index, int direction) {
        const Note& note = notes_[index];
        const Note* best = nullptr;
        for (int at = index; at >= 0 && at < count(notes_) && std::abs(at - index) <= line_reach; at += direction) {
            const Note& other = notes_[at];
            if (best && std::abs(other.onset - best->onset) > together) break;
            const int step = std::abs(other.pitch - note.pitch);
            if (std::abs(other.onset - note.onset) > together &&
                step < (best ? std::abs(best->pitch - note.pitch) : widest_step + 1))
                best = &other;
        }
        if (!best) return row_.skip(18);
        row_.one_of(std::abs(best->pitch - note.pitch), widest_step + 1);
        row_.add((best->pitch - note.pitch) / 4.0);
        row_.log_scale(std::abs(best->onset - note.onset), 0.08, 3, 4);
        const Seconds gap = direction > 0 ? best->onset - note.offset : note.onset - best->offset;
        row_.scale(std::asinh(gap / 0.05), -2, 4, 4);
        compare_touch(note, *best);
    }

    /// The note before or after it that was most likely played as part of the same voice, by touch as well as by pitch.
    void describe_likest(int index, int direction) {
        const Note& note = notes_[index];
        const auto gap_to = [&](const Note& other) {
            return direction > 0 ? other.onset - note.offset : note.onset - other.offset;
        };
        const Note* best = nullptr;
        double least = 8;
        for (int at = index; at >= 0 && at < count(notes_) && std::abs(at - index) <= line_reach; at += direction) {
            const Note& other = notes_[at];
            if (std::abs(other.onset - note.onset) < together) continue;
            const Seconds gap = gap_to(other);
            const double unlikeness = std::abs(other.pitch - note.pitch) / 4.0 +
                                      std::abs(other.velocity - note.velocity) / 8.0 + std::max(2 * gap, -6 * gap) +
                                      0.5 * std::abs(log_lengths_[at] - log_lengths_[index]) +
                                      (has_mate_[at] ? 0.5 : 0);
            if (unlikeness < least) std::tie(least, best) = std::pair(unlikeness, &other);
        }
        row_.add(least / 3);
        if (!best) return row_.skip(7);
        row_.add(std::abs(best->pitch - note.pitch) / 4.0);
        row_.add(std::abs(best->velocity - note.velocity) / 8.0);
        row_.add(std::asinh(gap_to(*best) / 0.05) / 2);
        row_.ratio(std::abs(best->onset - note.onset), 0.4);
        compare_touch(note, *best);
    }

    /// What the notes round it are like that have its register and touch. A tune's are many, and none is in a chord.
    void describe_kin(int index) {
        const Note& note = notes_[index];
        row_.flag(has_mate_[index]);
        for (const int direction : {-1, 1}) {
            int kin = 0;
            int in_chords = 0;
            int same_pitch = 0;
            double lengths = 0;
            for (int step = 1; step <= kin_reach; ++step) {
                const int at = index + direction * step;
                if (at < 0 || at == count(notes_)) break;
                const Note& other = notes_[at];
                if (std::abs(other.pitch - note.pitch) > 4 || std::abs(other.velocity - note.velocity) > 6) continue;
                ++kin;
                in_chords += has_mate_[at] ? 1 : 0;
                same_pitch += other.pitch == note.pitch ? 1 : 0;
                lengths += log_lengths_[index] - log_lengths_[at];
            }
            row_.add(std::sqrt(kin) / 4);
            for (const double sum : {2.0 * in_chords, 2.0 * same_pitch, lengths}) row_.add(sum / (kin + 1));
        }
    }

    const std::vector<Note>& notes_;
    const std::vector<Chord>& chords_;
    std::vector<Pedal> pedal_;
    std::vector<bool> has_mate_;  // a note of its chord that is as long
    std::array<std::vector<double>, 4> standings_;
    std::vector<double> log_lengths_;
    FeatureRow row_;
};

}  // namespace

Table melody_features(const Performance& performance, const std::vector<Chord>& chords) {
    return melody_features(performance, chords, 0, count(performance.notes));
}

Table melody_features(const Performance& performance, const std::vector<Chord>& chords, int first, int rows) {
    return MelodyDescriber(performance, chords).describe(first, rows);
}

}  // namespace earscore
