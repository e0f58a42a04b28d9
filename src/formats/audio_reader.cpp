#include "formats/audio_reader.h"

#include "formats/cut_files.h"
#include "platform/module.h"

namespace earscore {

AudioReport read_audio(const std::filesystem::path& path, int rate, const AudioSink& sink, int raw_rate) {
    AudioReport report{.damaged = path != "-" && ends_early(path)};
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
