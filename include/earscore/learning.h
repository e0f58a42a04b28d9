#pragma once

// Teaching the hearing network from your own recordings: label them by aligning their scores, then fine-tune.
// docs/learning.md describes the folders. Both steps keep what they have finished, and resume when called again.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "earscore/evaluation.h"
#include "earscore/transcribe.h"

namespace earscore {

/// What became of one recording.
struct DatasetEntry {
    std::string name;
    std::string labels;  ///< "aligned", "exact" for MIDI that already has the recording's times, or "none"
    Seconds length = 0;
    Seconds kept = 0;
    int notes = 0;
    std::string failure;  ///< why it has no labels
};

struct DatasetOptions {
    double least_confidence = 0.6;  ///< passages below it are left out
    bool force = false;             ///< label again what is labelled already
    int threads = 0;                ///< 0 is one for each core
    std::function<void(const DatasetEntry&)> finished;
};

/// Labels each recording under `source` that has a score, into `set`. One that fails stops no other.
std::vector<DatasetEntry> make_dataset(const std::filesystem::path& source, const std::filesystem::path& set,
                                       const Models& models, const DatasetOptions& options = {});

struct TrainOptions {
    double minutes = 20;               ///< of training, in each round
    int rounds = 1;                    ///< each after the first aligns the scores again, with the model so far
    std::filesystem::path start_from;  ///< a folder of models; empty for the installed ones
    DatasetOptions dataset;
    std::function<void(const std::string& line)> tell;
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
