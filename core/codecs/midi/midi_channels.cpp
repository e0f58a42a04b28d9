#include "midi/midi_channels.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace earscore {
namespace {

enum Controller {
    data_entry = 6,
    sustain = 64,
    sostenuto = 66,
    private_parameter_low = 98,
    private_parameter_high = 99,
    parameter_low = 100,
    parameter_high = 101,
    all_sound_off = 120,
    reset_controllers = 121,
    all_notes_off = 123,  // so do the changes of mode above it
};

enum Bank { gm2_drums = 120, gm2_melody = 121, xg_effects_kit = 126, xg_drums = 127 };

constexpr std::pair no_parameter(127, 127);
constexpr std::pair coarse_tuning(0, 2);

/// One key of one track: tracks that share a channel do not release each other's notes.
struct KeyState {
    std::deque<std::size_t> notes;
    int spare_strikes = 0;  // that the file has no release for
};

/// What a reset undoes. Programs are not among it, since files often send their reset late.
struct Setup {
    std::optional<bool> is_drum_part;  // by system exclusive
    std::optional<int> next_bank;
    std::optional<int> bank;
    int tuning = 0;  // semitones
};

struct Channel {
    Setup setup;
    std::optional<int> program;
    // Tracks that share the channel, and each choose a program before the same note, each mean their own.
    std::map<int, int> own_programs;
    bool has_sounded = false;
    bool programs_are_used = false;
    std::pair<int, int> parameter = no_parameter;

    std::map<std::pair<int, int>, KeyState> keys;  // by track and key
    bool sustain_is_down = false;
    std::optional<std::size_t> pedal;  // the span that is open
    bool sostenuto_is_down = false;
    std::map<std::size_t, bool> caught;  // notes under the sostenuto pedal, and whether their keys are up
};

class Synthesiser {
public:
    explicit Synthesiser(const std::vector<MidiEvent>& events) : end_(events.back().tick) {
        for (const MidiEvent& event : events) {
            if (event.kind == MidiEvent::reset) standards_.insert(static_cast<MidiStandard>(event.first));
            if (event.kind == MidiEvent::strike) ++key_of(event).spare_strikes;
            if (event.kind == MidiEvent::release) --key_of(event).spare_strikes;
        }
    }

    void follow(const MidiEvent& event) {
        Channel& channel = channels_[event.channel];
        switch (event.kind) {
            case MidiEvent::reset:
                for (int index = 0; index < channels_a_port; ++index) channels_[event.channel + index].setup = {};
                port_tunings_.erase(event.channel / channels_a_port);
                break;
            case MidiEvent::drum_part:
                channel.setup.is_drum_part = event.first != 0;
                channel.setup.bank = channel.setup.next_bank = std::nullopt;
                break;
            case MidiEvent::master_tuning: port_tunings_[event.channel / channels_a_port] = event.first; break;
            case MidiEvent::bank:
                // A bank waits for the next program change, but files leave that out at their start.
                channel.setup.next_bank = event.first;
                if (!channel.has_sounded) channel.setup.bank = event.first;
                break;
            case MidiEvent::program:
                if (std::exchange(channel.programs_are_used, false)) channel.own_programs.clear();
                channel.program = channel.own_programs[event.track] = event.first;
                channel.setup.bank = channel.setup.next_bank;
                break;
            case MidiEvent::strike: strike(event, channel); break;
            case MidiEvent::release: release_first(key_of(event), channel, event.tick); break;
            case MidiEvent::control: control(event, channel); break;
            default: break;
        }
    }

    MidiPlaying finish() { return std::move(playing_); }

private:
    KeyState& key_of(const MidiEvent& event) { return channels_[event.channel].keys[{event.track, event.first}]; }

    bool plays_drums(int channel) const {
        const Setup& setup = channels_.at(channel).setup;
        const bool is_gs = standards_.contains(MidiStandard::gs);
        const bool is_xg = standards_.contains(MidiStandard::xg);
        if (setup.bank == gm2_drums || setup.bank == gm2_melody) return setup.bank == gm2_drums;
        // GS has the melodic sounds of an older synthesiser in XG's drum banks.
        if ((setup.bank == xg_drums || setup.bank == xg_effects_kit) && (is_xg || !is_gs)) return true;
        // Only in XG does an ordinary bank take the tenth channel from the drums.
        return setup.is_drum_part.value_or(channel % channels_a_port == 9 && !(setup.bank && is_xg && !is_gs));
    }

