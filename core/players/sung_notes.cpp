// A note begins at a peak of the onset head, or where the voice sets in without one. It ends at the next beginning, or
// where the voice stops. Its pitch is the median of its frames', less the singer's drift: the mean distance from equal
// temperament of the notes round it, taken on a circle of one semitone.

#include "players/sung_notes.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "hearing/activations.h"
#include "hearing/filter_bank.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

// Chosen on the validation singers.
constexpr double usual_sung_threshold = 0.25;
constexpr float voiced_threshold = 0.55F;
constexpr int shortest_sung = 4;      // frames
constexpr int shortest_unmarked = 7;  // of a note without a peak
constexpr Seconds drift_memory = 6;
// Belief in the standard pitch: so many notes' worth, and a share of those that are sung. So only a singer who is
// steady is taken to drift, since one who is not leaves a mean that says nothing.
constexpr double belief_in_standard_pitch = 2;
constexpr double share_of_doubt = 0.5;
constexpr int sung_velocity = 80;

struct SungNote {
    Note note;
    double pitch = 0;
};

std::vector<SungNote> cut_into_notes(std::span<const SungFrame> frames, double threshold) {
    const auto onset_at = [&](int frame) { return frame >= 0 && frame < count(frames) ? frames[frame].onset : 0.0F; };
    const auto is_peak = [&](int frame) {
        return onset_at(frame) >= threshold && onset_at(frame) > std::max(onset_at(frame - 2), onset_at(frame - 1)) &&
               onset_at(frame) >= std::max(onset_at(frame + 1), onset_at(frame + 2));
    };
    const auto is_voiced = [&](int frame) { return frame < count(frames) && frames[frame].voiced > voiced_threshold; };
    std::vector<SungNote> notes;
    for (int first = 0, end = 1; first < count(frames); first = end++) {
        const bool is_marked = is_peak(first);
        if (!is_marked && !is_voiced(first)) continue;
        const auto goes_on = [&](int frame) { return is_voiced(frame) || (is_marked && frame < first + 3); };
        while (end < count(frames) && !is_peak(end) && (goes_on(end) || goes_on(end + 1))) ++end;
        if (end - first < (is_marked ? shortest_sung : shortest_unmarked)) continue;
        std::vector<double> pitches;
        double voiced = 0;
        for (const SungFrame& frame : frames.subspan(first + 1, end - first - 1)) {
            pitches.push_back(frame.pitch);
            voiced += static_cast<double>(frame.voiced) / (end - first - 1);
        }
        const double shift = is_marked ? peak_shift(onset_at(first - 1), onset_at(first), onset_at(first + 1)) : -0.5;
        const Seconds onset = std::max(0.0, frame_time(first + shift));
        if (!notes.empty()) notes.back().note.offset = std::min(notes.back().note.offset, onset);
        notes.push_back({{onset, frame_time(end - 0.5), 0, sung_velocity, std::min(1.0, voiced)}, median(pitches)});
    }
    return notes;
}

/// In semitones, from -0.5 to 0.5.
double drift_at(std::span<const SungNote> notes, Seconds time) {
    const auto onset = [](const SungNote& sung) { return sung.note.onset; };
    std::complex<double> sum = belief_in_standard_pitch;
    for (auto sung = std::ranges::lower_bound(notes, time - 3 * drift_memory, {}, onset);
         sung != notes.end() && sung->note.onset < time + 3 * drift_memory; ++sung) {
        const double weight = std::min(1.0, 2 * (sung->note.offset - sung->note.onset)) *
                              std::exp(-std::abs(sung->note.onset - time) / drift_memory);
        sum += weight * share_of_doubt + std::polar(weight, 2 * std::numbers::pi * sung->pitch);
    }
    return std::arg(sum) / (2 * std::numbers::pi);
}

}  // namespace

std::vector<Note> sung_notes(std::span<const SungFrame> frames, const HearingOptions& options) {
    const std::vector<SungNote> sung =
        cut_into_notes(frames, usual_sung_threshold * std::pow(5, 0.5 - options.sensitivity));
    std::vector<Note> notes;
    for (auto [note, pitch] : sung) {
        note.pitch = nearest(pitch - drift_at(sung, note.onset));
        if (note.pitch >= options.lowest_pitch && note.pitch <= options.highest_pitch &&
            note.offset - note.onset >= options.shortest_note)
            notes.push_back(note);
    }
    return notes;
}

}  // namespace earscore
