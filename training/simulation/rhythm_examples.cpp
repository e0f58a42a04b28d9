#include "simulation/rhythm_examples.h"

#include <utility>

#include "inference/beat_features.h"
#include "inference/note_features.h"
#include "simulation/variation.h"

namespace earscore {
namespace {

constexpr double same_place = 0.004;  // beats

void mark(std::span<float> row, Classes head, int index) {
    if (index >= 0 && index < head.size) head.of(row)[index] = 1;
}

void mark_bell(std::span<float> distribution, double centre, double deviation, bool circular) {
    float total = 0;
    for (int i = 0; i < count(distribution); ++i) {
        const double distance = circular ? std::remainder(i - centre, count(distribution)) : i - centre;
        total += distribution[i] = std::abs(distance) < 4 * deviation
                                       ? static_cast<float>(std::exp(-std::pow(distance / deviation, 2) / 2))
                                       : 0;
    }
    for (float& share : distribution) share /= total;
}

bool is_within(const BeatGrid& grid, double position) { return position > -0.1 && position < count(grid.beats) - 1; }

void mark_metre(std::span<float> row, Classes bar_place, Classes signature, const BeatGrid& grid, double position) {
    if (!is_within(grid, position)) return;
    const int beat = static_cast<int>(position + 0.5 / phase_count);
    const TimeSignature written = grid.beats[beat].signature;
    mark(row, signature, static_cast<int>(std::ranges::find(known_signatures, written) - known_signatures.begin()));
    int start = beat;
    int end = beat + 1;
    while (start > 0 && !grid.beats[start].downbeat) --start;
    while (end < count(grid.beats) && !grid.beats[end].downbeat) ++end;
    const int place = grid.beats[start].downbeat ? beat - start : written.beats() - (end - beat);
    if (place >= 0 && place < written.beats()) mark(row, bar_place, bar_place_class(written.beats(), place));
}

RhythmExample whole_beat_example(const LabelledPiece& piece) {
    const Performance performance = piece.performance();
    const std::vector<Chord> chords = find_chords(performance.notes);
    RhythmExample example{beat_features(performance, chords), Table(count(chords), beat_heads::all.back().end())};
    for (int i = 0; i < count(chords); ++i) {
        const double played = piece.grid.position_at(chords[i].time);
        std::optional<double> written;
        for (const int note : chords[i].notes) {
            if (piece.notes[note].position && piece.notes[note].value > 0)
                written = piece.swung(*piece.notes[note].position);
        }
        // A bass note that comes well before its beat is not where the beat is.
        if (written && std::abs(piece.grid.time_at(*written) - chords[i].time) > 0.07 &&
            std::abs(std::remainder(*written, 1)) < same_place)
            written.reset();
        const double position = written.value_or(played);
        if (!is_within(piece.grid, position)) continue;
        const double beat = std::floor(position + 0.5 / phase_count);
        const auto row = example.targets[i];
        mark_bell(beat_heads::phase.of(row), (position - beat) * phase_count, 0.45, true);
        mark_bell(beat_heads::period.of(row), period_class(piece.grid.time_at(beat + 1) - piece.grid.time_at(beat)),
                  0.8, false);
        mark_metre(row, beat_heads::bar_place, beat_heads::signature, piece.grid, position);
    }
    return example;
}

int point_class(double position) {
    const auto distance = [&](Fraction point) { return std::abs(std::remainder(position - point.to_double(), 1)); };
    return static_cast<int>(std::ranges::min_element(beat_points, {}, distance) - beat_points.begin());
}

int reach_class(const LabelledNote& label, const std::vector<double>& onsets) {
    const double end = *label.position + label.value;
    const auto last = std::ranges::lower_bound(onsets, end - same_place);
    const auto reach = static_cast<int>(last - std::ranges::lower_bound(onsets, *label.position - same_place));
    return last != onsets.end() && *last < end + same_place && reach <= farthest_reach ? reach : 0;
}

std::array<std::vector<double>, 2> onsets_by_hand(const LabelledPiece& piece) {
    std::array<std::vector<double>, 2> hands;
    for (const LabelledNote& label : piece.notes) {
        if (label.position && label.value > 0) hands.at(label.hand.value_or(0)).push_back(*label.position);
    }
    for (auto& onsets : hands) {
        std::ranges::sort(onsets);
        onsets.erase(std::ranges::unique(onsets, [](double a, double b) { return b - a < same_place; }).begin(),
                     onsets.end());
    }
    return hands;
}

RhythmExample whole_note_example(const LabelledPiece& piece, bool with_beats, double level) {
    using namespace note_heads;
    const Performance performance = piece.performance();
    const std::vector<Chord> chords = find_chords(performance.notes);
    RhythmExample example{note_features(performance, chords, with_beats ? &piece.grid : nullptr),
                          Table(count(piece.notes), all.back().end())};
    const auto onsets = onsets_by_hand(piece);
    std::array<double, 2> latest{-1, -1};
    int next_row = 0;
    for (const int index : reading_order(chords)) {
        const LabelledNote& label = piece.notes[index];
        const auto row = example.targets[next_row++];
        if (label.hand) mark(row, hand, *label.hand);
        for (const Classes head : {key, spelling_key}) {
            if (label.key) mark(row, head, *label.key - flattest_key);
        }
        if (label.spelling) mark(row, spelling, *label.spelling - flattest_spelling);
        if (label.role) mark(row, role, static_cast<int>(*label.role));
        if (!with_beats) continue;
        const bool placed = label.position && label.value > 0;
        mark(row, note_heads::level, static_cast<int>(std::ranges::find(level_factors, level) - level_factors.begin()));
        mark_metre(row, bar_place, signature, piece.grid,
                   placed ? *label.position : piece.grid.position_at(label.note.onset));
        if (!placed || !is_within(piece.grid, *label.position) || (label.hand && !label.role)) continue;
        mark(row, point, point_class(*label.position));
        if (!label.role) continue;  // from a sequenced file, which knows neither hands nor values
        const int side = label.hand.value_or(0);
        mark(row, joins,
             std::abs(*label.position - std::exchange(latest.at(side), *label.position)) < same_place ? 1 : 0);
        mark(row, value, value_class(label.value));
        mark(row, reach, reach_class(label, onsets.at(side)));
    }
    return example;
}

/// Adds up to `rows` rows. The features mark the first and last row as the ends of the music, so those of an excerpt
/// are cut off.
void append_cropped(const RhythmExample& whole, const LabelledPiece& piece, int rows, Random& random,
                    RhythmExample& example) {
    const int from = piece.opens ? 0 : 1;
    const int to = std::max(from, whole.features.rows() - (piece.closes ? 0 : 1));
    const int kept = std::min(rows, to - from);
    const int first = piece.opens && random.chance(0.7) ? 0
                      : piece.closes                    ? to - kept
                                                        : random.between(from, to - kept);
    if (example.features.rows() == 0) example = {Table(0, whole.features.width()), Table(0, whole.targets.width())};
    example.features.append(whole.features.slice(first, kept));
    example.targets.append(whole.targets.slice(first, kept));
}

/// `example_of` gives the whole example of a version, which it may change first.
RhythmExample fill_with_pieces(const Repertoire& repertoire, TrainedNetwork network, std::uint64_t seed, int rows,
                               const auto& example_of) {
    constexpr int fewest_rows = 40;
    Random random(seed);
    RhythmExample example;
    while (rows - example.features.rows() >= fewest_rows) {
        const int room = rows - example.features.rows();
        Repertoire::Version version = repertoire.draw(network, std::max(room, rows / 2), random);
        // Where pieces meet within an example, each says that it begins and ends.
        version.piece.opens = version.piece.opens || room < rows;
        version.piece.closes = version.piece.closes || count(find_chords(version.piece.performance().notes)) <
                                                           room * (network == TrainedNetwork::beats ? 1 : 0.4);
        append_cropped(example_of(version, random), version.piece, room, random, example);
    }
    for (Table* table : {&example.features, &example.targets})
        table->append(Table(rows - table->rows(), table->width()).values());
    return example;
}

RhythmExample conditioned_beat_example(Repertoire::Version& version, Random& random) {
    LabelledPiece& piece = version.piece;
    // Another level is taught only together with a conditioning that asks for it.
    const double level = random.chance(0.1) ? change_level(piece, random.chance(0.5)) : 1;
    RhythmExample example = beat_example(piece);
    BeatConditioning conditioning{.is_overall = random.chance(0.5)};
    if (level != 1 || random.chance(0.3))
        conditioning.period = (conditioning.is_overall ? version.overall_period / level : 60 / piece.grid.tempo()) *
                              std::exp(random.normal(0.1));
    const TimeSignature signature = piece.grid.beats.front().signature;
    if (signature == piece.grid.beats.back().signature && signature.beats() > 1 &&
        random.chance(conditioning.period ? 0.5 : 0.08))
        conditioning.signature = signature;
    set_conditioning(example.features, 0, example.features.rows(), conditioning);
    return example;
}

}  // namespace

RhythmExample draw_beat_example(const Repertoire& repertoire, std::uint64_t seed, int rows) {
    return fill_with_pieces(repertoire, TrainedNetwork::beats, seed, rows, conditioned_beat_example);
}

RhythmExample draw_note_example(const Repertoire& repertoire, std::uint64_t seed, int rows) {
    return fill_with_pieces(
        repertoire, TrainedNetwork::notes, seed, rows, [](Repertoire::Version& version, Random& random) {
            const double level = random.chance(0.2) ? change_level(version.piece, random.chance(0.5)) : 1;
            return whole_note_example(version.piece, random.chance(0.95), level);
        });
}

RhythmExample beat_example(const LabelledPiece& piece) { return whole_beat_example(piece); }
RhythmExample note_example(const LabelledPiece& piece) { return whole_note_example(piece, true, 1); }

}  // namespace earscore
