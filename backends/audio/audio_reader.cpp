#include "audio/audio_reader.h"

#include <fstream>

#include "audio/cut_files.h"
#include "posix/module.h"

namespace earscore {

std::vector<std::string> AudioReport::remarks() const {
    std::vector<std::string> lines;
    if (damaged) lines.emplace_back(damage_remark);
    if (has_estimated_times) lines.emplace_back("its bit rate varies, so the times after the damage are estimates");
    if (clipped) lines.emplace_back("the sound is clipped, which adds false notes; record at a lower level");
    return lines;
}

AudioReport read_audio(const std::filesystem::path& path, int rate, const AudioSink& sink,
                       const AudioOptions& options) {
    AudioReport report;
    if (std::error_code error; path != "-" && std::filesystem::is_regular_file(path, error)) {
        std::ifstream file(path, std::ios::binary);
        report.damaged = misstates_its_end(file);
    }
    module_function<decltype(earscore_decode_audio)>("audio", "earscore_decode_audio")(path, rate, sink, options,
                                                                                       report);
    return report;
}

std::vector<float> read_audio(const std::filesystem::path& path, int rate) {
    std::vector<float> audio;
    read_audio(path, rate,
               [&](std::span<const float> block, double) { audio.insert(audio.end(), block.begin(), block.end()); });
    return audio;
}

}  // namespace earscore
