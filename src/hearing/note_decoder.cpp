#include "hearing/note_decoder.h"

#include <algorithm>

#include "hearing/filter_bank.h"
#include "music/statistics.h"

namespace earscore {
namespace {

// Chosen on the training recordings, with a network that had not heard them.
constexpr float usual_onset_threshold = 0.38F;
constexpr float held_threshold = 0.3F;
constexpr float sounding_threshold = 0.25F;
constexpr float pedal_threshold = 0.45F;

constexpr Seconds shortest_note = 0.03;
constexpr Seconds fastest_repetition = 0.045;
constexpr Seconds shortest_pedal = 0.1;
constexpr float pedal_hysteresis = 0.05F;
// Before the music starts the level is that of the room, and anything in it seems loud.
constexpr float background = 0.01F;

/// Where a triangle through three values peaks, in frames from the middle one.
double peak_shift(float before, float at, float after) {
    return (after - before) / (2 * (at - std::min(before, after)));
}

}  // namespace

NoteDecoder::NoteDecoder(const HearingOptions& options)
    : options_(options),
      onset_threshold_(static_cast<float>(usual_onset_threshold * std::pow(5, 0.5 - options.sensitivity))) {}

void NoteDecoder::end_note(int key, Seconds time) {
    auto& heard = sounding_.at(key);
    if (!heard) return;
    heard->note.offset = std::max(time, heard->note.onset + shortest_note);
    ended_.push_back(*heard);
    heard.reset();
}

void NoteDecoder::follow_key(int key, std::span<const float> next) {
    const auto frame = static_cast<double>(frame_);
    const int onset = column(Head::onset, key);
    auto& heard = sounding_.at(key);
    if (current_[onset] >= onset_threshold_ && current_[onset] > previous_[onset] && current_[onset] >= next[onset]) {
        const Seconds time =
            std::max(0.0, frame_time(frame + peak_shift(previous_[onset], current_[onset], next[onset])));
        if (heard && time - heard->note.onset < fastest_repetition) return;
        end_note(key, time);
        // The three frames round a certain attack add up to about 1.9.
        const double confidence = std::min(1.0, (previous_[onset] + current_[onset] + next[onset]) / 1.8);
        heard = {.note = {.onset = time, .pitch = lowest_piano_key + key, .confidence = confidence},
                 .level = level_,
                 .loudness = current_[column(Head::velocity, key)]};
        return;
    }
    if (!heard || frame_time(frame) < heard->note.onset + shortest_note) return;
    const auto has_fallen = [&](Head head, float threshold) {
        return std::max(current_[column(head, key)], next[column(head, key)]) < threshold;
    };
    if (!heard->release && has_fallen(Head::held, held_threshold)) heard->release = frame_time(frame - 0.5);
    if (has_fallen(Head::sounding, sounding_threshold)) end_note(key, frame_time(frame - 0.5));
}

void NoteDecoder::follow_pedal() {
    const Seconds now = frame_time(static_cast<double>(frame_));
    const bool down =
        current_[column(Head::pedal, 0)] > pedal_threshold + (pedal_down_ ? -pedal_hysteresis : pedal_hysteresis);
    if (down && !pedal_down_) pedal_.push_back({now, now});
    if (down || pedal_down_) pedal_.back().up = now;
    pedal_down_ = down;
}

void NoteDecoder::push(std::span<const float> activations, float level) {
    if (frame_ >= 0) {
        for (int key = 0; key < piano_keys; ++key) follow_key(key, activations);
        follow_pedal();
    }
    std::swap(previous_, current_);
    current_.assign(activations.begin(), activations.end());
    level_ = level;
    loudest_ = std::max(loudest_, level);
    ++frame_;
}

Performance NoteDecoder::finish() {
    push(std::vector<float>(activation_width), level_);
    for (int key = 0; key < piano_keys; ++key) end_note(key, frame_time(static_cast<double>(frame_)));
    std::erase_if(pedal_, [](const Pedal& span) { return span.up - span.down < shortest_pedal; });

    std::vector<double> levels{0};
    for (const HeardNote& heard : ended_) levels.push_back(heard.level);
    const double usual_level = median(levels);

    Performance performance{.pedal = pedal_};
    for (auto [note, release, level, loudness] : ended_) {
        if (level < background * usual_level || note.offset - note.onset < options_.shortest_note) continue;
        if (note.pitch < options_.lowest_pitch || note.pitch > options_.highest_pitch) continue;
        note.velocity = std::clamp(nearest(velocity_from_activation(loudness, level / loudest_)), 1, 127);
        // A key counts as released early only if a pedal takes the note over: what is heard then lasts as long.
        const auto span = std::ranges::upper_bound(pedal_, release.value_or(note.offset), {}, &Pedal::up);
        if (release && span != pedal_.end() && span->down < note.offset)
            note.offset = std::max(*release, span->down + 0.002);
        performance.notes.push_back(note);
    }
    sort_notes(performance.notes);
    return performance;
}

}  // namespace earscore
