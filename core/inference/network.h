#pragma once

#include <filesystem>

#include "numeric/table.h"

namespace earscore {

/// A trained network, from rows of features to as many rows of outputs. A back end runs it on the calling thread.
/// Several threads may run it at once.
class Network {
public:
    virtual ~Network() = default;

    /// `features` holds `sequences` sequences of one length, one after another, and so does the result.
    virtual Table run(const Table& features, int sequences = 1) const = 0;

    /// How many runs can go side by side without waiting for each other.
    virtual int cores() const = 0;

    /// Where its weights come from.
    virtual const std::filesystem::path& file() const = 0;

    /// Reads the weights, unless that is done.
    virtual void load() const = 0;
};

}  // namespace earscore
