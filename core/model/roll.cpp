#include "model/roll.h"

#include <algorithm>
#include <cmath>

namespace earscore {

Roll roll_of(std::span<const Note> notes) {
    const auto first_row_from = [](Seconds time) {
        return static_cast<std::size_t>(std::max(0.0, std::ceil(time / roll_step - 1e-6)));
    };
    Roll roll;
    for (const Note& note : notes) {
        const std::size_t end = first_row_from(note.offset);
        roll.resize(std::max(roll.size(), end));
        for (std::size_t row = first_row_from(note.onset); row < end; ++row) roll[row].set(note.pitch);
    }
    return roll;
}

}  // namespace earscore
