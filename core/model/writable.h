#pragma once

// What notation can write.

#include <vector>

#include "earscore/transcription.h"

namespace earscore {

/// In beats.
inline constexpr int longest_written_value = 256;

inline bool is_spelling_of(int spelling, int pitch) {
    constexpr int flattest = -15;
    constexpr int sharpest = 19;
    return spelling >= flattest && spelling <= sharpest && pitch_class_of(spelling) == pitch % 12;
}

/// The indices of the notes whose rhythm cannot be written: it is far from where the note was played, has no value, is
/// a grace note's without a principal, or divides a beat of its staff into more than 48 parts together with others.
/// Each played note has its written one. With `to_skip`, notes that leave one of those fields undecided do not count.
std::vector<int> unwritable_notes(const Transcription& transcription, NoteFields to_skip = {});

}  // namespace earscore
