#pragma once

// Beats that the user has tapped.

#include "earscore/hints.h"
#include "earscore/models.h"
#include "earscore/transcription.h"

namespace earscore {

/// Throws `Error` unless there are two or more, at rising times; or none.
void check_taps(const std::vector<Tap>& taps);

/// Locks the beats that were found under these taps, from the first tap to the last.
void lock_taps(std::vector<Beat>& beats, const std::vector<Tap>& taps);

/// Puts the hints' taps in place of the beats of their stretch, and draws its bars again.
void count_by_taps(Transcription& transcription, const Hints& hints, const Models& models);

}  // namespace earscore
