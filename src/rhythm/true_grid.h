#pragma once

#include "earscore/models.h"
#include "earscore/transcription.h"

namespace earscore {

/// Whether the notes lie on a MIDI file's own beats, as they do if it was sequenced or played to a click.
/// In a free recording the file's tempo is only a clock, and the notes fall anywhere.
bool notes_follow(const BeatGrid& grid, const Performance& performance);

/// Whether a true grid's bars are the music's. Sequencers start out in 4/4, and players who use the click often leave
/// it so; any other signature was chosen.
bool bars_are_meant(const BeatGrid& grid, const Performance& performance, const Models& models);

/// Likewise for a file's key signatures, where C major is the default.
bool keys_fit(const std::vector<KeyChange>& keys, const Performance& performance);

/// The beats of a grid from the first note's to the last note's.
BeatGrid beats_under_notes(const BeatGrid& grid, const Performance& performance);

}  // namespace earscore
