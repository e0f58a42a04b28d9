#include "formats/audio_reader.h"

#include <fstream>

#include "formats/cut_files.h"
#include "platform/module.h"

namespace earscore {

AudioReport read_audio(const std::filesystem::path& path, int rate, const AudioSink& sink, int raw_rate) {
    AudioReport report;
    if (std::error_code error; path != "-" && std::filesystem::is_regular_file(path, error)) {
        std::ifstream file(path, std::ios::binary);
        report.damaged = misstates_its_end(file);
    }
    module_function<decltype(earscore_decode_audio)>("audio", "earscore_decode_audio")(path, rate, sink, raw_rate,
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
