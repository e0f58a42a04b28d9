#include "quantising/swing.h"

#include <map>
#include <set>
#include <tuple>

#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr Fraction even(1, 2);

Fraction phase_of(Fraction position) { return position - position.floor(); }

bool is_off_beat(Fraction point) { return phase_of(point) >= even && phase_of(point) <= Fraction(3, 4); }

}  // namespace

void write_as_swing(Transcription& transcription) {
    transcription.swing = true;
    const auto beat_of = [&](int note, Fraction point) {
        return std::tuple(transcription.performance.notes[note].part, transcription.hands[note], point.floor());
    };
    // A staff's beat that holds anything but one off-beat, such as a real triplet, stays as it is.
    std::map<std::tuple<int, Hand, std::int64_t>, std::set<Fraction>> onsets;
    for (int note = 0; note < count(transcription.rhythms); ++note) {
        const Fraction onset = transcription.rhythms[note].onset;
        if (!onset.is_whole()) onsets[beat_of(note, onset)].insert(onset);
    }
    for (int note = 0; note < count(transcription.rhythms); ++note) {
        const auto straight = [&](Fraction point) {
            if (point.is_whole() || transcription.grid.beat_at(point.to_double()).signature.is_compound()) return point;
            const auto others = onsets.find(beat_of(note, point));
            const bool is_pair =
                others == onsets.end() || (others->second.size() == 1 && is_off_beat(*others->second.begin()));
            return !is_pair ? point : phase_of(point) > Fraction(3, 4) ? Fraction(point.ceil()) : even + point.floor();
        };
        NoteRhythm& rhythm = transcription.rhythms[note];
        const Fraction end = straight(rhythm.onset + rhythm.value);
        rhythm.onset = straight(rhythm.onset);
        if (rhythm.value > 0) rhythm.value = end > rhythm.onset ? end - rhythm.onset : even;
    }
}

}  // namespace earscore
