#pragma once

// Makes the hearing network's examples: short recordings with exact labels, each one new.

#include <cstdint>
#include <vector>

#include "earscore/performance.h"
#include "numeric/table.h"
#include "synthesis/acoustics.h"
#include "synthesis/sampler.h"

namespace earscore {

struct HearingExample {
    Table features;  ///< as in `Spectrogram`
    Table targets;   ///< as in hearing/activations.h; what is not known is NaN
};

struct LabelledRecording {
    Sound audio;
    Performance performance;     ///< a velocity of 0 is not known
    bool knows_releases = true;  ///< if not, its offsets are where the sound ends, and its pedal is unknown
    double loudness = rms(audio);
};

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
    Sound string_resonance;  ///< the response of a piano with its dampers raised
    std::vector<LabelledRecording> recordings;

    HearingExample synthetic_example(std::uint64_t seed, int frames) const;
    /// From `recordings`, moved in pitch and coloured.
    HearingExample recorded_example(std::uint64_t seed, int frames) const;
};

}  // namespace earscore
