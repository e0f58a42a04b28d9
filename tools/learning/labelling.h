#pragma once

#include "earscore/learning.h"
#include "learning/pairs.h"

namespace earscore {

/// How one kind of playing is labelled, and how it lies in a set.
struct Labelling {
    using Path = std::filesystem::path;

    /// The files that an entry may have. The first marks it as done, the last holds the playing, and all but that are
    /// labels, which the user may correct.
    std::vector<Path> (*paths)(const Path& set, const std::string& name);
    std::vector<std::string> (*names)(const Path& set);
    /// The file that marks it as done comes last. Throws `Error`, naming the file at fault.
    std::vector<OutputFile> (*label)(const Pair& pair, const Path& set, const Models& models,
                                     const DatasetOptions& options);
    /// From the files alone, so that a rerun reports the same.
    DatasetEntry (*entry)(const Path& set, const std::string& name);
    /// For an entry that has no record: whether it is of this playing.
    bool (*fits)(const Pair& pair, const Path& set, const Models& models, int threads);
};

extern const Labelling of_recordings;
extern const Labelling of_performances;

inline Error nothing_is_sure(const Pair& pair) {
    return Error{pair.played.string() + ": no passage is aligned surely enough"};
}

}  // namespace earscore
