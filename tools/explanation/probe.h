#pragma once

// The networks as the analyses see them: from variants of a performance to log-odds for some of its notes.

#include <array>
#include <functional>
#include <string_view>

#include "earscore/explanation.h"
#include "inference/vocabulary.h"
#include "numeric/table.h"

namespace earscore {

inline constexpr auto aspect_names =
    std::to_array<std::string_view>({"hand", "key", "time_signature", "value", "beat"});
inline constexpr int aspect_count = aspect_names.size();

/// Where each aspect's classes lie in a row of log-odds.
inline constexpr auto aspect_heads = [] {
    std::array<Classes, aspect_count> heads{Classes{0, note_heads::hand.size}};
    heads[1] = heads[0].then(note_heads::key.size);
    heads[2] = heads[1].then(note_heads::signature.size);
    heads[3] = heads[2].then(note_heads::value.size);
    heads[4] = heads[3].then(beat_heads::phase.size);
    return heads;
}();

constexpr Classes head_of(Aspect aspect) { return aspect_heads.at(static_cast<std::size_t>(aspect)); }

/// The notes from `first` up to `last`.
struct Window {
    int first = 0;
    int last = 0;

    int size() const { return last - first; }
};

/// The stretch round these notes that a change to one of them is taken to reach.
Window window_round(Window changed, int notes);

/// For each variant, a row for each note of the window.
using Probe = std::function<std::vector<Table>(const std::vector<Performance>& variants, Window window)>;

enum class Beats { fixed, probed };

/// The note network reads on `grid`. If the beats are `probed`, the variants must all have the same onsets;
/// otherwise that aspect's log-odds are 0. The models and the grid must outlive the probe.
Probe probe_networks(const Models& models, const BeatGrid& grid, Beats beats);

/// Whether neither network gives velocity any weight. No decoder reads it, so it then cannot change a label.
bool ignores_velocity(const Transcription& piece, const Models& models);

/// Enough of a long piece round a window for the features to be as in the whole; `window` is moved to match.
Performance surroundings(const Performance& performance, Window& window);

}  // namespace earscore
