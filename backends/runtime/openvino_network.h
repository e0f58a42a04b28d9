#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "inference/network.h"

namespace earscore {

/// An ONNX file, run by OpenVINO.
class OpenVinoNetwork final : public Network {
public:
    enum class Precision {
        exact,
        fastest,  ///< bfloat16 where the processor has it
    };

    OpenVinoNetwork(std::filesystem::path file, Precision precision, int output_width);
    ~OpenVinoNetwork() override;

    Table run(const Table& features, int sequences) const override;
    int cores() const override;
    const std::filesystem::path& file() const override { return file_; }
    void load() const override;
    void unload(std::size_t kept) const override;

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
