#pragma once

// What the networks say about bars. A row of votes, for a chord or a beat, holds the probabilities of the
// `bar_place` head and then those of the `signature` head.

#include <span>
#include <vector>

#include "earscore/metre.h"
#include "inference/note_reading.h"
#include "inference/vocabulary.h"
#include "numeric/table.h"

namespace earscore {

namespace vote_heads {
inline constexpr Classes bar_place{0, bar_place_count};
inline constexpr Classes signature = bar_place.then(known_signatures.size());
}  // namespace vote_heads

/// The log-probability of a beat's place in a bar of known length.
double place_score(std::span<const float> votes, int beats, int place);

/// The log-probability of each known signature.
std::array<float, known_signatures.size()> signature_scores(std::span<const float> votes);

/// A signature for each row, changing only between long sections. `weights` are the rows' lengths in seconds.
std::vector<TimeSignature> choose_signatures(const Table& votes, std::span<const Seconds> weights, int least_beats = 0);

/// The mean of the rows that fall into each beat; a beat without any has even votes.
/// `first_column` is where the votes begin in `rows`, and `positions` says where each row is on the grid.
Table votes_by_beat(const Table& rows, int first_column, std::span<const double> positions, int beats);

/// The note network's votes, a row a beat.
Table metre_votes(const Performance& performance, const BeatGrid& grid, const NoteReading& reading);

/// Swung music is in quarters, and hardly ever in bars of two: the votes for compound metres go to the simple ones.
void vote_for_swing(Table& votes);

/// One network's votes, a row a beat.
struct WeightedVotes {
    Table votes;
    double weight = 1;
};

/// Draws bar lines through beats. A bar may be short or long where the votes insist.
BeatGrid place_bars(const std::vector<Seconds>& beats, const std::vector<WeightedVotes>& voters);

/// Draws bars of one signature through beats.
BeatGrid place_even_bars(const std::vector<Seconds>& beats, const std::vector<WeightedVotes>& voters,
                         TimeSignature signature);

}  // namespace earscore
