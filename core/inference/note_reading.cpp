#include "inference/note_reading.h"

#include "inference/note_features.h"
#include "inference/returning_passages.h"
#include "inference/sequence_run.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

/// Reads the notes with the given indices as a piece of their own, and copies the heads up to `last` into their rows.
void read_notes(const Performance& performance, const std::vector<int>& indices, std::vector<Pedal> pedal,
                const BeatGrid& grid, const Models& models, Classes last, Table& heads) {
    Performance part{.pedal = std::move(pedal)};
    for (const int index : indices) part.notes.push_back(performance.notes[index]);
    const std::vector<Chord> chords = find_chords(part.notes);
    const Table rows = run_sequence(models.notes(), note_features(part, chords, grid.beats.empty() ? nullptr : &grid));
    int row = 0;
    for (const int note : reading_order(chords))
        std::ranges::copy(rows[row++].first(last.end()), heads[indices[note]].begin());
}

}  // namespace

NoteReading::NoteReading(const Performance& performance, const BeatGrid& grid, const Models& models)
    : chords(find_chords(performance.notes)), heads(count(performance.notes), note_heads::all.back().end()) {
    std::vector<int> all;
    std::vector<std::vector<int>> parts(performance.parts.size());
    for (int note = 0; note < count(performance.notes); ++note) {
        all.push_back(note);
        parts.at(performance.notes[note].part).push_back(note);
    }
    read_notes(performance, all, joined_pedal(performance.pedal), grid, models, note_heads::all.back(), heads);
    // Key and metre are the whole ensemble's; rhythm and hands are each player's own.
    for (int part = 0; part < count(parts); ++part) {
        if (!parts[part].empty() && parts[part].size() < all.size())
            read_notes(performance, parts[part], pedal_of(performance, part), grid, models, note_heads::hand, heads);
    }
    pool_returning_notes(performance.notes, chords, heads);
}

}  // namespace earscore
