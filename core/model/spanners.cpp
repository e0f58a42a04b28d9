#include "model/spanners.h"

#include <algorithm>
#include <unordered_map>

namespace earscore {

std::vector<PlacedSpanner> placed_spanners(const Transcription& transcription) {
    if (transcription.spanners.empty()) return {};
    std::unordered_map<NoteId, const WrittenNote*> notes;
    for (const WrittenNote& note : transcription.notes) {
        if (note.rhythm.role == Role::principal) notes[note.id] = &note;
    }
    std::vector<PlacedSpanner> placed;
    for (const Spanner& spanner : transcription.spanners) {
        const WrittenNote* first = notes[spanner.first];
        const WrittenNote* last = notes[spanner.last];
        if (first && last && first->rhythm.onset < last->rhythm.onset && first->staff.part == last->staff.part &&
            (spanner.kind != Spanner::Kind::slur || first->staff == last->staff))
            placed.push_back({spanner.kind, first, last});
    }
    std::ranges::stable_sort(placed, {}, [](const PlacedSpanner& spanner) { return spanner.first->rhythm.onset; });
    return placed;
}

}  // namespace earscore
