#pragma once

#include "earscore/transcription.h"
#include "json/json_layout.h"

namespace earscore {

/// `to_json` for the page, whose text nobody edits by hand: it has no `as_saved`.
std::string to_bare_json(const Transcription& transcription);

// The items of the JSON's lists, without their locks.
Json json_of(const Part& part);
Json json_of(const KeyChange& change);
Json json_of(const ChordChange& chord);
Json json_of(const TempoMark& mark);
Json json_of(const DynamicMark& mark);
Json json_of(const ClefChange& change);

}  // namespace earscore
