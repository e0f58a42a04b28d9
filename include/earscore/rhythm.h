#pragma once

// From played notes to written ones: the five parts of PM2S (Liu et al. 2022), each to be called on its own.
// The performance must hold a note. `complete` in transcribe.h does all of them with less work than five calls.

#include <vector>

#include "earscore/hints.h"
#include "earscore/models.h"
#include "earscore/transcription.h"

namespace earscore {

/// Finds the beats, the bar lines and so the tempo. A single chord gets one bar at the hinted or a default tempo.
BeatGrid track_beats(const Performance& performance, const Models& models, const Hints& hints = {});

/// Finds the time signatures and bar lines for beats at known times (at least two, rising).
BeatGrid find_time_signatures(const Performance& performance, const std::vector<Seconds>& beats, const Models& models);

/// One for each note. Without a grid, the network does without beats.
std::vector<Hand> assign_hands(const Performance& performance, const Models& models, const BeatGrid& grid = {});

/// With a grid, keys change only at bar lines.
std::vector<KeyChange> find_keys(const Performance& performance, const Models& models, const BeatGrid& grid = {});

/// The written onset and value of each note.
std::vector<NoteRhythm> quantise(const Performance& performance, const BeatGrid& grid, const std::vector<Hand>& hands,
                                 const Models& models, const Hints& hints = {});

}  // namespace earscore
