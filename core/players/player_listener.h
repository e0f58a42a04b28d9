#pragma once

// Runs the players network over sound: all of it, or a few excerpts.

#include <deque>
#include <functional>
#include <future>
#include <span>
#include <vector>

#include "hearing/filter_bank.h"
#include "inference/network.h"

namespace earscore {

/// Told each row of player_heads.h, in order of time.
using PlayerRows = std::function<void(std::span<const float> row)>;

/// The frames that one run of the network is for, and those after them that it also sees.
struct PlayerChunks {
    int frames = 1200;
    int trail = 120;
};

/// Hears audio block by block. The rows do not depend on the size of the blocks or on the number of threads.
class PlayerListener {
public:
    /// No `threads` is one for each core.
    PlayerListener(const Network& network, int threads, PlayerRows take, PlayerChunks chunks = {});

    void push(std::span<const float> samples);
    /// Call it once, after the last block.
    void finish();

private:
    struct Chunk {
        int lead = 0;
        int frames = 0;
        std::future<Table> rows;
    };

    void start_chunk(int frames, int trail);
    void hand_over_oldest();

    const Network& network_;
    int threads_;
    PlayerRows take_;
    PlayerChunks chunks_;
    FilterBank bank_;
    Spectrogram waiting_;
    int lead_ = 0;  // the first frames of `waiting_`, which are only context
    std::deque<Chunk> running_;
};

/// Keeps a few seconds from the beginning of a recording and from two places further on, however long it is.
class Excerpts {
public:
    void push(std::span<const float> samples);
    /// The network's rows for those, one excerpt after another.
    Table heard_by(const Network& network) const;

private:
    std::vector<std::vector<float>> kept_;
    std::size_t position_ = 0;
    std::size_t stride_ = 1;  // every so many excerpts, one is kept
};

}  // namespace earscore
