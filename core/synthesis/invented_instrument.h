#pragma once

#include <cstdint>

#include "synthesis/sampler.h"

namespace earscore {

/// An instrument that no one has recorded, built from partials: a piano with its own inharmonicity and soundboard,
/// a plucked string, or a voice, wind or bowed string with its own formants.
Instrument invent_instrument(Instrument::Kind kind, std::uint64_t seed);

}  // namespace earscore
