#include "formats/midi_events.h"

#include <algorithm>

#include "earscore/error.h"
#include "earscore/metre.h"

namespace earscore {
namespace {

constexpr int drum_channel = 9;
constexpr int sustain_controller = 64;

struct BrokenOff {};

class Bytes {
public:
    explicit Bytes(std::string_view bytes) : rest_(bytes) {}

    std::size_t left() const { return rest_.size(); }
    int peek() const { return rest_.empty() ? throw BrokenOff() : static_cast<unsigned char>(rest_.front()); }
    std::string_view take(std::size_t size) {
        if (size > rest_.size()) throw BrokenOff();
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }
    std::uint32_t number(std::size_t size) {
        std::uint32_t value = 0;
        for (const char byte : take(size)) value = value << 8U | static_cast<unsigned char>(byte);
        return value;
    }
    int byte() { return static_cast<int>(number(1)); }
    std::uint32_t variable_number() {
        std::uint32_t value = 0;
        for (int size = 0; size < 4; ++size) {
            const std::uint32_t part = number(1);
            value = value << 7U | (part & 0x7FU);
            if (part < 0x80) return value;
        }
        throw BrokenOff();
    }

private:
    std::string_view rest_;
};

/// Returns whether the track goes on.
bool read_meta_event(Bytes& bytes, MidiEvent event, MidiEvents& midi) {
    auto& events = midi.events;
    const int type = bytes.byte();
    if (type == 0x2F) return false;
    Bytes data(bytes.take(bytes.variable_number()));
    if (type == 0x51 && data.left() >= 3) {
        event.kind = MidiEvent::tempo;
        event.first = static_cast<int>(data.number(3));
        if (event.first > 0) events.push_back(event);
    } else if (type == 0x58 && data.left() >= 2) {
        event.kind = MidiEvent::signature;
        event.first = data.byte();
        event.second = 1 << std::min(data.byte(), 8);
        if (TimeSignature{event.first, event.second}.is_valid()) events.push_back(event);
    } else if (type == 0x59 && data.left() >= 2) {
        event.kind = MidiEvent::key;
        event.first = (data.byte() + 128) % 256 - 128;
        event.second = data.byte();
        if (std::abs(event.first) <= 7) events.push_back(event);
    } else if (type == 0x03) {
        midi.track_names.back() = data.take(data.left());
    }
    return true;
}

void read_channel_event(Bytes& bytes, int status, MidiEvent event, std::vector<MidiEvent>& events) {
    const int type = status >> 4;
    event.channel = status & 0x0F;
    event.first = std::min(bytes.byte(), 127);
    if (type != 0xC && type != 0xD) event.second = std::min(bytes.byte(), 127);
    if (type == 0x8 || type == 0x9) {
        event.kind = type == 0x9 && event.second > 0 ? MidiEvent::strike : MidiEvent::release;
    } else if (type == 0xB && event.first == sustain_controller) {
        event.kind = MidiEvent::pedal;
    } else if (type == 0xC) {
        event.kind = MidiEvent::program;
    }
    if (event.kind != MidiEvent::end && event.channel != drum_channel) events.push_back(event);
}

/// Returns whether the track was whole. Its last event is always an `end`.
bool read_track(Bytes bytes, MidiEvent now, MidiEvents& midi) {
    auto& events = midi.events;
    midi.track_names.emplace_back();
    bool whole = true;
    try {
        int running_status = 0;
        while (bytes.left() > 0) {
            now.tick += bytes.variable_number();
            const int status = bytes.peek() >= 0x80 ? bytes.byte() : running_status;
            if (status == 0) throw BrokenOff();
            if (status == 0xFF) {
                if (!read_meta_event(bytes, now, midi)) break;
            } else if (status == 0xF0 || status == 0xF7) {
                bytes.take(bytes.variable_number());
            } else if (status > 0xF0) {  // system messages do not belong in a file, but recorders leave them there
                bytes.take(status == 0xF2 ? 2 : status == 0xF1 || status == 0xF3 ? 1 : 0);
            } else {
                read_channel_event(bytes, running_status = status, now, events);
            }
        }
    } catch (const BrokenOff&) {
        whole = false;
    }
    events.push_back(now);
    return whole;
}

}  // namespace

MidiEvents parse_midi(std::string_view file) {
    constexpr std::size_t header_size = 14;
    const std::size_t header = file.find("MThd");
    if (header == std::string_view::npos || file.size() - header < header_size)
        throw Error("the MIDI header is cut short");
    Bytes bytes(file.substr(header + 4));
    const std::size_t stated_size = bytes.number(4);
    const std::uint32_t type = bytes.number(2);
    bytes.take(2);  // the number of tracks, which files get wrong
    const int division = static_cast<int>(bytes.number(2));
    if (type > 2) throw Error("the MIDI header gives an unknown type, " + std::to_string(type));
    if ((division >= 0x8000 ? division & 0xFF : division) == 0)
        throw Error("the MIDI header gives a time division of zero");
    if (stated_size > 6) bytes.take(std::min(stated_size - 6, bytes.left()));

    MidiEvents midi{.division = division};
    auto& events = midi.events;
    for (int track = 0; bytes.left() >= 8;) {
        const std::string_view name = bytes.take(4);
        const std::size_t size = bytes.number(4);
        const Bytes chunk(bytes.take(std::min(size, bytes.left())));
        if (name != "MTrk") continue;
        const std::int64_t start = type == 2 && !events.empty() ? events.back().tick : 0;
        midi.damaged |= !read_track(chunk, {.tick = start, .track = track++}, midi);
    }
    if (events.empty()) throw Error("the MIDI file has no tracks");
    std::ranges::stable_sort(events, {}, &MidiEvent::tick);

    return midi;
}

}  // namespace earscore
