#pragma once

#include <vector>

#include "players/player_evidence.h"

namespace earscore {

/// The chords that are heard in the sound, changing only on a complete transcription's beats and spelt in its keys.
/// `start` is the time of the evidence's first frame, and the notes are named `shift` semitones above their sound.
std::vector<ChordChange> band_chords(const PlayerEvidence& evidence, Seconds start, const Transcription& transcription,
                                     int shift = 0);

}  // namespace earscore
