#include <algorithm>
#include <bitset>
#include <cmath>

#include "earscore/evaluation.h"

namespace earscore {
namespace {

constexpr Seconds frame_length = 0.01;

using Roll = std::vector<std::bitset<128>>;

std::size_t first_frame_from(Seconds time) {
    return static_cast<std::size_t>(std::max(0.0, std::ceil(time / frame_length - 1e-6)));
}

Roll roll_of(std::span<const Note> notes) {
    Roll roll;
    for (const Note& note : notes) {
        const std::size_t end = first_frame_from(note.offset);
        roll.resize(std::max(roll.size(), end));
        for (std::size_t frame = first_frame_from(note.onset); frame < end; ++frame) roll[frame].set(note.pitch);
    }
    return roll;
}

}  // namespace

FrameScores score_frames(std::span<const Note> reference, std::span<const Note> estimate) {
    Roll truth = roll_of(reference);
    Roll roll = roll_of(estimate);
    truth.resize(std::max(truth.size(), roll.size()));
    roll.resize(truth.size());
    std::size_t hits = 0;
    std::size_t references = 0;
    std::size_t estimates = 0;
    std::size_t larger = 0;
    for (std::size_t frame = 0; frame < truth.size(); ++frame) {
        hits += (truth[frame] & roll[frame]).count();
        references += truth[frame].count();
        estimates += roll[frame].count();
        larger += std::max(truth[frame].count(), roll[frame].count());
    }
    if (references == 0) return {};
    return {Retrieval::of(hits, references, estimates),
            static_cast<double>(hits) / static_cast<double>(references + estimates - hits),
            static_cast<double>(larger - hits) / static_cast<double>(references)};
}

}  // namespace earscore
