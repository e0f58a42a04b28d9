#include "quantising/swing.h"

#include <map>
#include <set>

#include "model/changes.h"

namespace earscore {
namespace {

constexpr Fraction even(1, 2);

Fraction phase_of(Fraction position) { return position - position.floor(); }

bool is_off_beat(Fraction point) { return phase_of(point) >= even && phase_of(point) <= Fraction(3, 4); }

}  // namespace

void even_out_swing(Transcription& transcription) {
    const auto swings = [&](Fraction point) {
        const double middle = static_cast<double>(point.floor()) + 0.5;
        return !transcription.grid.beat_at(middle).signature.is_compound() &&
               swings_at(transcription, transcription.grid.time_at(middle));
    };
    // A staff's beat that holds anything but one off-beat, such as a real triplet, stays as it is.
    std::map<std::pair<Staff, std::int64_t>, std::set<Fraction>> onsets;
    for (const WrittenNote& note : transcription.notes) {
        const Fraction onset = note.rhythm.onset;
        if (!onset.is_whole() && swings(onset)) onsets[{note.staff, onset.floor()}].insert(onset);
    }
    for (WrittenNote& note : transcription.notes) {
        const auto straight = [&](Fraction point) {
            if (point.is_whole() || !swings(point)) return point;
            const auto others = onsets.find({note.staff, point.floor()});
            const bool is_pair =
                others == onsets.end() || (others->second.size() == 1 && is_off_beat(*others->second.begin()));
            return !is_pair ? point : phase_of(point) > Fraction(3, 4) ? Fraction(point.ceil()) : even + point.floor();
        };
        NoteRhythm& rhythm = note.rhythm;
        const Fraction end = straight(note.end());
        if (note.undecided.has(NoteField::onset)) rhythm.onset = straight(rhythm.onset);
        if (note.undecided.has(NoteField::value) && rhythm.value > 0)
            rhythm.value = end > rhythm.onset ? end - rhythm.onset : even;
    }
}

}  // namespace earscore
