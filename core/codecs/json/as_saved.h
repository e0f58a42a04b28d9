#pragma once

// A transcription's JSON ends with a terse record of what it held when it was saved. So when it is read again, whatever
// has been changed in the text is known to be the user's, and counts as the same edit made any other way.

#include "earscore/transcription.h"
#include "json/json_layout.h"

namespace earscore {

/// Of a complete transcription.
Json record_as_saved(const Transcription& transcription);

/// Gives each note an id of its own, locks what differs from the record, and reopens what that bears on. A record that
/// is missing, damaged or of another piece says nothing.
void find_hand_edits(const Json& record, Transcription& transcription);

}  // namespace earscore
