#pragma once

#include <filesystem>
#include <memory>

namespace earscore {

class Network;

/// The trained networks. Each is loaded when it is first needed, and throws `Error` then if its file is missing or
/// damaged. One `Models` may serve several threads at once.
class Models {
public:
    /// Those installed with the library.
    Models();
    /// `folder` holds any of hearing.onnx, players.onnx, beats.onnx, notes.onnx and melody.onnx; the rest are the
    /// installed ones.
    explicit Models(const std::filesystem::path& folder);

    const Network& hearing() const { return *hearing_; }
    const Network& players() const { return *players_; }
    const Network& beats() const { return *beats_; }
    const Network& notes() const { return *notes_; }
    const Network& melody() const { return *melody_; }

private:
    std::shared_ptr<const Network> hearing_, players_, beats_, notes_, melody_;
};

}  // namespace earscore
