#pragma once

#include <string_view>

#include "evaluation/annotation.h"

namespace earscore {

/// A table of notes with a header, a MIREX list of notes or of frames, or else a table of beats. Throws `Error`.
Annotation parse_table_annotation(std::string_view text);

}  // namespace earscore
