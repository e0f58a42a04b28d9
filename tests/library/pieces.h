#pragma once

// Music for the tests.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "earscore/transcribe.h"
#include "numeric/random.h"

namespace earscore {

inline void PrintTo(const Fraction& value,
                    std::ostream* out) {  // NOLINT(readability-identifier-naming): GoogleTest's name
    *out << value.numerator() << "/" << value.denominator();
}

inline const std::string example_midi = EARSCORE_EXAMPLES "/minuet-rendered-midi.mid";
inline const std::string example_audio = EARSCORE_EXAMPLES "/minuet-rendered-audio.opus";

const Models& models();

/// The example, as played: 16 bars of 3/4 in G major, about 115 quarters a minute.
Performance minuet();

struct Written {
    Fraction onset;  ///< beats
    Fraction value;
    int pitch = 72;
    Hand hand = Hand::right;
};

/// A complete transcription of these notes, given in order, played exactly at two beats a second from 1 s on.
Transcription written(const std::vector<Written>& notes, TimeSignature signature = {}, Key key = {});

/// Notes at random, with clusters, pauses, repeats, and pitches beyond the piano's.
Performance random_performance(Random& random);

}  // namespace earscore
