#include "model/lyrics.h"

#include <algorithm>
#include <cmath>

#include "numeric/indices.h"

namespace earscore {

std::optional<int> singing_part(const Transcription& transcription) {
    constexpr double other_note_cost = 0.1;  // syllables
    std::optional<int> best;
    double best_score = 0;
    for (int part = 0; part < count(transcription.performance.parts) && !transcription.lyrics.empty(); ++part) {
        const auto sung =
            static_cast<double>(std::ranges::count_if(transcription.lyrics, [&](const Syllable& syllable) {
                return note_under(syllable, transcription, part).has_value();
            }));
        const double score = sung /
                             (sung + 1 +
                              other_note_cost * static_cast<double>(std::ranges::count(transcription.performance.notes,
                                                                                       part, &Note::part))) *
                             sung;
        if (score > best_score) std::tie(best, best_score) = std::pair(part, score);
    }
    return best;
}

std::optional<int> note_under(const Syllable& syllable, const Transcription& transcription, int part) {
    constexpr Seconds reach = 0.15;  // karaoke files show a syllable a little early
    constexpr Seconds together = 0.04;
    const std::vector<Note>& notes = transcription.performance.notes;
    const auto rank = [&](int index) {
        return std::pair(-std::floor(std::abs(notes[index].onset - syllable.time) / together), notes[index].pitch);
    };
    std::optional<int> best;
    for (auto index =
             static_cast<int>(std::ranges::lower_bound(notes, syllable.time - reach, {}, &Note::onset) - notes.begin());
         index < count(notes) && notes[index].onset < syllable.time + reach; ++index) {
        if (notes[index].part == part && transcription.notes[index].rhythm.role == Role::principal &&
            (!best || rank(index) > rank(*best)))
            best = index;
    }
    return best;
}

}  // namespace earscore
