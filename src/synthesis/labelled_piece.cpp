#include "synthesis/labelled_piece.h"

#include <utility>

namespace earscore {

void LabelledPiece::sort() {
    std::ranges::stable_sort(notes, {},
                             [](const LabelledNote& label) { return std::pair(label.note.onset, label.note.pitch); });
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
