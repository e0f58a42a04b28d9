#include "simulation/aligned_playing.h"

#include <cmath>
#include <map>

#include "alignment/note_matching.h"
#include "midi/midi_reader.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr int score_steps_a_beat = 48;
constexpr double least_on_grid = 0.75;   // share of a sequence's notes
constexpr int window_reach = 4;          // beats on either side, by which a beat's match is judged
constexpr double least_found = 0.86;     // share of the written notes
constexpr double least_explained = 0.7;  // share of the played notes; the rest may be ornaments
constexpr Seconds shortest_beat_played = 0.1;
constexpr Seconds longest_beat_played = 7;
constexpr int fewest_beats = 24;
constexpr int fewest_notes = 100;

/// Whether the notes that begin on the bar lines are longer and more than those on any other half beat of the bar.
bool bar_lines_weigh_most(const LabelledPiece& score) {
    std::map<int, double> weights;
    for (const LabelledNote& label : score.notes) {
        const double halves = 2 * *label.position;
        if (std::abs(std::remainder(halves, 1)) > 0.01) continue;
        int bar_line = std::min(static_cast<int>(*label.position), count(score.grid.beats) - 1);
        while (bar_line > 0 && !score.grid.beats[bar_line].downbeat) --bar_line;
        weights[nearest(halves) - 2 * bar_line] += std::min(label.value, 4.0);
    }
    const double on_bar_lines = weights[0];
    return std::ranges::all_of(weights,
                               [&](const auto& at) { return at.first == 0 || 1.1 * at.second < on_bar_lines; });
}

class Labeller {
public:
    Labeller(const Performance& performance, const LabelledPiece& score, const MatchedStretch& matched)
        : performance_(performance), score_(score), matched_(matched), written_(performance.notes.size()) {
        const Stretch& stretch = matched.stretch;
        first_beat_ = static_cast<int>(*score.notes[stretch.first].position);
        const int last_beat =
            std::min(static_cast<int>(*score.notes[stretch.last - 1].position) + 1, count(score.grid.beats) - 1);
        for (int beat = first_beat_; beat <= last_beat; ++beat) {
            grid_.beats.push_back(score.grid.beats[beat]);
            grid_.beats.back().time = stretch.times(score.grid.beats[beat].time);
        }
        tallies_.resize(grid_.beats.size());
        for (int note = stretch.first; note < stretch.last; ++note) pair(note);
        for (int beat = 0; beat + 1 < count(tallies_); ++beat)
            tallies_[beat].played = note_at(beat + 1) - note_at(beat);
    }

    void add_stretches(std::vector<LabelledPiece>& pieces) const {
        for (int from = 0, to = 0; from < count(tallies_); from = ++to) {
            while (to + 1 < count(tallies_) && is_sure(to)) ++to;
            if (to - from >= fewest_beats && note_at(to) - note_at(from) >= fewest_notes)
                pieces.push_back(cut(from, to));
        }
    }

private:
    struct Tally {
        int written = 0;
        int found = 0;
        int played = 0;
    };

    /// The first note that is played from a beat on.
    int note_at(int beat) const {
        constexpr Seconds early = 0.06;
        const auto& notes = performance_.notes;
        return static_cast<int>(std::ranges::lower_bound(notes, grid_.beats[beat].time - early, {}, &Note::onset) -
                                notes.begin());
    }

    void pair(int note) {
        const LabelledNote& label = score_.notes[note];
        Tally& tally = tallies_[std::min(static_cast<int>(*label.position) - first_beat_, count(tallies_) - 1)];
        ++tally.written;
        const std::optional<Attack>& attack = matched_.attacks[note - matched_.stretch.first];
        if (!attack) return;
        ++tally.found;
        const auto struck = std::ranges::equal_range(performance_.notes, attack->time, {}, &Note::onset);
        const auto played = std::ranges::find(struck, label.note.pitch, &Note::pitch);
        if (played != struck.end()) written_[played - performance_.notes.begin()] = &label;
    }

    bool is_sure(int beat) const {
        const Seconds period = grid_.beats[beat + 1].time - grid_.beats[beat].time;
        Tally near;
        for (int other = std::max(0, beat - window_reach); other < std::min(count(tallies_), beat + window_reach + 1);
             ++other) {
            near.written += tallies_[other].written;
            near.found += tallies_[other].found;
            near.played += tallies_[other].played;
        }
        return period > shortest_beat_played && period < longest_beat_played &&
               near.found >= least_found * near.written && near.found >= least_explained * near.played;
    }

    LabelledPiece cut(int from, int to) const {
        LabelledPiece piece{.grid = {{grid_.beats.begin() + from, grid_.beats.begin() + to + 1}},
                            .opens = from == 0 && matched_.stretch.first == 0,
                            .closes = to + 1 == count(tallies_) && matched_.stretch.last == count(score_.notes)};
        for (int note = note_at(from); note < note_at(to); ++note) {
            LabelledNote label = written_[note] ? *written_[note] : LabelledNote{};
            label.note = performance_.notes[note];
            label.marks = {};
            if (label.position) *label.position -= first_beat_ + from;
            piece.notes.push_back(label);
        }
        piece.pedal = excerpt(performance_, piece.notes.front().note.onset, grid_.beats[to].time).pedal;
        return piece;
    }

    const Performance& performance_;
    const LabelledPiece& score_;
    const MatchedStretch& matched_;
    std::vector<const LabelledNote*> written_;  // for each played note
    int first_beat_ = 0;
    BeatGrid grid_;
    std::vector<Tally> tallies_;  // for each beat
};

}  // namespace

std::optional<LabelledPiece> score_from_midi(std::string_view file) {
    const MidiContents midi = read_midi(file);
    if (!midi.grid || !midi.states_time_signature || count(midi.performance.notes) < fewest_notes) return std::nullopt;
    LabelledPiece score{.grid = *midi.grid};
    int on_grid = 0;
    for (const Note& note : midi.performance.notes) {
        const double position = std::max(0.0, score.grid.position_at(note.onset));
        const double written = std::round(position * score_steps_a_beat) / score_steps_a_beat;
        const double plain =
            std::min(std::abs(std::remainder(position, 1 / 8.0)), std::abs(std::remainder(position, 1 / 6.0)));
        on_grid += plain < 0.012 ? 1 : 0;
        score.notes.push_back({note, written, std::max(0.05, score.grid.position_at(note.offset) - written)});
    }
    if (on_grid < least_on_grid * count(score.notes) || !bar_lines_weigh_most(score)) return std::nullopt;
    score.time_as_marked();
    return score;
}

std::vector<LabelledPiece> label_by_alignment(const Performance& performance, const LabelledPiece& score) {
    LabelledPiece plain = score;
    std::erase_if(plain.notes, [](const LabelledNote& label) { return label.value == 0; });
    const Performance marked = plain.performance();
    const Evidence evidence = evidence_of_notes(performance);
    const Overview overview = find_stretches(marked, evidence);
    std::vector<LabelledPiece> pieces;
    if (overview.transposition != 0) return pieces;
    for (const MatchedStretch& matched : match_notes(overview, marked, evidence))
        Labeller(performance, plain, matched).add_stretches(pieces);
    return pieces;
}

}  // namespace earscore
