// Two decoders. The signatures are a Viterbi path (numeric/steady_path.h) with a state for each known signature, which
// gains each row's `signature_scores` and pays `metre_change_cost` to change.
//
// The bar lines are a segmentation of the beats. A state is a bar line before beat b:
//
//   best(b) = max over lengths n of  best(b - n) + the sum of the n beats' weighted `place_score`s
//
// A bar that is not of its section's length pays `irregular_bar_cost`. The first bar pays an opening cost if the piece
// begins within it, and the last gains `closing_bonus` if the piece ends on its downbeat.

#include "metre/metre_votes.h"

#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "numeric/indices.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

// Costs are in nats, and were chosen on the validation set.
constexpr double metre_change_cost = 150;
constexpr double irregular_bar_cost = 32;
constexpr double closing_bonus = 6;  // for ending on a downbeat

constexpr double unusual_beat_cost = 0.8;  // a second
constexpr double least_vote = 0.04;

// Nats, for a piece that opens elsewhere than on a downbeat.
constexpr double last_beat_opening_cost = 4;
constexpr double second_beat_opening_cost = 6;
constexpr double mid_bar_opening_cost = 12;

// A signature's score mixes the log-probabilities that two heads give it.
constexpr double signature_head_weight = 0.7;
constexpr double bar_length_weight = 0.3;
constexpr double least_signature_probability = 0.01;
constexpr Seconds longest_weighed_row = 1.5;
constexpr float ruled_out_score = -1e4F;

constexpr double early_vote_reach = 0.06;  // beats: a row so little before a beat votes on that one

double bar_length_probability(std::span<const float> votes, int beats) {
    const int first = bar_place_class(beats, 0);
    return first < 0 ? 0 : std::reduce(votes.begin() + first, votes.begin() + first + beats);
}

/// The networks learn from excerpts, so they do not know that pieces mostly open at or next to a bar line.
double opening_cost(int place, int beats) {
    if (place == 0) return 0;
    if (place == beats - 1) return last_beat_opening_cost;
    return place == 1 ? second_beat_opening_cost : mid_bar_opening_cost;
}

/// The score of a bar that starts at a beat. It may hang over either end of the piece.
double bar_score(const std::vector<WeightedVotes>& voters, int start, int length, int usual_length) {
    double score = length == usual_length ? 0 : -irregular_bar_cost;
    for (int beat = std::max(start, 0); beat < std::min(start + length, voters.front().votes.rows()); ++beat) {
        for (const auto& [votes, weight] : voters)
            score += weight * place_score(votes[beat], usual_length, std::min(beat - start, usual_length - 1));
    }
    return score;
}

}  // namespace

double place_score(std::span<const float> votes, int beats, int place) {
    if (beats == 1) return 0;
    // Where the network hardly believes in bars of this length, its view of where any bar begins counts instead.
    constexpr double prior_weight = 0.05;
    double downbeat = 0;
    for (const int known : {2, 3, 4, 5, 7}) downbeat += votes[bar_place_class(known, 0)];
    const double prior = place == 0 ? downbeat : std::max(0.0, 1 - downbeat) / (beats - 1);
    const double joint = bar_place_class(beats, place) < 0 ? 0 : votes[bar_place_class(beats, place)];
    return std::log((joint + prior_weight * prior) / (bar_length_probability(votes, beats) + prior_weight) +
                    least_vote);
}

std::array<float, known_signatures.size()> signature_scores(std::span<const float> votes) {
    std::array<float, known_signatures.size()> scores{};
    for (int i = 0; i < count(scores); ++i) {
        const double bar = bar_length_probability(votes, known_signatures.at(i).beats());
        const double named = vote_heads::signature.of(votes)[i];
        scores.at(i) = static_cast<float>(signature_head_weight * std::log(named + least_signature_probability) +
                                          bar_length_weight * std::log(bar + least_signature_probability));
    }
    return scores;
}

std::vector<TimeSignature> choose_signatures(const Table& votes, std::span<const Seconds> weights, int least_beats) {
    Table scores(0, count(known_signatures));
    for (int row = 0; row < votes.rows(); ++row) {
        auto weighted = signature_scores(votes[row]);
        for (int i = 0; i < count(weighted); ++i) {
            const TimeSignature signature = known_signatures.at(i);
            // 3/8, 3/2 and 3/4 sound alike. Old prints use them all, but today's readers expect quarters.
            const bool is_usual =
                signature.denominator == (signature.is_compound() ? 8 : 4) || signature == TimeSignature{2, 2};
            weighted.at(i) = static_cast<float>((weighted.at(i) - (is_usual ? 0 : unusual_beat_cost)) *
                                                std::min(weights[row], longest_weighed_row));
            if (signature.beats() < least_beats) weighted.at(i) = ruled_out_score;
        }
        scores.append(weighted);
    }
    std::vector<TimeSignature> signatures;
    for (const int choice : steady_path(scores, metre_change_cost)) signatures.push_back(known_signatures.at(choice));
    return signatures;
}

