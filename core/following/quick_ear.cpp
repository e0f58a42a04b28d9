#include "following/quick_ear.h"

#include "inference/network.h"
#include "numeric/indices.h"
#include "numeric/wild_samples.h"

namespace earscore {
namespace {

// In frames, chosen on ASAP's validation split. The work goes with the window over the hop.
constexpr int frames_before = 8;
constexpr int hop = 4;
constexpr int frames_after = 1;
constexpr int window_frames = frames_before + hop + frames_after;
static_assert(hop % frame_grid == 0);

}  // namespace

QuickEar::QuickEar(Models models, Report report)
    : models_(std::move(models)),
      report_(std::move(report)),
      decoder_({}, [this](const Note& note) { struck_.push_back(note); }) {
    models_.hearing().load();
    window_.features.append(Table(frames_before, window_.features.width()).values());
    window_.levels.resize(frames_before);
    window_.music_levels.resize(frames_before);
}

void QuickEar::hear_window() {
    const Table activations = models_.hearing().run(window_.features);
    for (int frame = frames_before; frame < frames_before + hop; ++frame)
        decoder_.push(activations[frame], window_.levels[frame], window_.music_levels[frame]);
    window_.features.drop_first(hop);
    window_.levels.erase(window_.levels.begin(), window_.levels.begin() + hop);
    window_.music_levels.erase(window_.music_levels.begin(), window_.music_levels.begin() + hop);
    sort_notes(struck_);
    report_(struck_, samples_heard_ / hearing_rate);
    struck_.clear();
}

void QuickEar::push(std::span<const float> samples) {
    for (const float sample : samples) {
        pending_.push_back(silence_if_wild(sample));
        if (count(pending_) < samples_per_frame) continue;
        bank_.push(pending_, window_);
        samples_heard_ += samples_per_frame;
        pending_.clear();
        if (window_.features.rows() == window_frames) hear_window();
    }
}

}  // namespace earscore
