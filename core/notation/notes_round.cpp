#include "notation/notes_round.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "model/spanners.h"
#include "numeric/indices.h"

namespace earscore {

Transcription notes_round(Transcription piece, const std::vector<BarSpan>& spans, int first, int last) {
    constexpr int margin = 3;  // bars
    const int from = spans[std::max(0, first - margin)].first_beat;
    const int to = spans[std::min(count(spans), last + margin) - 1].end_beat();
    std::set<const WrittenNote*> wanted;
    for (const PlacedSpanner& spanner : placed_spanners(piece)) {
        if (spanner.first->rhythm.onset < to && spanner.last->end() >= from)
            wanted.insert({spanner.first, spanner.last});
    }
    std::map<int, const WrittenNote*> before;  // by part
    std::map<int, const WrittenNote*> after;
    for (const WrittenNote& note : piece.notes) {
        if (note.rhythm.role == Role::principal && note.rhythm.onset < from) before[note.staff.part] = &note;
        if (note.rhythm.role == Role::principal && note.rhythm.onset >= to) after.emplace(note.staff.part, &note);
    }
    for (const auto* nearest : {&before, &after})
        std::ranges::copy(*nearest | std::views::values, std::inserter(wanted, wanted.end()));
    std::vector<Note> played;
    std::vector<WrittenNote> written;
    for (int index = 0; index < count(piece.notes); ++index) {
        const WrittenNote& note = piece.notes[index];
        const bool is_near =
            note.rhythm.onset < to && (note.rhythm.onset >= from || (note.rhythm.value > 0 && note.end() > from));
        if (!is_near && !wanted.contains(&note)) continue;
        played.push_back(piece.performance.notes[index]);
        written.push_back(note);
    }
    piece.performance.notes = std::move(played);
    piece.notes = std::move(written);
    return piece;
}

}  // namespace earscore
