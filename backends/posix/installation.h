#pragma once

#include <filesystem>

namespace earscore {

/// The folder of earscore's own libraries, wherever they have been installed or moved to.
std::filesystem::path library_folder();

/// The folder of the models and the music font.
std::filesystem::path data_folder();

}  // namespace earscore
