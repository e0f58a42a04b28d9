#include "simulation/labelled_piece.h"

#include <utility>

namespace earscore {

void LabelledPiece::sort() {
    std::ranges::stable_sort(notes, {},
                             [](const LabelledNote& label) { return std::pair(label.note.onset, label.note.pitch); });
}

double LabelledPiece::swung(double position) const {
    const double beat = std::floor(position);
    return std::abs(position - beat - 0.5) < 1e-6 ? beat + swing : position;
}

void LabelledPiece::drop_unisons() {
    const auto key_and_place = [](const LabelledNote& label) { return std::pair(label.note.pitch, label.position); };
    notes.erase(std::ranges::unique(notes, {}, key_and_place).begin(), notes.end());
}

void LabelledPiece::time_as_marked() {
    for (LabelledNote& label : notes) {
        label.note.onset = grid.time_at(*label.position);
        label.note.offset = grid.time_at(*label.position + label.value);
    }
    sort();
}

Performance LabelledPiece::performance() const {
    Performance performance{.pedal = pedal};
    for (const LabelledNote& label : notes) performance.notes.push_back(label.note);
    return performance;
}

}  // namespace earscore
