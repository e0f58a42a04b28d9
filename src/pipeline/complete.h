#pragma once

#include <optional>

#include "earscore/transcribe.h"

namespace earscore {

/// `complete`, given the beats of a MIDI file that its notes lie on. They are kept if their bars fit the music.
Transcription complete(Transcription transcription, const std::optional<BeatGrid>& claimed, const Models& models,
                       const Hints& hints);

}  // namespace earscore
