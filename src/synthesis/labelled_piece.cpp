#include "synthesis/labelled_piece.h"

#include <utility>

namespace earscore {

void LabelledPiece::sort() {
    std::ranges::stable_sort(notes, {},
                             [](const LabelledNote& label) { return std::pair(label.note.onset, label.note.pitch); });
}

Performance LabelledPiece::performance() const {
    Performance performance{.pedal = pedal};
    for (const LabelledNote& label : notes) performance.notes.push_back(label.note);
    return performance;
}

}  // namespace earscore
