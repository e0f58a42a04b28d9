#include "rhythm/swing.h"

#include <set>
#include <tuple>

#include "music/statistics.h"

namespace earscore {
namespace {

constexpr Fraction even(1, 2);
constexpr Fraction swung(2, 3);

Fraction phase_of(Fraction position) { return position - position.floor(); }

bool is_swung(const Transcription& transcription) {
    const BeatGrid& grid = transcription.grid;
    std::vector<double> late_phases;
    int others = 0;
    for (int note = 0; note < count(transcription.rhythms); ++note) {
        const NoteRhythm& rhythm = transcription.rhythms[note];
        if (rhythm.role != Role::principal || rhythm.onset.is_whole()) continue;
        const double position = grid.position_at(transcription.performance.notes[note].onset);
        const Fraction phase = phase_of(rhythm.onset);
        if ((phase == even || phase == swung) && grid.beat_at(position).signature.beat_length() == 1) {
            late_phases.push_back(position - static_cast<double>(rhythm.onset.floor()));
        } else {
            ++others;
        }
    }
    return count(late_phases) >= std::max(12, 3 * others) && median(late_phases) > 0.575;
}

}  // namespace

void find_swing(Transcription& transcription) {
    transcription.swing = is_swung(transcription);
    if (!transcription.swing) return;
    const auto beat_of = [&](int note, Fraction point) {
        return std::tuple(transcription.performance.notes[note].part, transcription.hands[note], point.floor());
    };
    // A staff's beat that holds anything else, such as a real triplet, stays as it is.
    std::set<std::tuple<int, Hand, std::int64_t>> kept;
    for (int note = 0; note < count(transcription.rhythms); ++note) {
        const NoteRhythm& rhythm = transcription.rhythms[note];
        const Fraction end = rhythm.onset + rhythm.value;
        if (!rhythm.onset.is_whole() && phase_of(rhythm.onset) != swung) kept.insert(beat_of(note, rhythm.onset));
        if (3 % end.denominator() != 0) kept.insert(beat_of(note, end));
    }
    for (int note = 0; note < count(transcription.rhythms); ++note) {
        const auto straight = [&](Fraction point) {
            const bool in_quarters = transcription.grid.beat_at(point.to_double()).signature.beat_length() == 1;
            return point.is_whole() || !in_quarters || kept.contains(beat_of(note, point)) ? point
                                                                                           : even + point.floor();
        };
        NoteRhythm& rhythm = transcription.rhythms[note];
        const Fraction end = straight(rhythm.onset + rhythm.value);
        rhythm.onset = straight(rhythm.onset);
        rhythm.value = end - rhythm.onset;
    }
}

}  // namespace earscore
