#pragma once

// Teaching the hearing network from your own recordings: label them by aligning their scores, then fine-tune.
// A data set also takes MIDI performances, and gives each note its place in the score, and the beats.
// docs/learning.md describes the folders. Both steps keep what they have finished, and resume when called again.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "earscore/evaluation.h"
#include "earscore/transcribe.h"

namespace earscore {

/// What became of one recording or MIDI performance.
struct DatasetEntry {
    std::string name;
    /// For a recording "aligned", or "exact" if its MIDI already has its times; "performance" for MIDI; or "none".
    std::string labels;
    Seconds length = 0;
    Seconds kept = 0;
    int notes = 0;
    std::string failure;  ///< why it has no labels
};

struct DatasetOptions {
    double least_confidence = 0.6;                      ///< passages below it are left out
    bool force = false;                                 ///< label again what is labelled already
    int threads = 0;                                    ///< 0 is one for each core
    std::function<void(const DatasetEntry&)> finished;  ///< called for one at a time, on any thread
    /// Told of labels that are taken out of the set, and where they have gone.
    std::function<void(const std::string& remark)> remark;
    bool with_performances = true;  ///< or only the recordings are labelled
};

/// Labels each recording and MIDI performance under `source` that has a score, into `set`. One that fails stops no
/// other. Labels that are out of date are made again, and those of files that are gone leave the set; any that may
/// hold corrections are moved to its folder `retired`, never deleted.
std::vector<DatasetEntry> make_dataset(const std::filesystem::path& source, const std::filesystem::path& set,
                                       const Models& models, const DatasetOptions& options = {});

struct TrainOptions {
    double minutes = 20;               ///< of training, in each round
    int rounds = 1;                    ///< each after the first aligns the scores again, with the model so far
    std::filesystem::path start_from;  ///< a folder of models; empty for the installed ones
    DatasetOptions dataset;
    std::function<void(const std::string& line)> tell;
    std::uint64_t seed = 0;  ///< decides the examples and their order
};

/// Figures on the pieces that were set aside, against their own labels.
struct TrainReport {
    std::vector<std::string> set_aside;
    std::vector<Figure> before;
    std::vector<Figure> after;
};

/// `data` is a data set, or a folder that one can be made from. `out` then serves as a folder of `Models`.
/// It runs Python with PyTorch, and throws `Error` with the command that installs them if they are missing.
TrainReport train_hearing(const std::filesystem::path& data, const std::filesystem::path& out,
                          const TrainOptions& options = {});

}  // namespace earscore
