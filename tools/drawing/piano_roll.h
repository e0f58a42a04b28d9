#pragma once

#include <functional>

#include "drawing/picture.h"
#include "earscore/transcription.h"

namespace earscore {

struct RollNote {
    Note note;
    Colour colour;
    std::string label;  ///< written above it
    bool marked = false;
};

struct RollLayout {
    Seconds row_length = 20;  ///< longer if the piece would need too many rows
    double key_height = 4;
    std::string heading;
    const Transcription* behind = nullptr;  ///< its bar lines and spectrogram are drawn under the notes
};

/// Adds as many rows to the picture as the notes need.
void draw_piano_roll(Picture& picture, const std::vector<RollNote>& notes, const RollLayout& layout);

/// Blue for the right hand, orange for the left.
Colour colour_of(Hand hand);

}  // namespace earscore
