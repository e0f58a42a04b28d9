#include "quantising/line.h"

#include <bit>

#include "model/changes.h"

namespace earscore {

std::vector<int> Line::with_role(Role role, const std::vector<NoteRhythm>& rhythms) const {
    std::vector<int> chosen;
    std::ranges::copy_if(notes, std::back_inserter(chosen), [&](int note) { return rhythms[note].role == role; });
    return chosen;
}

bool Line::allows(std::int64_t beat, std::int64_t parts) const {
    if (parts == 1) return true;
    if (std::ranges::count(beat_divisions, parts) == 0) return false;
    const TimeSignature signature = grid.beat_at(static_cast<double>(beat)).signature;
    const Fraction length = signature.beat_length() / parts;
    const auto denominator = static_cast<std::uint64_t>(length.denominator());
    const auto tuplet = static_cast<int>(denominator >> static_cast<unsigned>(std::countr_zero(denominator)));
    const StandingHints here = in_force(hints, grid.time_at(static_cast<double>(beat) + 0.5));
    if (tuplet > 1 && here.tuplets && std::ranges::count(*here.tuplets, tuplet) == 0) return false;
    // A triplet's notes are written as longer ones than they last; two in a dotted beat need the value of their dot.
    const Fraction written = length * tuplet / std::bit_floor(static_cast<unsigned>(tuplet)) / length.numerator();
    return std::min(written, length * 2) >= here.shortest.value_or(Fraction(1, 32));
}

}  // namespace earscore
