#pragma once

#include <memory>
#include <mutex>

#include "inference/network.h"

namespace earscore {

namespace runtime {
class Program;
}

/// An ONNX file, run by earscore's own kernels.
class OnnxNetwork final : public Network {
public:
    enum class Precision {
        fine,
        fastest,  ///< its wide hidden layers are in 8 bits, where the processor is faster so
    };

    OnnxNetwork(std::filesystem::path file, Precision precision, int output_width);

    Table run(const Table& features, int sequences) const override;
    int cores() const override;
    const std::filesystem::path& file() const override { return file_; }
    void load() const override;

private:
    std::filesystem::path file_;
    Precision precision_;
    int output_width_;
    mutable std::mutex loading_;
    mutable std::shared_ptr<const runtime::Program> program_;
};

}  // namespace earscore
