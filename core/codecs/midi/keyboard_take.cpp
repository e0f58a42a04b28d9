#include "midi/keyboard_take.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "earscore/error.h"
#include "midi/midi_channels.h"
#include "midi/midi_track.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int take_ticks_a_second = 1000;
constexpr std::array take_division{take_ticks_a_second / 2};  // MIDI's default tempo is two quarters a second
constexpr Tick fastest_repetition = 30;                       // ms; strikes of a key that are closer are layers
constexpr Tick shortest_final_hold = 500;                     // ms
constexpr int drum_channel = 9;
constexpr int stand_in_channel = channels_a_port;  // the next port's first, which `play_channels` takes for pitched

void check_message(const KeyboardMessage& message) {
    if (!std::isfinite(message.time) || message.time < 0 || message.time > longest_input)
        throw Error("a keyboard message's time must be between 0 and 12 hours");
    if (message.status < 0x80 || message.status > 0xFF)
        throw Error("a keyboard message's status must be between 128 and 255");
    const bool is_for_a_channel = message.status < 0xF0;
    if (is_for_a_channel &&
        (std::min(message.first, message.second) < 0 || std::max(message.first, message.second) > 127))
        throw Error("a keyboard message's data must be between 0 and 127");
}

/// Only keys, pedals and the messages that silence a channel count: banks, programs and tunings choose a sound.
std::optional<MidiEvent::Kind> kind_of_message(const KeyboardMessage& message) {
    constexpr int sustain_pedal = 64;
    constexpr int sostenuto_pedal = 66;
    constexpr int first_mode_message = 120;
    constexpr int local_control = 122;
    const int type = message.status >> 4;
    if (type == 0x9 && message.second > 0) return MidiEvent::strike;
    if (type == 0x8 || type == 0x9) return MidiEvent::release;
    const bool silences = message.first >= first_mode_message && message.first != local_control;
    if (type == 0xB && (message.first == sustain_pedal || message.first == sostenuto_pedal || silences))
        return MidiEvent::control;
    return std::nullopt;
}

std::vector<MidiEvent> events_of_take(const std::vector<KeyboardMessage>& messages) {
    const auto channel_of = [](const KeyboardMessage& message) { return message.status & 0x0F; };
    const bool has_pitched_channel = std::ranges::any_of(messages, [&](const KeyboardMessage& message) {
        return kind_of_message(message) == MidiEvent::strike && channel_of(message) != drum_channel;
    });
    std::vector<MidiEvent> events;
    Tick end = 0;
    for (const KeyboardMessage& message : messages) {
        const Tick tick = std::llround(take_ticks_a_second * message.time);
        end = std::max(end, tick);
        const auto kind = kind_of_message(message);
        const bool is_on_drums = channel_of(message) == drum_channel;
        if (!kind || (is_on_drums && has_pitched_channel && kind != MidiEvent::control)) continue;
        events.push_back(
            {tick, *kind, 0, is_on_drums ? stand_in_channel : channel_of(message), message.first, message.second});
        if (kind == MidiEvent::strike) end = std::max(end, tick + shortest_final_hold);
    }
    std::ranges::stable_sort(events, {}, &MidiEvent::tick);
    events.push_back({end, MidiEvent::end});
    return events;
}

/// A keyboard has each key once. So, unlike in a file, whatever coincides is a layer, and no key overlaps itself.
std::vector<MidiNote> on_one_keyboard(const std::vector<MidiNote>& notes) {
    std::vector<MidiNote> kept;
    std::map<int, std::size_t> latest;  // by pitch
    for (const MidiNote& note : notes) {
        if (const auto found = latest.find(note.pitch); found != latest.end()) {
            MidiNote& earlier = kept[found->second];
            if (note.onset - earlier.onset < fastest_repetition) {
                earlier.offset = std::max(earlier.offset, note.offset);
                earlier.velocity = std::max(earlier.velocity, note.velocity);
                continue;
            }
            earlier.offset = std::min(earlier.offset, note.onset);
        }
        latest[note.pitch] = kept.size();
        kept.push_back(note);
    }
    return kept;
}

}  // namespace

std::string keyboard_take_as_midi(const std::vector<KeyboardMessage>& messages) {
    std::ranges::for_each(messages, check_message);
    const MidiPlaying playing = play_channels(events_of_take(messages));
    const std::vector<MidiNote> notes = on_one_keyboard(playing.notes);
    if (count(notes) > most_notes) throw Error("the take has too many notes");

    MidiTrack track("Piano");
    track.play_part({Part{}}, 0);
    for (const MidiNote& note : notes)
        track.note(note.onset, note.offset, {.pitch = note.pitch, .velocity = note.velocity});
    std::vector<Pedal> pedal;  // in ticks, which a double holds exactly
    for (const MidiPedal& span : playing.pedal)
        pedal.push_back({static_cast<double>(span.down), static_cast<double>(span.up)});
    for (const Pedal& span : joined_pedal(std::move(pedal)))
        track.pedal(std::llround(span.down), std::llround(span.up));
    return midi_file({std::move(track)}, take_division);
}

}  // namespace earscore