Table votes_by_beat(const Table& rows, int first_column, std::span<const double> positions, int beats) {
    constexpr float even = 1e-6F;
    Table votes(beats, vote_heads::signature.end());
    for (int beat = 0; beat < beats; ++beat) {
        std::ranges::fill(votes[beat], even / count(known_signatures));
        for (const int length : {2, 3, 4, 5, 7}) {
            std::ranges::fill(votes[beat].subspan(bar_place_class(length, 0), length),
                              even / 5 / static_cast<float>(length));
        }
    }
    std::vector<float> totals(beats, even);
    for (int row = 0; row < rows.rows(); ++row) {
        const int beat = static_cast<int>(std::floor(positions[row] + early_vote_reach));
        if (beat < 0 || beat >= beats) continue;
        totals[beat] += 1;
        std::ranges::transform(votes[beat], rows[row].subspan(first_column), votes[beat].begin(), std::plus{});
    }
    for (int beat = 0; beat < beats; ++beat) {
        for (float& vote : votes[beat]) vote /= totals[beat];
    }
    return votes;
}

void vote_for_swing(Table& votes) {
    const auto index_of = [](TimeSignature signature) {
        return std::ranges::find(known_signatures, signature) - known_signatures.begin();
    };
    for (int beat = 0; beat < votes.rows(); ++beat) {
        const auto shares = vote_heads::signature.of(votes[beat]);
        for (const TimeSignature signature : known_signatures) {
            const TimeSignature swung{signature.beats() == 2 ? 4 : signature.beats(), 4};
            if (signature != swung) shares[index_of(swung)] += std::exchange(shares[index_of(signature)], 0);
        }
    }
}

BeatGrid place_even_bars(const std::vector<Seconds>& beats, const std::vector<WeightedVotes>& voters,
                         TimeSignature signature) {
    const int length = signature.beats();
    std::vector<double> scores;
    for (int place = 0; place < length; ++place) {
        double score = -opening_cost(place, length);
        for (int start = -place; start < count(beats); start += length)
            score += bar_score(voters, start, length, length);
        const bool has_a_bar_line = place == 0 || place + count(beats) > length;
        scores.push_back(has_a_bar_line ? score : -std::numeric_limits<double>::infinity());
    }
    const auto first_place = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
    BeatGrid grid;
    for (int beat = 0; beat < count(beats); ++beat)
        grid.beats.push_back({beats[beat], (beat + first_place) % length == 0, signature});
    return grid;
}

BeatGrid place_bars(const std::vector<Seconds>& beats, const std::vector<WeightedVotes>& voters) {
    const int size = count(beats);
    Table mean(size, voters.front().votes.width());
    std::vector<Seconds> lengths;
    for (int beat = 0; beat < size; ++beat) {
        for (const WeightedVotes& voter : voters) {
            for (int i = 0; i < mean.width(); ++i)
                mean[beat][i] += voter.votes[beat][i] / static_cast<float>(voters.size());
        }
        lengths.push_back(beats[std::min(beat + 1, size - 1)] - beats[beat]);
    }
    const std::vector<TimeSignature> sections = choose_signatures(mean, lengths);

    // The best bars up to each bar line; lines before the first beat and after the last are counted too.
    constexpr int margin = 8;
    struct Line {
        double score = -std::numeric_limits<double>::infinity();
        int length = 0;  // of the bar before it
    };
    std::vector<Line> lines(size + 2 * margin);
    const int first_bar = sections.front().beats();
    for (int place = 0; place < first_bar; ++place) lines[margin - place].score = -opening_cost(place, first_bar);
    for (int start = 1 - margin; start < size; ++start) {
        const int usual = sections[std::max(start, 0)].beats();
        for (const int length : {usual, usual - 1, usual + 1, usual - 2}) {
            if (length != usual && (length < 2 || length == 6 || start <= 0)) continue;
            const double score = lines[margin + start].score + bar_score(voters, start, length, usual);
            if (Line& line = lines[margin + start + length]; score > line.score) line = {score, length};
        }
    }

    BeatGrid grid{std::vector<Beat>(size)};
    for (int end = size; end < size + margin; ++end) {
        if (end - lines[margin + end].length == size - 1) lines[margin + end].score += closing_bonus;
    }
    int end = static_cast<int>(std::ranges::max_element(lines.begin() + margin + size, lines.end(), {}, &Line::score) -
                               lines.begin()) -
              margin;
    while (end > 0) {
        const int start = end - lines[margin + end].length;
        const TimeSignature signature = sections[std::max(start, 0)].with_beats(end - start);
        for (int beat = std::max(start, 0); beat < std::min(end, size); ++beat)
            grid.beats[beat] = {beats[beat], beat == start, signature};
        end = start;
    }
    return grid;
}

Table metre_votes(const Performance& performance, const BeatGrid& grid, const NoteReading& reading) {
    std::vector<double> positions;
    for (const Note& note : performance.notes) positions.push_back(grid.position_at(note.onset));
    return votes_by_beat(reading.heads, note_heads::bar_place.first, positions, count(grid.beats));
}

}  // namespace earscore
