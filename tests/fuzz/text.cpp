#include <sstream>

#include "audio/cut_files.h"
#include "earscore/formats.h"
#include "evaluation/table_annotation.h"
#include "frames/pitch_frames.h"
#include "fuzz.h"
#include "learning/musicnet.h"

/// Tables and arrays, hints, and the ends of recordings.
void fuzz(std::string_view bytes) {
    using namespace earscore;
    const auto try_each = [&](auto... parse) { (tolerating_refusal([&] { parse(bytes); }), ...); };
    try_each(parse_taps, parse_table_annotation, read_npy, from_musicnet);
    std::istringstream file{std::string(bytes)};
    misstates_its_end(file);
    if (bytes.size() < 16) {
        try_each(parse_time_signature, parse_tempo, parse_key, parse_note_value, parse_beats, parse_tuplets, parse_time,
                 parse_pitch, parse_instrument);
    }
}
