#pragma once

#include "earscore/transcription.h"
#include "numeric/table.h"

namespace earscore {

/// Whether the notes lie on a MIDI file's own beats, as they do if it was sequenced or played to a click.
/// In a free recording the file's tempo is only a clock, and the notes fall anywhere.
bool notes_follow(const BeatGrid& grid, const Performance& performance);

/// Sequencers start out in 4/4, and players who use the click often leave it so; any other signature was chosen.
bool has_chosen_metre(const BeatGrid& grid);

/// Whether so many notes lie exactly on the beats that they can be no other tempo's.
bool is_sequenced_on(const BeatGrid& grid, const Performance& performance);

/// Steady playing at another tempo can fall on a file's sixteenths too, but not its `heard` beats on the file's.
bool shares_beats(const BeatGrid& grid, const BeatGrid& heard);

/// Whether the bars of a grid in 4/4 suit the note network's votes on it.
bool bars_fit(const BeatGrid& grid, const Table& votes);

/// Whether a file's key signatures are the music's. C major is the default, and says nothing.
bool keys_fit(const std::vector<KeyChange>& keys, const Performance& performance);

/// The beats of a grid from the first note's to the last note's.
BeatGrid beats_under_notes(const BeatGrid& grid, const Performance& performance);

/// The same, and on to the last change of tempo or signature under the notes that still sound then.
BeatGrid beats_under_sound(const BeatGrid& grid, const Performance& performance);

}  // namespace earscore
