#include "learning/sure_cells.h"

#include "numeric/indices.h"

namespace earscore {

std::vector<bool> sure_cells(const Alignment& alignment, Seconds length, double least_confidence) {
    constexpr int cell_reach = 2;  // cells on either side whose notes count too
    const int cells = static_cast<int>(length / cell_length) + 1;
    std::vector<std::pair<double, double>> sums(cells);  // of confidence, and of notes
    const auto add = [&](const Note& note, double confidence, double weight) {
        const auto centre = static_cast<int>(note.onset / cell_length);
        for (int cell = std::max(0, centre - cell_reach); cell <= std::min(cells - 1, centre + cell_reach); ++cell)
            sums[cell] = {sums[cell].first + confidence, sums[cell].second + weight};
    };
    const Performance played = performance_of(alignment);
    for (const Note& note : played.notes) add(note, note.confidence, 1);
    for (const Note& note : alignment.added) add(note, 0, note.confidence / 2);
    std::vector<bool> sure;
    for (int cell = 0; cell < cells; ++cell) {
        const bool is_played = std::ranges::any_of(alignment.passages, [&](const Passage& passage) {
            // Where the playing leaves the score or returns to it, the notes at the break are not to be trusted.
            const int before = &passage == &alignment.passages.front() ? 2 : -1;
            const int after = &passage == &alignment.passages.back() ? 4 : -2;
            return (cell + before) * cell_length > passage.from && (cell - after) * cell_length < passage.to;
        });
        sure.push_back(is_played && sums[cell].first >= least_confidence * sums[cell].second);
    }
    return sure;
}

int cell_at(Seconds time, const std::vector<bool>& cells) {
    return std::min(count(cells) - 1, static_cast<int>(time / cell_length));
}

}  // namespace earscore
