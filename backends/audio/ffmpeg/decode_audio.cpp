#include <cmath>
#include <numeric>

#include "audio/audio_reader.h"
#include "audio/ffmpeg/sound_file.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

struct TrackSound {
    double amount = 0;  // its amplitude, summed over time
    Seconds plain = 0;  // for so long it is louder than an input that nothing is plugged into

    bool is_plain() const { return plain >= 2; }
};

/// Reads only as far as it takes to find plain sound.
TrackSound sound_on(SoundFile file, int track, int rate) {
    constexpr double plain_amplitude = 0.01;  // 40 dB below full scale
    TrackSound sound;
    const auto measure = [&](std::span<const float> block, double) {
        if (block.empty()) return true;
        const double mean = std::reduce(block.begin(), block.end(), 0.0) / count(block);
        const double power = std::inner_product(block.begin(), block.end(), block.begin(), 0.0) / count(block);
        const double amplitude = std::sqrt(std::max(0.0, power - mean * mean));
        const Seconds length = 1.0 * count(block) / rate;
        sound.amount += amplitude * length;
        if (amplitude > plain_amplitude) sound.plain += length;
        return !sound.is_plain();
    };
    try {
        file.decode(track, rate, measure);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): if no track is better, it is reported when this is heard
    }
    return sound;
}

/// Cameras and screen recorders write a track for each input, used or not. This is the first with plain sound; or if
/// all are faint, the loudest.
int sounding_track(const std::filesystem::path& path, const std::vector<int>& tracks, int rate) {
    std::vector<double> amounts;
    for (const int track : tracks) {
        const TrackSound sound = sound_on({path, 0, false}, track, rate);
        if (sound.is_plain()) return track;
        amounts.push_back(sound.amount);
    }
    return tracks[argmax(amounts)];
}

}  // namespace

void earscore_decode_audio(const std::filesystem::path& path, int rate, const AudioSink& sink,
                           const AudioOptions& options, AudioReport& report) {
    const bool misstates_its_end = report.damaged;
    SoundFile file(path, options.raw_rate, misstates_its_end);
    const std::vector<int> tracks = file.tracks();
    const bool has_a_choice = tracks.size() > 1 && path != "-" && file.can_be_read_again();
    double samples_left = options.until * rate;
    report = file.decode(has_a_choice ? sounding_track(path, tracks, rate) : tracks.front(), rate,
                         [&](std::span<const float> block, double share) {
                             sink(block, share);
                             samples_left -= count(block);
                             return samples_left > 0;
                         });
    report.damaged |= misstates_its_end;
}

}  // namespace earscore
