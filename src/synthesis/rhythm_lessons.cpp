#include "synthesis/rhythm_lessons.h"

#include <utility>

#include "rhythm/beat_features.h"
#include "rhythm/note_features.h"
#include "synthesis/variation.h"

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

RhythmLesson teach_beats(const LabelledPiece& piece) {
    const Performance performance = piece.performance();
    const std::vector<Chord> chords = find_chords(performance.notes);
    RhythmLesson lesson{beat_features(performance, chords), Table(count(chords), beat_heads::all.back().end())};
    for (int i = 0; i < count(chords); ++i) {
        const double played = piece.grid.position_at(chords[i].time);
        std::optional<double> written;
        for (const int note : chords[i].notes) {
            if (piece.notes[note].position && piece.notes[note].value > 0) written = piece.notes[note].position;
        }
        // A bass note that comes well before its beat is not where the beat is.
        if (written && std::abs(piece.grid.time_at(*written) - chords[i].time) > 0.07 &&
            std::abs(std::remainder(*written, 1)) < same_place)
            written.reset();
        const double position = written.value_or(played);
        if (!is_within(piece.grid, position)) continue;
        const double beat = std::floor(position + 0.5 / phase_count);
        const auto row = lesson.targets[i];
        mark_bell(beat_heads::phase.of(row), (position - beat) * phase_count, 0.45, true);
        mark_bell(beat_heads::period.of(row), period_class(piece.grid.time_at(beat + 1) - piece.grid.time_at(beat)),
                  0.8, false);
        mark_metre(row, beat_heads::bar_place, beat_heads::signature, piece.grid, position);
    }
    return lesson;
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

RhythmLesson teach_notes(const LabelledPiece& piece, bool with_beats, double level) {
    using namespace note_heads;
    const Performance performance = piece.performance();
    const std::vector<Chord> chords = find_chords(performance.notes);
    RhythmLesson lesson{note_features(performance, chords, with_beats ? &piece.grid : nullptr),
                        Table(count(piece.notes), all.back().end())};
    const auto onsets = onsets_by_hand(piece);
    std::array<double, 2> latest{-1, -1};
    int next_row = 0;
    for (const int index : reading_order(chords)) {
        const LabelledNote& label = piece.notes[index];
        const auto row = lesson.targets[next_row++];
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
        if (!placed || !is_within(piece.grid, *label.position)) continue;
        const int side = label.hand.value_or(0);
        mark(row, point, point_class(*label.position));
        mark(row, joins,
             std::abs(*label.position - std::exchange(latest.at(side), *label.position)) < same_place ? 1 : 0);
        mark(row, value, value_class(label.value));
        mark(row, reach, reach_class(label, onsets.at(side)));
    }
    return lesson;
}

/// The features mark the first and last row as the ends of the music, so those of an excerpt are cut off.
RhythmLesson crop(const RhythmLesson& whole, const LabelledPiece& piece, int rows, Random& random) {
    const int from = piece.opens ? 0 : 1;
    const int to = std::max(from, whole.features.rows() - (piece.closes ? 0 : 1));
    const int kept = std::min(rows, to - from);
    const int first = piece.opens && random.chance(0.7) ? 0
                      : piece.closes                    ? to - kept
                                                        : random.between(from, to - kept);
    RhythmLesson lesson{Table(rows, whole.features.width()), Table(rows, whole.targets.width())};
    std::ranges::copy(whole.features.slice(first, kept), lesson.features.slice(0, kept).begin());
    std::ranges::copy(whole.targets.slice(first, kept), lesson.targets.slice(0, kept).begin());
    return lesson;
}

Repertoire::Version draw_twin(const Repertoire& repertoire, Subject subject, std::uint64_t seed, int rows,
                              Random& random) {
    Repertoire::Version version = repertoire.draw(subject, rows, random);
    if (Random own(~seed); seed % 2 == 1) cut_notes_short(version.piece, own);
    return version;
}

}  // namespace

RhythmLesson beat_lesson(const Repertoire& repertoire, std::uint64_t seed, int rows) {
    Random random(seed / 2);
    auto [version, overall_period] = draw_twin(repertoire, Subject::beats, seed, rows, random);
    // Another level is taught only together with a cue that asks for it.
    const double level = random.chance(0.12) ? change_level(version, random.chance(0.5)) : 1;
    RhythmLesson lesson = crop(teach_beats(version), version, rows, random);
    BeatCue cue{.is_overall = random.chance(0.5)};
    if (level != 1 || random.chance(0.35))
        cue.period =
            (cue.is_overall ? overall_period / level : 60 / version.grid.tempo()) * std::exp(random.normal(0.1));
    const TimeSignature signature = version.grid.beats.front().signature;
    if (signature == version.grid.beats.back().signature && signature.beats() > 1 &&
        random.chance(cue.period ? 0.5 : 0.08))
        cue.signature = signature;
    set_cue(lesson.features, 0, rows, cue);
    return lesson;
}

RhythmLesson note_lesson(const Repertoire& repertoire, std::uint64_t seed, int rows) {
    Random random(seed / 2);
    LabelledPiece version = draw_twin(repertoire, Subject::notes, seed, rows, random).piece;
    const double level = random.chance(0.25) ? change_level(version, random.chance(0.5)) : 1;
    return crop(teach_notes(version, random.chance(0.95), level), version, rows, random);
}

RhythmLesson beat_examination(const LabelledPiece& piece) { return teach_beats(piece); }
RhythmLesson note_examination(const LabelledPiece& piece) { return teach_notes(piece, true, 1); }

}  // namespace earscore
