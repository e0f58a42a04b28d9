#pragma once

// Reads what a MusicXML file says beside pitches and lengths.

#include <pugixml.hpp>

#include "model/unfolded_score.h"

namespace earscore {

/// Its staff, voice, articulation and lyric.
void read_note_signs(pugi::xml_node element, ScoreNote& note);

/// Of a <direction>, <harmony> or <sound>, without their onsets and parts. `fifths` lead from written to sounding
/// pitch.
std::vector<ScoreSign> signs_in(pugi::xml_node element, int fifths);

}  // namespace earscore
