#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "music/table.h"

namespace earscore {

/// An ONNX network from rows of features to as many rows of outputs, run by OpenVINO on the calling thread.
/// Several threads may run it at once.
class Network {
public:
    enum class Precision {
        exact,
        fastest,  ///< bfloat16 where the processor has it
    };

    Network(std::filesystem::path file, Precision precision, int output_width);
    ~Network();

    /// `features` holds `sequences` sequences of one length, one after another, and so does the result.
    Table run(const Table& features, int sequences = 1) const;

    const std::filesystem::path& file() const { return file_; }

    /// Reads and compiles the file, unless that is done.
    void load() const;

    /// Frees all but `kept` of the compiled copies that are not running, with their working memory. A run that finds
    /// none compiles one again.
    void unload(std::size_t kept = 0) const;

private:
    struct Runner;

    std::unique_ptr<Runner> take() const;
    void put_back(std::unique_ptr<Runner> runner) const;

    std::filesystem::path file_;
    Precision precision_;
    int output_width_;
    mutable std::mutex loading_;
    mutable bool is_loaded_ = false;
    mutable std::mutex mutex_;
    mutable std::vector<std::unique_ptr<Runner>> idle_;
};

}  // namespace earscore
