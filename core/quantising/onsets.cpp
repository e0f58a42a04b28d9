// Places a staff's notes in their beats. For each beat and each division of it into equal slots, a Viterbi pass over
// the beat's notes, in the order played, finds
//     total[note][slot] = log P(point of slot) - straying * (slot - played)^2
//                         + max(total[note - 1][slot] + log odds of joining its chord,
//                               total[note - 1][any earlier slot], total[note - 1][slot + 1] - overtaking)
// The division with the best total wins, less costs for being fine, odd or nearly empty.

#include <bitset>
#include <cmath>
#include <limits>
#include <map>

#include "model/changes.h"
#include "model/chords.h"
#include "numeric/indices.h"
#include "quantising/line.h"

namespace earscore {
namespace {

// In nats, chosen on ASAP's validation split.
constexpr double complexity_cost = 0.5;  // for each doubling of a beat's parts
constexpr double sparseness_cost = 3;
constexpr double odd_tuplet_cost = 1.5;
constexpr double join_weight = 0.7;
constexpr double straying_cost = 6;  // for the square of the beats between a note's played and written onset
constexpr double sequenced_straying_cost = 3000;
constexpr double literal_straying_cost = 500;  // for swing that is to be written as it sounds
constexpr double restrike_cost = 12;           // for one key twice in a chord
constexpr double overtaking_cost = 6;
constexpr double unsettling_cost = 1e5;  // for each beat between a slot and a note's settled onset

constexpr double nearby_share = 0.03;  // of a point's belief, that goes to the points right beside it
constexpr double nearby_reach = 0.05;  // beats, over which that falls to 1/e
constexpr float least_point_belief = 1e-7F;
constexpr double least_join_belief = 1e-3;

// What tells a sequenced line.
constexpr double exact_within = 0.03;    // twelfths of a beat
constexpr double off_beat_beyond = 0.1;  // beats

constexpr int point_count = beat_points.size();
constexpr std::size_t most_slots = std::ranges::max(beat_divisions) + 1;
using Scores = std::array<float, point_count>;

int point_index(Fraction point) {
    return static_cast<int>(std::ranges::find(beat_points, point - point.floor()) - beat_points.begin());
}

/// A point also draws on the belief in those near it, which matters when the hints forbid the network's choice.
Scores point_scores(std::span<const float> beliefs) {
    static const auto nearness = [] {
        std::array<Scores, point_count> table{};
        for (int a = 0; a < point_count; ++a) {
            for (int b = 0; b < point_count; ++b) {
                const double distance = std::remainder((beat_points.at(a) - beat_points.at(b)).to_double(), 1);
                table.at(a).at(b) =
                    a == b ? 1 : static_cast<float>(nearby_share * std::exp(-std::abs(distance) / nearby_reach));
            }
        }
        return table;
    }();
    Scores sums{};
    for (int a = 0; a < point_count; ++a) {
        for (int b = 0; b < point_count; ++b) sums[b] += beliefs[a] * nearness[a][b];
    }
    for (float& sum : sums) sum = std::log(sum + least_point_belief);
    return sums;
}

struct Onset {
    int note = 0;
    int pitch = 0;
    double played = 0;  // position
    double joins = 0;   // the score for sharing the onset of the note before, less that for not
    Scores scores{};
    double strictness = 0;
    Seconds time = 0;
    std::optional<Fraction> settled;

    double score(int point, double position) const {
        if (settled) return -unsettling_cost * std::abs(position - settled->to_double());
        return scores.at(point) - strictness * std::pow(position - played, 2);
    }

