#include "hearing/level.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earscore {
namespace {

constexpr float level_release = 0.9994F;  // a frame: a quarter of a decibel a second
constexpr float faintest_level = 1e-6F;
constexpr int lowest_audible_bin = 10;  // 60 Hz: rumble sets no level
constexpr int bins_a_block = 32;        // 200 Hz
constexpr float partial_height = 4;     // over its block's median, which one bin of noise in 65,000 reaches
constexpr float pitched_share = 0.3F;   // of the power
constexpr float noise_margin = 2.5F;    // 8 dB, within which the attacks and the drums of music stay
constexpr float leap = 1.25F;           // 2 dB
constexpr float knock_margin = 4;       // 12 dB
constexpr int frames_of_music = 20;     // 0.4 s

/// The power in the bins that stand out from their neighbours.
float power_of_partials(std::span<const float> magnitudes) {
    float power = 0;
    for (; magnitudes.size() >= bins_a_block; magnitudes = magnitudes.subspan(bins_a_block)) {
        std::array<float, bins_a_block> block{};
        std::ranges::copy(magnitudes.first(bins_a_block), block.begin());
        std::ranges::nth_element(block, block.begin() + bins_a_block / 2);
        const float floor = partial_height * block[bins_a_block / 2];
        for (const float magnitude : block) power += magnitude > floor ? magnitude * magnitude : 0;
    }
    return power;
}

float loudness_of(std::span<const float> magnitudes) {
    const auto audible = magnitudes.subspan(lowest_audible_bin);
    return std::sqrt(std::transform_reduce(audible.begin(), audible.end(), audible.begin(), 0.0F));
}

bool is_pitched(std::span<const float> bins, float loudness) {
    return power_of_partials(bins) > pitched_share * loudness * loudness;
}

}  // namespace

void LevelFollower::push(std::span<const float> magnitudes) {
    const float loudness = loudness_of(magnitudes);
    std::shift_right(recent_.begin(), recent_.end(), 1);
    recent_.front() = loudness;
    follow_pitched_sound(magnitudes);
    forget_a_knock(magnitudes);

    const float present = std::max({music_.pitched, loudness, faintest_level});
    noise_is_fading_ |= level_ > noise_margin * present;
    level_ = noise_is_fading_ ? present : std::max(level_ * level_release, present);
    noise_is_fading_ &= loudness > music_.pitched;
}

void LevelFollower::follow_pitched_sound(std::span<const float> magnitudes) {
    const float loudness = recent_.front();
    const float held = std::ranges::min(recent_);
    float& pitched = music_.pitched;
    const float before = pitched *= level_release;
    // A thump is as narrow as a partial, so below 200 Hz only what is held counts.
    if (loudness > pitched && is_pitched(magnitudes.subspan(bins_a_block), loudness)) pitched = loudness;
    if (held > pitched && is_pitched(magnitudes.subspan(lowest_audible_bin), loudness)) pitched = held;

    if (pitched > leap * before) loud_frames_ = 0;
    if (loudness * knock_margin > pitched && loud_frames_ < frames_of_music) ++loud_frames_;
    music_.lasting = loud_frames_ == frames_of_music ? pitched : music_.lasting * level_release;
}

void LevelFollower::forget_a_knock(std::span<const float> magnitudes) {
    const float peak = recent_[1];
    if (music_.pitched < knock_margin * std::max(music_.lasting, peak)) return;
    const bool is_a_note = peak > recent_[0] && peak >= recent_[2] && peak > leap * recent_[6] &&
                           is_pitched(magnitudes.subspan(lowest_audible_bin), recent_[0]);
    if (!is_a_note) return;
    music_.pitched = std::max(music_.lasting, peak);
    loud_frames_ = 0;
}

}  // namespace earscore
