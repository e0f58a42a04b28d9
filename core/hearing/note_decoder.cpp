// A state machine for each key, with one frame of look-ahead and no search. A key is silent, held, or released but
// still sounding:
//
//   any        -> held      at a peak of its onset probability above the threshold, placed between the frames
//   held       -> released  when its held probability is below `held_threshold` for two frames
//   not silent -> silent    when its sounding probability is below `sounding_threshold` for two frames
//
// The pedal is up or down, by a threshold with hysteresis. Velocities, and which notes are only noise, are decided at
// the end, when the level of the music is known.

#include "hearing/note_decoder.h"

#include <algorithm>
#include <cmath>

#include "hearing/filter_bank.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

// Chosen on the validation recordings.
constexpr float usual_onset_threshold = 0.33F;
constexpr float held_threshold = 0.3F;
constexpr float sounding_threshold = 0.25F;
constexpr float pedal_threshold = 0.45F;

constexpr Seconds shortest_note = 0.03;
constexpr Seconds fastest_repetition = 0.045;
constexpr Seconds longest_pre_echo = 0.07;  // a doubtful stroke so soon before a sure one is the same stroke
constexpr Seconds shortest_pedal = 0.1;
constexpr float pedal_hysteresis = 0.05F;
// Before the music starts the level is that of the room, and anything in it seems loud.
constexpr float background = 0.01F;
// What seems a note in a bang is far louder than any of the music.
constexpr double velocity_of_a_bang = 200;

}  // namespace

NoteDecoder::NoteDecoder(const HearingOptions& options, Report struck, Report ended)
    : options_(options),
      struck_(std::move(struck)),
      report_end_(std::move(ended)),
      onset_threshold_(static_cast<float>(usual_onset_threshold * std::pow(5, 0.5 - options.sensitivity))) {}

void NoteDecoder::end_note(int key, Seconds time) {
    auto& heard = sounding_.at(key);
    if (!heard) return;
    Note& note = heard->note;
    note.offset = std::max(time, note.onset + shortest_note);
    if (note.offset - note.onset >= options_.shortest_note) {
        // A key counts as released early only if a pedal takes the note over: what is heard then lasts as long.
        const auto span = std::ranges::upper_bound(pedal_, heard->release.value_or(note.offset), {}, &Pedal::up);
        if (heard->release && span != pedal_.end() && span->down < note.offset &&
            span->up - span->down >= shortest_pedal)
            note.offset = std::max(*heard->release, span->down + 0.002);
        ended_.push_back(*heard);
        report(report_end_, *heard);
    }
    heard.reset();
}

Note NoteDecoder::HeardNote::with_velocity(double loud_level) const {
    Note result = note;
    result.velocity = std::clamp(nearest(velocity(loud_level)), 1, 127);
    return result;
}

void NoteDecoder::report(const Report& observer, const HeardNote& heard) const {
    if (observer) observer(heard.with_velocity(std::max(loudest_.lasting, heard.level)));
}

void NoteDecoder::follow_key(int key, std::span<const float> next) {
    const auto frame = static_cast<double>(frame_);
    const int onset = column(Head::onset, key);
    auto& heard = sounding_.at(key);
    if (current_[onset] >= onset_threshold_ && current_[onset] > previous_[onset] && current_[onset] >= next[onset]) {
        const Seconds time =
            std::max(0.0, frame_time(frame + peak_shift(previous_[onset], current_[onset], next[onset])));
        if (heard && time - heard->note.onset < fastest_repetition) return;
        const double confidence = attack_confidence(previous_[onset] + current_[onset] + next[onset]);
        if (heard)
            heard->is_pre_echo = time - heard->note.onset < longest_pre_echo && heard->note.confidence < confidence / 2;
        end_note(key, time);
        heard = {.note = {.onset = time, .offset = time, .pitch = lowest_piano_key + key, .confidence = confidence},
                 .level = level_,
                 .loudness = current_[column(Head::velocity, key)]};
        report(struck_, *heard);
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
    if (!down && pedal_down_ && now - pedal_.back().down < shortest_pedal) pedal_.pop_back();
    pedal_down_ = down;
}

void NoteDecoder::push(std::span<const float> activations, float level, MusicLevel music) {
    if (frame_ >= 0) {
        for (int pitch = std::max(lowest_piano_key, options_.lowest_pitch);
             pitch < std::min(lowest_piano_key + piano_keys, options_.highest_pitch + 1); ++pitch)
            follow_key(pitch - lowest_piano_key, activations);
        follow_pedal();
    }
    std::swap(previous_, current_);
    current_.assign(activations.begin(), activations.end());
    level_ = level;
    loudest_ = {std::max(loudest_.pitched, music.pitched), std::max(loudest_.lasting, music.lasting)};
    ++frame_;
}

Performance NoteDecoder::finish() {
    push(std::vector<float>(activation_width), level_, {});
    for (int key = 0; key < piano_keys; ++key) end_note(key, frame_time(static_cast<double>(frame_)));
    if (pedal_down_ && pedal_.back().up - pedal_.back().down < shortest_pedal) pedal_.pop_back();

    std::vector<double> levels{0};
    for (const HeardNote& heard : ended_) levels.push_back(heard.level);
    const double usual_level = median(levels);
    const double loud_level = std::max<double>(loudest_.lasting, usual_level);
    const double pitched_level = std::max<double>(loudest_.pitched, usual_level);

    Performance performance{.pedal = pedal_};
    for (const HeardNote& heard : ended_) {
        const bool is_a_bang = heard.level > 2 * pitched_level && heard.velocity(pitched_level) > velocity_of_a_bang;
        if (heard.level >= background * usual_level && !is_a_bang && !heard.is_pre_echo)
            performance.notes.push_back(heard.with_velocity(loud_level));
    }
    sort_notes(performance.notes);
    return performance;
}

}  // namespace earscore