    std::int64_t likeliest_beat() const {
        if (settled) return settled->floor();
        double best = 0;
        double best_score = -std::numeric_limits<double>::infinity();
        for (int point = 0; point < point_count; ++point) {
            if (scores.at(point) <= best_score) continue;  // straying can only lower it
            const double within = beat_points.at(point).to_double();
            const double position = std::round(played - within) + within;
            if (score(point, position) > best_score)
                std::tie(best, best_score) = std::pair(position, score(point, position));
        }
        return static_cast<std::int64_t>(std::floor(best));
    }
};

struct Placement {
    double score = -std::numeric_limits<double>::infinity();
    std::vector<Fraction> onsets;
};

const std::vector<int>& points_of(int parts) {
    static const auto table = [] {
        std::map<int, std::vector<int>> points;
        for (const int division : beat_divisions) {
            for (int slot = 0; slot <= division; ++slot) points[division].push_back(point_index({slot, division}));
        }
        return points;
    }();
    return table.at(parts);
}

/// Replaces `best` if the beat's notes do better with `parts` slots. One more slot, the last, is the next beat.
void try_division(std::span<const Onset> onsets, std::int64_t beat, int parts, Placement& best) {
    const int slots = parts + 1;
    const std::vector<int>& points = points_of(parts);
    std::array<double, 2 * most_slots> rows{};
    std::span<double> totals = std::span(rows).first(slots);
    std::span<double> next = std::span(rows).last(slots);
    std::vector<int> origins(onsets.size() * slots);
    for (int i = 0; i < count(onsets); ++i) {
        const bool restruck =
            i > 0 && onsets[i].pitch == onsets[i - 1].pitch && onsets[i].time > onsets[i - 1].time + unison_gap;
        int best_before = 0;
        for (int slot = 0; slot < slots; ++slot) {
            int origin = slot;
            double total = i == 0 ? 0 : totals[slot] + onsets[i].joins - (restruck ? restrike_cost : 0);
            const auto consider = [&](int other, double cost) {
                if (totals[other] - cost > total) std::tie(total, origin) = std::pair(totals[other] - cost, other);
            };
            if (i > 0 && slot > 0) consider(best_before, 0);
            if (i > 0 && slot < parts) consider(slot + 1, overtaking_cost);
            if (totals[slot] > totals[best_before]) best_before = slot;
            next[slot] = total + onsets[i].score(points[slot], static_cast<double>(beat) + 1.0 * slot / parts);
            origins[i * slots + slot] = origin;
        }
        std::swap(totals, next);
    }
    int slot = argmax(totals);
    if (totals[slot] <= best.score) return;
    Placement placement{
        totals[slot] - complexity_cost * std::log2(parts) - (parts == 5 || parts == 7 ? odd_tuplet_cost : 0),
        std::vector<Fraction>(onsets.size())};
    std::bitset<most_slots> taken;
    for (int i = count(onsets) - 1; i >= 0; --i) {
        placement.onsets[i] = Fraction(slot, parts) + beat;
        taken.set(slot);
        slot = origins[i * slots + slot];
    }
    // A fine division that holds only a note or two is more likely uneven playing than a written rhythm.
    const double used = static_cast<double>(taken.count());
    placement.score -= sparseness_cost * std::max(0.0, std::log2(parts / (used + 1)) - 1);
    if (placement.score > best.score) best = std::move(placement);
}

/// Whether nearly all notes lie exactly on sixteenths or sextuplets, and so need no interpreting.
bool is_sequenced(const Line& line) {
    const auto exact = std::ranges::count_if(line.notes, [&](int note) {
        return std::abs(std::remainder(12 * line.grid.position_at(line.note(note).onset), 1)) < exact_within;
    });
    const auto off_beat = std::ranges::count_if(line.notes, [&](int note) {
        return std::abs(std::remainder(line.grid.position_at(line.note(note).onset), 1)) > off_beat_beyond;
    });
    return count(line.notes) - exact < off_beat / 5;
}

/// A trill that starts from above has its written note second, but begins with its first stroke.
Seconds start_of(const Line& line, int at, const std::vector<NoteRhythm>& rhythms) {
    const int note = line.notes[at];
    for (int before = at - 1; rhythms[note].ornament == Ornament::trill && before >= std::max(0, at - 4); --before) {
        const Note& stroke = line.note(line.notes[before]);
        if (rhythms[line.notes[before]].role == Role::ornament && line.note(note).onset - stroke.onset < slowest_stroke)
            return stroke.onset;
    }
    return line.note(note).onset;
}

std::map<std::int64_t, std::vector<Onset>> onsets_by_beat(const Line& line, const std::vector<NoteRhythm>& rhythms) {
    const bool is_exact = is_sequenced(line);
    std::map<std::int64_t, std::vector<Onset>> beats;
    for (int at = 0; at < count(line.notes); ++at) {
        const int note = line.notes[at];
        if (rhythms[note].role != Role::principal) continue;
        const bool is_literal =
            line.terms.sounds_swung && in_force(line.hints, line.note(note).onset + key_change_slack).swing == false;
        const double strictness = is_exact     ? sequenced_straying_cost
                                  : is_literal ? literal_straying_cost
                                               : straying_cost;
        const auto joins = line.reading.of(note, note_heads::joins);
        Onset onset{note,
                    line.note(note).pitch,
                    line.grid.position_at(start_of(line, at, rhythms)),
                    join_weight * std::log((joins[1] + least_join_belief) / (joins[0] + least_join_belief)),
                    point_scores(line.reading.of(note, note_heads::point)),
                    strictness,
                    line.note(note).onset};
        if (line.terms.pickup && std::ranges::count(line.reading.chords.front().notes, note) > 0) {
            if (const int point = point_index(*line.terms.pickup * -1); point < point_count)
                onset.scores.at(point) = 100;
        }
        if (!line.is_open(note, NoteField::onset)) onset.settled = rhythms[note].onset;
        beats[onset.likeliest_beat()].push_back(onset);
    }
    return beats;
}

/// For each beat in which settled notes begin or end, the number of parts that they divide it into.
std::map<std::int64_t, std::int64_t> settled_divisions(const Line& line, const std::vector<NoteRhythm>& rhythms) {
    std::map<std::int64_t, std::int64_t> divisions;
    const auto admit = [&](Fraction point) {
        std::int64_t& parts = divisions.try_emplace(point.floor(), 1).first->second;
        parts = std::lcm(parts, point.denominator());
    };
    for (const int note : line.notes) {
        if (line.is_open(note, NoteField::onset)) continue;
        admit(rhythms[note].onset);
        if (!line.is_open(note, NoteField::value)) admit(rhythms[note].onset + rhythms[note].value);
    }
    return divisions;
}

/// Grace notes go with the next principal note, and an ornament's strokes with the last.
void attach_the_rest(const Line& line, std::vector<NoteRhythm>& rhythms) {
    const std::vector<int> principals = line.with_role(Role::principal, rhythms);
    if (principals.empty()) return;
    Fraction onset = rhythms[principals.back()].onset;
    for (auto note = line.notes.rbegin(); note != line.notes.rend(); ++note) {
        if (rhythms[*note].role == Role::principal) onset = rhythms[*note].onset;
        if (line.is_open(*note, NoteField::onset)) rhythms[*note].onset = onset;
    }
    Fraction trill;
    Seconds last_stroke = -longest_input;
    for (const int note : line.notes) {
        const Seconds time = line.note(note).onset;
        if (rhythms[note].ornament != Ornament::none) {
            trill = rhythms[note].onset;
            last_stroke = time;
        } else if (rhythms[note].role == Role::ornament && time - last_stroke <= slowest_stroke) {
            if (line.is_open(note, NoteField::onset)) rhythms[note].onset = trill;
            last_stroke = time;
        }
    }
}

}  // namespace

void place_onsets(const Line& line, std::vector<NoteRhythm>& rhythms) {
    const auto settled = settled_divisions(line, rhythms);
    for (const auto& [beat, onsets] : onsets_by_beat(line, rhythms)) {
        if (std::ranges::all_of(onsets, [](const Onset& onset) { return onset.settled.has_value(); })) continue;
        const std::int64_t given = settled.contains(beat) ? settled.at(beat) : 1;
        Placement best;
        for (const int parts : beat_divisions) {
            if (given % parts != 0 && (parts % given != 0 || !line.allows(beat, parts))) continue;
            try_division(onsets, beat, parts, best);
        }
        for (int i = 0; i < count(onsets); ++i)
            rhythms[onsets[i].note].onset = onsets[i].settled.value_or(best.onsets[i]);
    }
    attach_the_rest(line, rhythms);
}

}  // namespace earscore
