#include "alignment/written_repeats.h"

#include <span>

#include "alignment/warping.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr int longest_advance = 4;       // columns a row
constexpr int join_slack = 4;            // columns, by which the ends of two legs may miss each other
constexpr int longest_gap = 8;           // rows between two legs that are to be joined
constexpr double least_sameness = 0.95;  // of a leg's notes
constexpr Seconds same_onset = 0.02;
constexpr int notes_tried = 8;  // of a leg, as the one by which the copies are lined up

std::span<const Note> notes_between(const std::vector<Note>& score, Seconds from, Seconds to) {
    return {std::ranges::lower_bound(score, from, {}, &Note::onset),
            std::ranges::lower_bound(score, to, {}, &Note::onset)};
}

bool recur_after(std::span<const Note> notes, const std::vector<Note>& score, Seconds shift) {
    double misses_left = (1 - least_sameness) * count(notes);
    return std::ranges::all_of(notes, [&](const Note& note) {
        const auto there = notes_between(score, note.onset + shift - same_onset, note.onset + shift + same_onset);
        return std::ranges::count(there, note.pitch, &Note::pitch) > 0 || --misses_left >= 0;
    });
}

class Copies {
public:
    Copies(const std::vector<Note>& score, Seconds column_length) : score_(score), column_length_(column_length) {}

    /// The least shift within these bounds at which the score has a leg's notes again; 0 if there is none. In columns.
    int shift_of(std::span<const int> leg, int least, int most) const {
        const auto notes = notes_between(score_, (leg.front() + 1) * column_length_, leg.back() * column_length_);
        for (const Note& note : notes.first(std::min(count(notes), notes_tried))) {
            for (const Note& copy :
                 notes_between(score_, note.onset + least * column_length_, note.onset + most * column_length_)) {
                if (copy.pitch == note.pitch && recur_after(notes, score_, copy.onset - note.onset))
                    return nearest((copy.onset - note.onset) / column_length_);
            }
        }
        return 0;
    }

    int shift_near(std::span<const int> leg, int about) const {
        return shift_of(leg, about - join_slack, about + join_slack);
    }

    /// Moves one leg or both so as to take away the jump between them, if that can be done.
    bool join(std::span<int> earlier, std::span<int> later, int jump) const {
        if (std::abs(jump) <= join_slack || move(later, shift_near(later, -jump))) return true;
        // Of a repeat that is played once, the first copy stays the one that is played.
        if (jump > 0) return false;
        if (move(earlier, shift_near(earlier, jump))) return true;
        const int to_first_copy = shift_of(earlier, -earlier.front() - join_slack, -join_slack);
        return to_first_copy != 0 && move(later, shift_near(later, to_first_copy - jump)) &&
               move(earlier, to_first_copy);
    }

private:
    static bool move(std::span<int> leg, int shift) {
        for (int& column : leg) column = std::max(0, column + shift);
        return shift != 0;
    }

    const std::vector<Note>& score_;
    Seconds column_length_;
};

}  // namespace

std::vector<Leg> legs_of(const std::vector<int>& columns) {
    std::vector<Leg> legs;
    for (int from = 0, to = 1; from < count(columns); from = to++) {
        if (columns[from] == no_column) continue;
        while (to < count(columns) && columns[to] >= columns[to - 1] &&
               columns[to] <= columns[to - 1] + longest_advance)
            ++to;
        legs.push_back({from, to});
    }
    return legs;
}

void undo_needless_jumps(std::vector<int>& columns, const std::vector<Note>& score, Seconds column_length) {
    const std::vector<Leg> legs = legs_of(columns);
    const auto columns_of = [&](Leg leg) { return std::span(columns).subspan(leg.from, leg.to - leg.from); };
    for (int index = 1, joined_from = legs.empty() ? 0 : legs.front().from; index < count(legs); ++index) {
        const Leg earlier{joined_from, legs[index - 1].to};
        const Leg later = legs[index];
        const int gap = later.from - earlier.to;
        const int jump = columns[later.from] - columns[earlier.to - 1] - 1 - std::min(gap, longest_gap) / 2;
        if (!Copies(score, column_length).join(columns_of(earlier), columns_of(later), jump) || gap > longest_gap) {
            joined_from = later.from;
            continue;
        }
        for (int row = earlier.to; row < later.to; ++row)
            columns[row] = std::clamp(columns[row], columns[row - 1], columns[row - 1] + longest_advance);
    }
}

}  // namespace earscore
