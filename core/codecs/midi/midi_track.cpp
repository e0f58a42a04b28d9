#include "midi/midi_track.h"

#include <array>
#include <bit>
#include <cmath>

#include "earscore/formats.h"
#include "model/instruments.h"
#include "numeric/indices.h"
#include "text/unicode.h"

namespace earscore {
namespace {

constexpr Tick last_tick = 9'999'000;  // pretty_midi takes a file with ten million for a corrupt one

std::string big_endian(std::int64_t value, int size) {
    std::string bytes;
    for (int shift = 8 * (size - 1); shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift & 0xFF);
    return bytes;
}

std::string variable_number(Tick value) {
    std::string bytes(1, static_cast<char>(value & 0x7F));
    while ((value >>= 7) > 0) bytes.insert(bytes.begin(), static_cast<char>((value & 0x7F) | 0x80));
    return bytes;
}

}  // namespace

MidiTrack::MidiTrack(const std::string& name, bool is_first) {
    if (is_first) meta(0, 0x01, std::string(midi_maker));
    meta(0, 0x03, clean_text(name));
}

void MidiTrack::play_part(const std::vector<Part>& parts, int part) {
    constexpr int parts_a_port = 15;
    part_ = part;
    channel_ = part % parts_a_port < 9 ? part % parts_a_port : part % parts_a_port + 1;
    if (count(parts) > parts_a_port) meta(0, 0x21, {static_cast<char>(part / parts_a_port % 128)});
    message(0, 0xC0, {parts[part].program});
}

void MidiTrack::message(Tick tick, int status, std::initializer_list<int> data) {
    events_.emplace_back(tick, static_cast<char>(status + channel_) + std::string(data.begin(), data.end()));
}

void MidiTrack::meta(Tick tick, int type, const std::string& data) {
    events_.emplace_back(tick, std::string{'\xFF', static_cast<char>(type)} + variable_number(count(data)) + data);
}

void MidiTrack::signature(Tick tick, TimeSignature signature) {
    const auto clocks = static_cast<char>((signature.beat_length() * 24).floor());
    meta(tick, 0x58,
         {static_cast<char>(signature.numerator),
          static_cast<char>(std::countr_zero(static_cast<unsigned>(signature.denominator))), clocks, 8});
}

void MidiTrack::tempo(Tick tick, std::int64_t microseconds_a_quarter) {
    meta(tick, 0x51, big_endian(microseconds_a_quarter, 3));
}

void MidiTrack::note(Tick onset, Tick offset, const Note& note) {
    keys_.push_back({onset, offset, note.pitch, note.velocity});
}

void MidiTrack::pedal(Tick down, Tick up) {
    message(down, 0xB0, {64, 127});
    message(up, 0xB0, {64, 0});
}

Tick MidiTrack::end() const {
    Tick end = 0;
    for (const auto& [tick, event] : events_) end = std::max(end, tick);
    for (const Key& key : keys_) end = std::max(end, key.offset);
    return end;
}

void MidiTrack::rescale(int from, int to) {
    const auto scaled = [&](Tick tick) { return (tick * to + from / 2) / from; };
    for (auto& [tick, event] : events_) tick = scaled(tick);
    for (Key& key : keys_) {
        key.onset = scaled(key.onset);
        key.offset = std::max(scaled(key.offset), key.onset + 1);
    }
}

/// Nothing says which of two tracks goes first at one tick, and a release that goes second silences the new note.
void MidiTrack::make_way_for(const MidiTrack& other_hand) {
    std::vector<std::pair<Tick, int>> strikes;
    for (const Key& key : other_hand.keys_) strikes.emplace_back(key.onset, key.pitch);
    std::ranges::sort(strikes);
    for (Key& key : keys_) {
        if (key.offset > key.onset + 1 && std::ranges::binary_search(strikes, std::pair(key.offset, key.pitch)))
            --key.offset;
    }
}

std::string MidiTrack::bytes() const {
    std::vector<std::pair<Tick, std::string>> events;
    const auto add_key = [&](Tick tick, int status, int pitch, int velocity) {
        events.emplace_back(tick, std::string{static_cast<char>(status + channel_), static_cast<char>(pitch),
                                              static_cast<char>(velocity)});
    };
    for (const Key& key : keys_) add_key(key.offset, 0x80, key.pitch, 64);
    events.insert(events.end(), events_.begin(), events_.end());
    for (const Key& key : keys_) add_key(key.onset, 0x90, key.pitch, key.velocity);
    std::ranges::stable_sort(events, {}, &std::pair<Tick, std::string>::first);
    std::string body;
    Tick now = 0;
    for (const auto& [tick, event] : events) {
        body += variable_number(tick - now) + event;
        now = tick;
    }
    body += std::string("\0\xFF\x2F\0", 4);
    return "MTrk" + big_endian(count(body), 4) + body;
}

std::string midi_file(std::vector<MidiTrack> tracks, std::span<const int> divisions) {
    Tick end = 0;
    for (const MidiTrack& track : tracks) end = std::max(end, track.end());
    const int division = *std::find_if(divisions.begin(), divisions.end() - 1,
                                       [&](int ticks) { return end * ticks / divisions.front() < last_tick; });
    for (MidiTrack& track : tracks) track.rescale(divisions.front(), division);
    for (int index = 1; index < count(tracks); ++index) {
        if (tracks[index].part_ != tracks[index - 1].part_) continue;
        tracks[index].make_way_for(tracks[index - 1]);
        tracks[index - 1].make_way_for(tracks[index]);
    }
    std::string bytes =
        "MThd" + big_endian(6, 4) + big_endian(1, 2) + big_endian(count(tracks), 2) + big_endian(division, 2);
    for (const MidiTrack& track : tracks) bytes += track.bytes();
    return bytes;
}

std::string to_midi(const Performance& performance) {
    constexpr std::array divisions{500, 250, 100, 50};  // at MIDI's default tempo, the first has a tick a millisecond
    const auto tick_at = [](Seconds time) { return std::max<Tick>(0, std::llround(1000 * time)); };
    std::vector<MidiTrack> tracks;
    for (int index = 0; const Part& part : performance.parts) {
        MidiTrack& track =
            tracks.emplace_back(part.name.empty() ? std::string(style_of(part.program).name) : part.name, index == 0);
        track.play_part(performance.parts, index);
        // These are notes as heard, so a pedal that was heard with them holds them all.
        for (const Pedal& span : pedal_of(performance, index++)) track.pedal(tick_at(span.down), tick_at(span.up));
    }
    for (const Note& note : performance.notes)
        tracks.at(note.part).note(tick_at(note.onset), tick_at(note.offset), note);
    return midi_file(std::move(tracks), divisions);
}

}  // namespace earscore
