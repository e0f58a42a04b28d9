#include "simulation/fingerprint.h"

#include <bitset>

#include "model/chords.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int run_length = 12;
constexpr std::size_t fewest_pitches = 5;
constexpr int fewest_turns = 2;

void add_runs(std::vector<int> line, std::vector<std::uint64_t>& hashes) {
    line.erase(std::ranges::unique(line).begin(), line.end());
    for (int first = 0; first + run_length <= count(line); ++first) {
        std::bitset<128> pitches;
        std::uint64_t hash = 0;
        int turns = 0;
        for (int i = first; i < first + run_length; ++i) {
            pitches.set(line[i]);
            hash = (hash + line[i] - line[first] + 128) * 0x9e3779b97f4a7c15U;
            hash ^= hash >> 32U;
            if (i > first + 1 && (line[i] > line[i - 1]) != (line[i - 1] > line[i - 2])) ++turns;
        }
        if (pitches.count() >= fewest_pitches && turns >= fewest_turns) hashes.push_back(hash);
    }
}

}  // namespace

std::vector<std::uint64_t> fingerprints(const Performance& performance) {
    constexpr Seconds overlap = 0.1;  // of a legato
    std::vector<int> tops;
    std::vector<int> tune;
    Note held;
    for (const Chord& chord : find_chords(performance.notes)) {
        const Note& top = performance.notes[chord.notes.back()];
        tops.push_back(top.pitch);
        if (top.pitch < held.pitch && top.onset < held.offset - overlap) continue;
        tune.push_back((held = top).pitch);
    }
    std::vector<std::uint64_t> hashes;
    add_runs(tops, hashes);
    add_runs(tune, hashes);
    std::ranges::sort(hashes);
    hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
    return hashes;
}

}  // namespace earscore
