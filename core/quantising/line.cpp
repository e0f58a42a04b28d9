#include "quantising/line.h"

#include <bit>
#include <map>

#include "quantising/quantise.h"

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
    if (tuplet > 1 && hints.tuplets && std::ranges::count(*hints.tuplets, tuplet) == 0) return false;
    // A triplet's notes are written as longer ones than they last; two in a dotted beat need the value of their dot.
    const Fraction written = length * tuplet / std::bit_floor(static_cast<unsigned>(tuplet)) / length.numerator();
    return std::min(written, length * 2) >= hints.shortest.value_or(Fraction(1, 32));
}

std::vector<NoteRhythm> decide_rhythms(const Performance& performance, const BeatGrid& grid,
                                       const std::vector<Hand>& hands, const NoteReading& reading, const Hints& hints) {
    std::map<std::pair<int, Hand>, std::vector<int>> lines;
    for (const int note : reading_order(reading.chords))
        lines[{performance.notes[note].part, hands[note]}].push_back(note);
    std::vector<NoteRhythm> rhythms(performance.notes.size());
    std::vector<Seconds> least_ends(performance.notes.size());
    for (const auto& [staff, notes] : lines) {
        const Line line{notes, performance, grid, reading, hints};
        find_ornaments(line, rhythms, least_ends);
        place_onsets(line, rhythms);
        choose_values(line, least_ends, rhythms);
    }
    return rhythms;
}

}  // namespace earscore
