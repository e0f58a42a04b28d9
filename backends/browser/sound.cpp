// The browser decodes a recording before it is sent: web/site/sound.js writes what is read here.

#include <array>
#include <fstream>

#include "audio/audio_reader.h"
#include "audio/channel_sum.h"
#include "earscore/error.h"
#include "numeric/wild_samples.h"

namespace earscore {
namespace {

/// After it come all the first channel's samples as floats, then the second's.
struct Header {
    std::array<char, 4> mark;
    std::int32_t rate, channels, length;
};

constexpr std::streamoff block_length = 1024;

}  // namespace

void earscore_decode_audio(const std::filesystem::path& path, int rate, const AudioSink& sink,
                           const AudioOptions& options, AudioReport& /*report*/) {
    std::ifstream file(path, std::ios::binary);
    Header header{};
    file.read(reinterpret_cast<char*>(&header), sizeof header);
    if (header.mark != std::array{'e', 'a', 'r', 's'} || header.rate != rate)
        throw Error("is neither MIDI, MusicXML or a transcription, nor sound that this browser can decode");
    const auto end = static_cast<std::streamoff>(std::min<double>(header.length, options.until * rate));
    ChannelSum sum;
    std::vector<float> samples;
    for (std::streamoff at = 0; at < end; at += block_length) {
        samples.resize(std::min(block_length, end - at));
        for (int channel = 0; channel < header.channels; ++channel) {
            file.seekg(static_cast<std::streamoff>(sizeof header +
                                                   (std::streamoff{channel} * header.length + at) * sizeof(float)));
            if (!file.read(reinterpret_cast<char*>(samples.data()),
                           static_cast<std::streamsize>(samples.size() * sizeof(float))))
                throw Error("its sound is cut off");
            std::ranges::transform(samples, samples.begin(), silence_if_wild);
            sum.add(channel, samples, rate);
        }
        sink(sum.finish(), static_cast<double>(at) / static_cast<double>(end));
    }
}

}  // namespace earscore
