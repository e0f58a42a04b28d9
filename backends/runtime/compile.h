#pragma once

#include <filesystem>
#include <openvino/runtime/compiled_model.hpp>

namespace earscore {

/// Compiles an ONNX file for this processor. That takes as long as most MIDI files do, so the last network of each
/// name is kept in the user's cache folder. Throws `Error` if the file is no network, and `ov::Exception` if the
/// runtime fails.
ov::CompiledModel compile(const std::filesystem::path& file, const ov::AnyMap& settings);

/// OpenVINO's message on one line, without the places in its own source.
std::string cause_of(const ov::Exception& fault);

}  // namespace earscore
