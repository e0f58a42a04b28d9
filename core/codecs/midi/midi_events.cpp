#include "midi/midi_events.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "earscore/error.h"
#include "earscore/metre.h"
#include "numeric/indices.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace earscore {
namespace {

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

/// The standard's text is ASCII; beyond that, programs write UTF-8 or Latin-1.
std::string text_of(std::string_view bytes) {
    std::string text = clean_text(bytes);
    if (text.find("\uFFFD") != std::string::npos) {
        text.clear();
        for (const unsigned char byte : bytes) {
            if (byte >= 0xA0) text += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
            if (byte < 0xA0) text += byte < ' ' || byte > '~' ? ' ' : static_cast<char>(byte);
        }
    }
    return text;
}

class TrackReader {
public:
    /// `devices` numbers the ports that the file knows by name.
    TrackReader(MidiEvents& midi, std::map<std::string_view, int>& devices, std::int64_t start)
        : midi_(midi),
          devices_(devices),
          first_event_(midi.events.size()),
          now_{.tick = start, .track = count(midi.track_names)} {
        midi.track_names.emplace_back();
        midi.instrument_names.emplace_back();
    }

    /// The track's last event is always an `end`.
    void read(Bytes bytes) {
        try {
            int running_status = 0;
            while (bytes.left() > 0) {
                now_.tick += bytes.variable_number();
                const int status = bytes.peek() >= 0x80 ? bytes.byte() : running_status;
                if (status == 0) throw BrokenOff();
                if (status == 0xFF) {
                    const int type = bytes.byte();
                    if (type == 0x2F) break;
                    read_meta_event(type, Bytes(bytes.take(bytes.variable_number())));
                } else if (status == 0xF0 || status == 0xF7) {
                    const std::string_view data = bytes.take(bytes.variable_number());
                    if (status == 0xF0) read_system_exclusive(data);
                } else if (status > 0xF0) {  // system messages do not belong in a file, but recorders leave them there
                    bytes.take(status == 0xF2 ? 2 : status == 0xF1 || status == 0xF3 ? 1 : 0);
                } else {
                    read_channel_event(bytes, running_status = status);
                }
            }
        } catch (const BrokenOff&) {
            midi_.damaged = true;
        }
        add(MidiEvent::end, 0);
    }

private:
    void add(MidiEvent::Kind kind, int first, int second = 0, int channel = 0) {
        midi_.events.push_back(
            {now_.tick, kind, now_.track, port_.value_or(0) * channels_a_port + channel, first, second});
    }

    /// MuseScore names a track's port only after its program, so the first port holds from the track's start.
    void set_port(int port) {
        if (!port_) {
            for (MidiEvent& event : std::span(midi_.events).subspan(first_event_))
                event.channel += port * channels_a_port;
        }
        port_ = port;
    }

    void read_meta_event(int type, Bytes data) {
        if (type == 0x51 && data.left() >= 3) {
            if (const auto tempo = static_cast<int>(data.number(3)); tempo > 0) add(MidiEvent::tempo, tempo);
        } else if (type == 0x58 && data.left() >= 2) {
            const TimeSignature signature{data.byte(), 1 << std::min(data.byte(), 8)};
            if (signature.is_valid()) add(MidiEvent::signature, signature.numerator, signature.denominator);
        } else if (type == 0x59 && data.left() >= 2) {
            if (const int fifths = (data.byte() + 128) % 256 - 128; std::abs(fifths) <= 7)
                add(MidiEvent::key, fifths, data.byte());
        } else if (type == 0x03 || type == 0x04) {
            std::string& name = (type == 0x03 ? midi_.track_names : midi_.instrument_names).back();
            if (name.empty()) name = trimmed(text_of(data.take(data.left())), " ");
        } else if (type == 0x01 || type == 0x05) {
            midi_.texts.push_back({now_.tick, now_.track, type == 0x05, text_of(data.take(data.left()))});
        } else if (type == 0x21 && data.left() >= 1) {
            set_port(data.byte());
        } else if (type == 0x09) {
            set_port(devices_.try_emplace(data.take(data.left()), count(devices_) % 256).first->second);
        }
    }

    /// After its maker and its device, each message has an address and a value.
    void read_system_exclusive(std::string_view data) {
        using namespace std::string_view_literals;
        const auto is = [&](char maker, std::string_view address, int values = 0) {
            return count(data) >= 2 + count(address) + values && data[0] == maker &&
                   data.substr(2).starts_with(address);
        };
        const auto at = [&](std::size_t index) { return data[index] & 0x7F; };
        constexpr char universal = 0x7E;
        constexpr char real_time = 0x7F;
        constexpr char roland = 0x41;
        constexpr char yamaha = 0x43;
        if (is(universal, "\x09\x01") || is(universal, "\x09\x03")) {
            add(MidiEvent::reset, static_cast<int>(MidiStandard::general));
        } else if (is(roland, "\x42\x12\x40\x00\x7F"sv) || is(roland, "\x42\x12\x00\x00\x7F"sv)) {
            add(MidiEvent::reset, static_cast<int>(MidiStandard::gs));
        } else if (is(yamaha, "\x4C\x00\x00\x7E"sv)) {
            add(MidiEvent::reset, static_cast<int>(MidiStandard::xg));
        } else if (is(roland, "\x42\x12\x40", 3) && at(5) / 16 == 1 && at(6) == 0x15) {
            const int block = at(5) % 16;  // GS counts the tenth channel first
            add(MidiEvent::drum_part, at(7), 0, block == 0 ? 9 : block < 10 ? block - 1 : block);
        } else if (is(yamaha, "\x4C\x08", 3) && at(5) == 0x07) {
            add(MidiEvent::drum_part, at(6), 0, at(4));
        } else if (is(real_time, "\x04\x04", 2)) {
            add(MidiEvent::master_tuning, at(5) - 64);
        }
    }

    void read_channel_event(Bytes& bytes, int status) {
        const int type = status >> 4;
        const int channel = status & 0x0F;
        const int first = std::min(bytes.byte(), 127);
        const int second = type == 0xC || type == 0xD ? 0 : std::min(bytes.byte(), 127);
        if (type == 0x8 || type == 0x9) {
            add(type == 0x9 && second > 0 ? MidiEvent::strike : MidiEvent::release, first, second, channel);
        } else if (type == 0xB && first == 0) {
            add(MidiEvent::bank, second, 0, channel);
        } else if (type == 0xB || type == 0xC) {
            add(type == 0xB ? MidiEvent::control : MidiEvent::program, first, second, channel);
        }
    }

    MidiEvents& midi_;
    std::map<std::string_view, int>& devices_;
    std::size_t first_event_;
    MidiEvent now_;
    std::optional<int> port_;
};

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
    std::map<std::string_view, int> devices;
    while (bytes.left() >= 8) {
        const std::string_view name = bytes.take(4);
        const std::size_t size = bytes.number(4);
        const Bytes chunk(bytes.take(std::min(size, bytes.left())));
        if (name != "MTrk") continue;
        const std::int64_t start = type == 2 && !events.empty() ? events.back().tick : 0;
        TrackReader(midi, devices, start).read(chunk);
    }
    if (events.empty()) throw Error("the MIDI file has no tracks");
    if (type == 0 && midi.track_names.size() == 1) midi.track_names.front().clear();
    std::ranges::stable_sort(events, {}, [](const MidiEvent& event) {
        return std::pair(event.tick, std::min(event.kind, MidiEvent::strike));
    });
    return midi;
}

}  // namespace earscore
