#pragma once

// Random edits, and the promise that each must keep. The benchmarks run them on real performances too.

#include <string>
#include <vector>

#include "earscore/transcribe.h"
#include "numeric/random.h"

namespace earscore {

struct DrawnEdit {
    std::string json;
    NoteIdList notes;              ///< that it names
    std::optional<BarRange> bars;  ///< or that; neither, if it is of the whole piece
    std::optional<Seconds> time;   ///< of a note that it adds
};

/// Any kind of edit, anywhere. It may be one that has to be refused.
DrawnEdit draw_edit(const Transcription& piece, Random& random);

/// Each bar more than two from the edit that is written differently, and each earlier correction that is gone, in
/// words. It is a fault too if writing only the changed bars again, as the page does, gives another score.
std::vector<std::string> broken_promises(const Transcription& before, const DrawnEdit& edit,
                                         const Transcription& after);

}  // namespace earscore
