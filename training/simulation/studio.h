#pragma once

// Makes the hearing network's examples: short recordings with exact labels, each one new.

#include <cstdint>
#include <vector>

#include "augmentation/recorded_example.h"
#include "synthesis/sampler.h"

namespace earscore {

struct Studio {
    std::vector<Instrument> pianos;
    std::vector<Instrument> invented_pianos;
    std::vector<Instrument> struck;  ///< guitars, harps, electric pianos, mallets
    std::vector<Instrument> guitars;
    std::vector<Instrument> sustained;  ///< strings, winds, organs, voices
    std::vector<Instrument> drums;
    std::vector<Performance> keyboard_music;
    std::vector<std::vector<Performance>> ensemble_music;  ///< each piece as its single lines
    std::vector<Sound> rooms;
    std::vector<Sound> ambience;
    Sound string_resonance;                     ///< the response of a piano with its dampers raised
    std::vector<LabelledRecording> recordings;  ///< for `recorded_example`

    HearingExample synthetic_example(std::uint64_t seed, int frames) const;
};

/// How an instrument of that kind might be tuned, regulated and played.
Voicing draw_voicing(Instrument::Kind kind, Random& random);

/// Chords that a guitarist can finger, struck down and up across the strings.
Performance strumming(Seconds length, Random& random);

}  // namespace earscore
