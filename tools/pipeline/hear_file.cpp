#include "pipeline/hear_file.h"

#include <cmath>

#include "hearing/one_line.h"
#include "model/delay.h"
#include "model/instruments.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr Seconds margin = 10;  // heard on either side of an excerpt, for the level and the last notes' ends
constexpr float loudest_band = 1.4F;

void keep(const HeardFrame& frame, Frames& frames) {
    frames.sounding.insert(frames.sounding.end(), frame.sounding.begin(), frame.sounding.end());
    for (const float band : frame.spectrum)
        frames.spectrum.push_back(static_cast<unsigned char>(255 * std::min(1.0F, band / loudest_band)));
}

void fit_to_instrument(Performance& performance, const InstrumentStyle& style, bool one_line) {
    if (style.has_pedal() && !one_line) return;
    performance.notes = sustained_notes(performance);  // what was taken for a pedal is the room
    performance.pedal.clear();
    if (one_line || !style.plays_chords) keep_one_line(performance.notes);
}

}  // namespace

Seconds start_of_hearing(const TranscribeOptions& options) { return std::floor(std::max(0.0, options.from - margin)); }

AudioReport read_span(const std::filesystem::path& path, const TranscribeOptions& options, const AudioSink& take) {
    double position = 0;
    const auto cut = [&](std::span<const float> samples, double share) {
        const auto index = [&](Seconds time) {
            return static_cast<std::size_t>(std::clamp<double>(time * hearing_rate - position, 0, count(samples)));
        };
        take(samples.first(index(options.to + margin)).subspan(index(start_of_hearing(options))), share);
        position += count(samples);
    };
    return read_audio(path, hearing_rate, cut, {.until = options.to + margin});
}

Transcription hear_file(const std::filesystem::path& path, const Models& models, const TranscribeOptions& options,
                        const std::function<void(std::span<const float>)>& overhear) {
    const Seconds start = start_of_hearing(options);
    const InstrumentStyle style = style_of(options.hints.instrument.value_or(0));
    HearingOptions hearing = options.hearing;
    hearing.lowest_pitch = std::max(hearing.lowest_pitch, style.lowest);
    hearing.highest_pitch = std::min(hearing.highest_pitch, style.highest);

    Transcription transcription;
    PitchFollower follower;
    HearingObserver observer = options.observer;
    if (options.keep_frames || options.pitch_bends) {
        observer.frame = [&](const HeardFrame& frame) {
            if (options.observer.frame) options.observer.frame(frame);
            if (options.pitch_bends) follower.follow(frame);
            if (!options.keep_frames || start + frame.time < options.from || start + frame.time >= options.to) return;
            if (transcription.frames.sounding.empty()) transcription.frames.start = start + frame.time;
            keep(frame, transcription.frames);
        };
    }
    Listener listener(models, hearing, observer);
    const AudioReport report = read_span(path, options, [&](std::span<const float> samples, double share) {
        if (options.pitch_bends) follower.push(samples);
        if (overhear) overhear(samples);
        listener.push(samples);
        if (options.progress) options.progress(share);
    });
    if (options.remark) std::ranges::for_each(report.remarks(), options.remark);

    transcription.performance = listener.finish();
    transcription.tuning = listener.tuning();
    fit_to_instrument(transcription.performance, style, options.pitch_bends);
    if (options.pitch_bends) transcription.bends = follower.bends(transcription.performance.notes);
    delay(transcription.performance, start);
    for (Bend& bend : transcription.bends) bend.time += start;
    return transcription;
}

}  // namespace earscore
