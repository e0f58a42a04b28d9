#include "formats/midi_track.h"

#include <bit>

#include "earscore/formats.h"
#include "formats/text.h"
#include "music/instruments.h"
#include "music/statistics.h"

namespace earscore {
namespace {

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

void MidiTrack::message(Tick tick, std::initializer_list<int> bytes) {
    events_.emplace_back(tick, std::string(bytes.begin(), bytes.end()));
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

void MidiTrack::note(Tick onset, Tick offset, int channel, const Note& note) {
    message(onset, {0x90 + channel, note.pitch, note.velocity});
    message(std::max(offset, onset + 1), {0x80 + channel, note.pitch, 64});
}

void MidiTrack::pedal(Tick down, Tick up, int channel) {
    message(down, {0xB0 + channel, 64, 127});
    message(up, {0xB0 + channel, 64, 0});
}

std::string MidiTrack::bytes() {
    constexpr Tick longest_delta = 0x0FFFFFFF;
    std::ranges::stable_sort(events_, {}, &std::pair<Tick, std::string>::first);
    std::string body;
    Tick now = 0;
    for (const auto& [tick, event] : events_) {
        for (; tick - now > longest_delta; now += longest_delta)
            body += variable_number(longest_delta) + std::string("\xFF\x01\0", 3);
        body += variable_number(tick - now) + event;
        now = tick;
    }
    body += std::string("\0\xFF\x2F\0", 4);
    return "MTrk" + big_endian(count(body), 4) + body;
}

std::string midi_file(std::vector<MidiTrack> tracks, int division) {
    std::string bytes =
        "MThd" + big_endian(6, 4) + big_endian(1, 2) + big_endian(count(tracks), 2) + big_endian(division, 2);
    for (MidiTrack& track : tracks) bytes += track.bytes();
    return bytes;
}

std::string to_midi(const Performance& performance) {
    const auto tick_at = [](Seconds time) { return std::max<Tick>(0, std::llround(1000 * time)); };
    std::vector<MidiTrack> tracks;
    for (const Part& part : performance.parts) {
        const int channel = MidiTrack::channel_of(count(tracks));
        tracks.emplace_back(part.name.empty() ? std::string(style_of(part.program).name) : part.name, tracks.empty());
        tracks.back().message(0, {0xC0 + channel, part.program});
    }
    for (const Pedal& span : performance.pedal) tracks.front().pedal(tick_at(span.down), tick_at(span.up), 0);
    for (const Note& note : performance.notes)
        tracks.at(note.part).note(tick_at(note.onset), tick_at(note.offset), MidiTrack::channel_of(note.part), note);
    return midi_file(std::move(tracks), 500);  // at MIDI's default tempo, a tick a millisecond
}

}  // namespace earscore
