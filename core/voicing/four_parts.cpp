#include "voicing/four_parts.h"

#include <array>
#include <map>

#include "model/instruments.h"
#include "numeric/indices.h"

namespace earscore {

bool is_in_four_parts(const Transcription& transcription, int part) {
    constexpr int fewest_chords = 12;
    constexpr double least_share = 0.6;    // of the onsets, at which each hand holds two notes
    constexpr double most_thick = 0.15;    // likewise, at which one holds three
    constexpr double most_octaves = 0.35;  // likewise, at which the right hand strikes a bare octave
    if (!has_two_staves(transcription.performance, part)) return false;
    std::map<Fraction, std::array<int, 2>> changes;  // in the number of notes that each hand holds
    std::map<Fraction, std::vector<int>> upper;      // the pitches that are struck at each onset
    for (int index = 0; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        if (note.staff.part != part || note.rhythm.value == 0) continue;
        ++changes[note.rhythm.onset].at(static_cast<int>(note.staff.hand));
        --changes[note.end()].at(static_cast<int>(note.staff.hand));
        std::vector<int>& pitches = upper[note.rhythm.onset];
        if (note.staff.hand == Hand::right) pitches.push_back(transcription.performance.notes[index].pitch);
    }
    std::array<int, 2> held{};
    int even = 0;
    int thick = 0;
    int octaves = 0;
    for (const auto& [position, change] : changes) {
        held = {held[0] + change[0], held[1] + change[1]};
        const auto struck = upper.find(position);
        if (struck == upper.end()) continue;
        even += held == std::array{2, 2} ? 1 : 0;
        thick += std::max(held[0], held[1]) > 2 ? 1 : 0;
        octaves += struck->second.size() == 2 && std::abs(struck->second[0] - struck->second[1]) == 12 ? 1 : 0;
    }
    const int onsets = count(upper);
    return onsets >= fewest_chords && even >= least_share * onsets && thick <= most_thick * onsets &&
           octaves <= most_octaves * onsets;
}

}  // namespace earscore
