#pragma once

// Frame-level multi-pitch files, which earscore writes and `evaluate` reads.

#include <string_view>
#include <vector>

#include "earscore/performance.h"
#include "numeric/table.h"
#include "tables/text_table.h"

namespace earscore {

bool is_npy(std::string_view start);

/// Rows of 88 probabilities, `roll_step` apart. Throws `Error` for any other array.
Table read_npy(std::string_view bytes);

struct PitchFrame {
    Seconds time = 0;
    std::vector<double> pitches;  ///< rising MIDI numbers from 0 to 127, also between the semitones
};

/// As a MIDI number.
double pitch_of_frequency(double hertz);

/// Whether nearly all rows follow each other as closely as frames do; beats and notes never do.
bool is_mirex(TextRows rows);

/// MIREX's multi-pitch text. Frequencies beyond MIDI's range, such as 0 for silence, are left out. Throws `Error`.
std::vector<PitchFrame> read_mirex(TextRows rows);

}  // namespace earscore
