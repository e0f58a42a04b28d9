#pragma once

#include <string_view>

#include "earscore/notation_options.h"
#include "earscore/transcription.h"

namespace earscore {

/// Of a lead sheet's part, if the tune was played on a keyboard. It is not printed.
inline constexpr std::string_view tune_name = "Melody";

/// Whether the options ask for other notes than those that were played.
inline bool rewrites_notes(const NotationOptions& options) {
    return options.arrangement != Arrangement::as_played || options.transpose != 0 || options.transpose_to ||
           options.transpose_fifths;
}

/// A complete transcription, arranged and transposed, as one of its own on the same beats; its markings may be
/// undecided. Notes keep their ids, and those that are added are played as they are written. Throws `Error` if the tune
/// is needed, and has not been found.
Transcription arrange(const Transcription& transcription, const NotationOptions& options);

/// Whether two notes are ever struck together, so that there is a harmony to tell.
bool has_harmony(const Transcription& transcription);

}  // namespace earscore
