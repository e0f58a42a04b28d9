#pragma once

#include <filesystem>
#include <openvino/runtime/compiled_model.hpp>

namespace earscore {

/// Compiles an ONNX file for this processor. That takes as long as most MIDI files do, so the last network of each
/// name is kept in the user's cache folder. Throws `ov::Exception` if the file is no network.
ov::CompiledModel compile(const std::filesystem::path& file, const ov::AnyMap& settings);

}  // namespace earscore
