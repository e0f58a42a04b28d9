#include "formats/audio_reader.h"

#include "platform/module.h"

namespace earscore {

AudioReport read_audio(const std::filesystem::path& path, int rate, const AudioSink& sink) {
    AudioReport report;
    module_function<decltype(earscore_decode_audio)>("audio", "earscore_decode_audio")(path, rate, sink, report);
    return report;
}

}  // namespace earscore
