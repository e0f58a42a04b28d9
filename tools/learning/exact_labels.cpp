#include "learning/exact_labels.h"

#include <array>
#include <cmath>

#include "learning/musicnet.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

// Chosen on the training recordings of MAPS and Bach10, whose own labels should pass.
constexpr Seconds reach = 0.1;          // within which a heard note is the written one
constexpr int most_faults = 7;          // more than the agreeing notes, in any stretch
constexpr int most_lasting_faults = 3;  // the same, in one that lasts
constexpr Seconds lasting = 1;

/// The median lag of the sound over every stretch of some length is within a tolerance.
struct LagLimit {
    Seconds length;
    int notes;
    Seconds tolerance;
};
constexpr std::array<LagLimit, 2> lag_limits{{{2, 8, 0.065}, {8, 16, 0.03}}};

/// A written note, or a heard one that is not written.
struct Comparison {
    Seconds time = 0;
    std::optional<Seconds> lag;  // none for a fault
};

using OnsetsByPitch = std::array<std::vector<Seconds>, 128>;

OnsetsByPitch onsets_of(const std::vector<Note>& notes) {
    OnsetsByPitch onsets;
    for (const Note& note : notes) onsets.at(note.pitch).push_back(note.onset);
    return onsets;
}

std::optional<Seconds> lag_to_nearest(const Note& note, const OnsetsByPitch& others) {
    const std::vector<Seconds>& onsets = others.at(note.pitch);
    std::optional<Seconds> lag;
    for (auto onset = std::ranges::lower_bound(onsets, note.onset - reach);
         onset != onsets.end() && *onset < note.onset + reach; ++onset) {
        if (!lag || std::abs(*onset - note.onset) < std::abs(*lag)) lag = *onset - note.onset;
    }
    return lag;
}

std::vector<Comparison> compare(const std::vector<Note>& written, const Alignment& alignment) {
    std::vector<Note> heard = performance_of(alignment).notes;
    heard.insert(heard.end(), alignment.added.begin(), alignment.added.end());
    sort_notes(heard);
    const OnsetsByPitch written_onsets = onsets_of(written);
    const OnsetsByPitch heard_onsets = onsets_of(heard);
    std::vector<Comparison> comparisons;
    for (const Note& note : written) comparisons.push_back({note.onset, lag_to_nearest(note, heard_onsets)});
    for (const Note& note : heard) {
        if (note.confidence > sure_extra && !lag_to_nearest(note, written_onsets)) comparisons.push_back({note.onset});
    }
    std::ranges::sort(comparisons, {}, &Comparison::time);
    return comparisons;
}

/// The network's own faults are scattered; those of an edit come together.
bool has_faulty_stretch(const std::vector<Comparison>& comparisons) {
    int excess = 0;
    Seconds start = 0;
    for (const Comparison& comparison : comparisons) {
        if (excess == 0) start = comparison.time;
        excess = std::max(0, excess + (comparison.lag ? -1 : 1));
        if (excess > (comparison.time - start > lasting ? most_lasting_faults : most_faults) && !comparison.lag)
            return true;
    }
    return false;
}

bool keeps_time(const std::vector<Comparison>& found, LagLimit limit) {
    for (int first = 0, last = 0; last < count(found); ++first) {
        while (last < count(found) &&
               (last - first < limit.notes || found[last].time < found[first].time + limit.length))
            ++last;
        std::vector<double> lags;
        for (int note = first; note < last; ++note) lags.push_back(*found[note].lag);
        if (std::abs(median(std::move(lags))) > limit.tolerance) return false;
    }
    return true;
}

}  // namespace

bool is_silent_at(Seconds onset, std::span<const std::int16_t> audio) {
    const auto sample_at = [&](Seconds time) {
        return audio.begin() + std::min<std::ptrdiff_t>(std::ssize(audio), std::llround(time * musicnet_rate));
    };
    return std::all_of(sample_at(onset), sample_at(onset + reach), [](int sample) { return sample == 0; });
}

bool has_the_times_of(const std::vector<Note>& written, const Alignment& heard, std::span<const std::int16_t> audio) {
    if (written.empty() || heard.transposition != 0 ||
        std::ranges::any_of(written, [&](const Note& note) { return is_silent_at(note.onset, audio); }))
        return false;
    std::vector<Comparison> comparisons = compare(written, heard);
    if (has_faulty_stretch(comparisons)) return false;
    std::erase_if(comparisons, [](const Comparison& comparison) { return !comparison.lag; });
    return 2 * comparisons.size() > written.size() &&
           std::ranges::all_of(lag_limits, [&](LagLimit limit) { return keeps_time(comparisons, limit); });
}

}  // namespace earscore
