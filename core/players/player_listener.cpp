#include "players/player_listener.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "numeric/indices.h"
#include "numeric/wild_samples.h"
#include "players/player_heads.h"

namespace earscore {
namespace {

constexpr int context_before = 120;  // frames; the beat's branch sees further, but gains little by it
constexpr int most_side_by_side = 4;
constexpr std::size_t excerpt_samples = std::size_t{180} * samples_per_frame;
constexpr std::size_t most_excerpts = 12;

std::vector<float> without_wild_samples(std::span<const float> samples) {
    std::vector<float> sound(samples.begin(), samples.end());
    std::ranges::transform(sound, sound.begin(), silence_if_wild);
    return sound;
}

}  // namespace

PlayerListener::PlayerListener(const Network& network, int threads, PlayerRows take, PlayerChunks chunks)
    : network_(network),
      threads_(std::min(most_side_by_side, threads > 0 ? threads : network.cores())),
      take_(std::move(take)),
      chunks_(chunks) {}

void PlayerListener::start_chunk(int frames, int trail) {
    if (count(running_) >= threads_) hand_over_oldest();
    Table features(0, waiting_.features.width());
    features.append(waiting_.features.slice(0, lead_ + frames + trail));
    running_.push_back({lead_, frames,
                        std::async(threads_ > 1 ? std::launch::async : std::launch::deferred,
                                   [&network = network_, own = std::move(features)] { return network.run(own); })});
    const int spent = std::max(0, lead_ + frames - context_before);
    waiting_.features.drop_first(spent);
    waiting_.levels.clear();
    waiting_.music_levels.clear();
    lead_ += frames - spent;
}

void PlayerListener::hand_over_oldest() {
    Chunk& chunk = running_.front();
    const Table rows = chunk.rows.get();
    for (int frame = chunk.lead; frame < chunk.lead + chunk.frames; ++frame) take_(rows[frame]);
    running_.pop_front();
}

void PlayerListener::push(std::span<const float> samples) {
    bank_.push(without_wild_samples(samples), waiting_);
    while (waiting_.features.rows() - lead_ >= chunks_.frames + chunks_.trail)
        start_chunk(chunks_.frames, chunks_.trail);
}

void PlayerListener::finish() {
    bank_.finish(waiting_);
    if (const int rest = waiting_.features.rows() - lead_; rest > 0) start_chunk(rest, 0);
    while (!running_.empty()) hand_over_oldest();
}

void Excerpts::push(std::span<const float> samples) {
    while (!samples.empty()) {
        const std::size_t within = position_ % excerpt_samples;
        const auto block = samples.first(std::min(samples.size(), excerpt_samples - within));
        if (position_ == most_excerpts * stride_ * excerpt_samples) {
            for (std::size_t index = 1; index < most_excerpts / 2; ++index) kept_[index] = std::move(kept_[2 * index]);
            kept_.resize(most_excerpts / 2);
            stride_ *= 2;
        }
        if (position_ / excerpt_samples % stride_ == 0) {
            if (within == 0) kept_.emplace_back();
            kept_.back().insert(kept_.back().end(), block.begin(), block.end());
        }
        position_ += block.size();
        samples = samples.subspan(block.size());
    }
}

Table Excerpts::heard_by(const Network& network) const {
    if (kept_.empty()) return {};
    Table rows(0, player_heads::width);
    // One at a time, which takes a third of the memory.
    for (const int index : std::set{0, count(kept_) / 3, 2 * count(kept_) / 3}) {
        std::vector<float> sound = without_wild_samples(kept_[index]);
        sound.resize(excerpt_samples);
        Spectrogram spectrogram;
        FilterBank().push(sound, spectrogram);
        rows.append(network.run(spectrogram.features).values());
    }
    return rows;
}

}  // namespace earscore
