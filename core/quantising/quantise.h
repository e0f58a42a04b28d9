#pragma once

#include <optional>

#include "inference/note_reading.h"

namespace earscore {

struct QuantisingTerms {
    std::optional<Fraction> pickup;      ///< as in `Hints`
    std::optional<Fraction> latest_end;  ///< of a value that is decided
    bool sounds_swung = false;           ///< so that a hint against swing has something to overrule
};

/// Decides the roles, onsets and values that the written notes leave undecided, round those that they do not, and under
/// the standing hints. Each note has its hand.
void decide_rhythms(Transcription& transcription, const NoteReading& reading, const QuantisingTerms& terms = {});

}  // namespace earscore
