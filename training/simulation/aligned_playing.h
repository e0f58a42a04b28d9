#pragma once

// Labels real performances by aligning them to scores, as MusicNet did for recordings.

#include <optional>
#include <string_view>

#include "simulation/labelled_piece.h"

namespace earscore {

/// A sequenced MIDI file as a score: its notes have positions, but no roles, since their values are not to be trusted.
/// None unless the notes lie on the file's beats, and its bar lines have the most weight.
std::optional<LabelledPiece> score_from_midi(std::string_view file);

/// The stretches of the performance that follow the score closely, each with the score's beats and labels.
std::vector<LabelledPiece> label_by_alignment(const Performance& performance, const LabelledPiece& score);

}  // namespace earscore