    void strike(const MidiEvent& event, Channel& channel) {
        channel.has_sounded = channel.programs_are_used = true;
        if (plays_drums(event.channel)) return;
        KeyState& key = key_of(event);
        if (!key.notes.empty() && key.spare_strikes-- > 0) release_first(key, channel, event.tick);
        const int pitch = event.first + channel.setup.tuning + port_tunings_[event.channel / channels_a_port];
        std::erase_if(channel.caught, [&](const auto& caught) {
            MidiNote& note = playing_.notes[caught.first];
            const bool ends = caught.second && note.pitch == pitch;
            if (ends) note.offset = event.tick;
            return ends;
        });
        set_sustain(event, channel, channel.sustain_is_down);  // it may have stayed down through an "all sound off"
        const auto own = channel.own_programs.find(event.track);
        const int program = own != channel.own_programs.end() ? own->second : channel.program.value_or(0);
        key.notes.push_back(playing_.notes.size());
        playing_.notes.push_back({event.tick,
                                  end_,
                                  std::clamp(pitch, 0, 127),
                                  event.second,
                                  {event.track, event.channel, program, channel.program.has_value()}});
    }

    void release_first(KeyState& key, Channel& channel, std::int64_t tick) {
        if (key.notes.empty()) return;
        if (const auto caught = channel.caught.find(key.notes.front()); caught != channel.caught.end()) {
            caught->second = true;
        } else {
            playing_.notes[key.notes.front()].offset = tick;
        }
        key.notes.pop_front();
    }

    /// A note of this very tick stays: it was meant to follow, and another track's message only overtook it.
    void release_all(Channel& channel, std::int64_t tick) {
        for (auto& [name, key] : channel.keys) {
            for (; !key.notes.empty() && playing_.notes[key.notes.front()].onset < tick; --key.spare_strikes)
                release_first(key, channel, tick);
        }
    }

    void end_span(Channel& channel, std::int64_t tick) {
        if (const auto span = std::exchange(channel.pedal, std::nullopt)) playing_.pedal[*span].up = tick;
    }

    void set_sustain(const MidiEvent& event, Channel& channel, bool is_down) {
        channel.sustain_is_down = is_down;
        if (!is_down) end_span(channel, event.tick);
        if (!is_down || channel.pedal || plays_drums(event.channel)) return;
        channel.pedal = playing_.pedal.size();
        playing_.pedal.push_back({event.tick, end_, event.channel});
    }

    void let_go_of_caught(Channel& channel, std::int64_t tick) {
        for (const auto& [note, is_released] : std::exchange(channel.caught, {})) {
            if (is_released) playing_.notes[note].offset = tick;
        }
    }

    void set_sostenuto(Channel& channel, std::int64_t tick, bool is_down) {
        if (std::exchange(channel.sostenuto_is_down, is_down) == is_down) return;
        if (!is_down) return let_go_of_caught(channel, tick);
        for (const auto& [name, key] : channel.keys) {
            if (!key.notes.empty()) channel.caught[key.notes.back()] = false;
        }
    }

    void control(const MidiEvent& event, Channel& channel) {
        switch (event.first) {
            case sustain: set_sustain(event, channel, event.second >= 64); break;
            case sostenuto: set_sostenuto(channel, event.tick, event.second >= 64); break;
            case parameter_high: channel.parameter.first = event.second; break;
            case parameter_low: channel.parameter.second = event.second; break;
            case private_parameter_high:
            case private_parameter_low: channel.parameter = no_parameter; break;
            case data_entry:
                if (channel.parameter == coarse_tuning) channel.setup.tuning = event.second - 64;
                break;
            case reset_controllers:
                set_sustain(event, channel, false);
                set_sostenuto(channel, event.tick, false);
                channel.parameter = no_parameter;
                break;
            case all_sound_off:
                release_all(channel, event.tick);
                let_go_of_caught(channel, event.tick);
                end_span(channel, event.tick);
                break;
            default:
                if (event.first >= all_notes_off) release_all(channel, event.tick);
        }
    }

    std::int64_t end_;
    std::set<MidiStandard> standards_;
    std::map<int, Channel> channels_;
    std::map<int, int> port_tunings_;
    MidiPlaying playing_;
};

}  // namespace

MidiPlaying play_channels(const std::vector<MidiEvent>& events) {
    Synthesiser synthesiser(events);
    for (const MidiEvent& event : events) synthesiser.follow(event);
    return synthesiser.finish();
}

}  // namespace earscore
