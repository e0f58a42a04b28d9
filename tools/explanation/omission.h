#pragma once

#include "explanation/probe.h"

namespace earscore {

/// What leaving one note out does to the notes round it: how much their log-odds fall, on the mean.
struct Omission {
    std::vector<float> falls;  ///< for each class of each aspect
    double for_hands = 0;      ///< for the hand that each of those notes has
};

/// For each of the `omitted` notes.
std::vector<Omission> omit_each(const Transcription& piece, Window omitted, const Probe& probe, int threads,
                                const Progress& progress = {});

/// Its column in a row of log-odds; -1 for a signature that the networks do not know.
int column_of(Key key);
int column_of(TimeSignature signature);

}  // namespace earscore
