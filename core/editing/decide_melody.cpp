#include "editing/decide_melody.h"

#include <algorithm>

#include "melody/find_melody.h"
#include "model/lyrics.h"
#include "numeric/indices.h"

namespace earscore {

void decide_melody(Transcription& transcription, const Models& models) {
    std::vector<WrittenNote>& notes = transcription.notes;
    const auto undecided =
        std::ranges::count_if(notes, [](const WrittenNote& note) { return !note.melody.has_value(); });
    if (undecided == 0) return;
    std::vector<bool> found(notes.size(), true);
    if (const std::optional<int> singer = singing_part(transcription);
        singer && transcription.performance.parts.size() > 1) {
        for (int index = 0; index < count(notes); ++index) found[index] = notes[index].staff.part == *singer;
    } else if (2 * undecided > count(notes)) {
        found = find_melody(transcription, models);
    }
    for (int index = 0; index < count(notes); ++index) notes[index].melody = notes[index].melody.value_or(found[index]);
}

}  // namespace earscore
