#include "formats/midi_reader.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "formats/midi_events.h"
#include "formats/text.h"
#include "music/instruments.h"
#include "music/statistics.h"

namespace earscore {
namespace {

constexpr std::size_t most_beats = 1'000'000;

class TempoMap {
public:
    TempoMap(int division, const std::vector<MidiEvent>& events) {
        if (division >= 0x8000) {
            const int frames = 256 - (division >> 8);
            spans_.push_back({0, 0, 1 / ((frames == 29 ? 29.97 : frames) * (division & 0xFF))});
            return;
        }
        spans_.push_back({0, 0, 0.5 / division});
        for (const MidiEvent& event : events) {
            const auto tick = static_cast<double>(event.tick);
            if (event.kind == MidiEvent::tempo) spans_.push_back({tick, time_at(tick), event.first * 1e-6 / division});
        }
    }

    Seconds time_at(double tick) const {
        const Span& span = *std::prev(std::ranges::upper_bound(spans_, tick, {}, &Span::tick));
        return span.time + (tick - span.tick) * span.tick_length;
    }

private:
    struct Span {
        double tick;
        Seconds time;
        Seconds tick_length;
    };
    std::vector<Span> spans_;
};

/// Tells the players apart: by track and channel, but all pianos are one, since files give each hand its own.
class Roster {
public:
    explicit Roster(const MidiEvents& midi) {
        std::array<int, 16> programs{};
        std::map<Player, int> players;  // with their programs
        for (const MidiEvent& event : midi.events) {
            if (event.kind == MidiEvent::program) programs.at(event.channel) = event.first;
            if (event.kind == MidiEvent::strike)
                players.try_emplace({event.track, event.channel}, programs.at(event.channel));
        }
        std::map<std::string_view, int> keyboards;
        for (const auto& [player, program] : players) {
            const InstrumentStyle style = style_of(program);
            indices_[player] =
                style.staves == 2 ? keyboards.try_emplace(style.name, count(parts_)).first->second : count(parts_);
            if (indices_[player] < count(parts_)) continue;
            parts_.push_back({program, style.name == "Instrument" ? clean_text(midi.track_names[player.first]) : ""});
        }
    }

    int part_of(const MidiEvent& strike) const { return indices_.at({strike.track, strike.channel}); }
    const std::vector<Part>& parts() const { return parts_; }

private:
    using Player = std::pair<int, int>;

    std::map<Player, int> indices_;
    std::vector<Part> parts_;
};

struct TrackNote {
    Note note;
    int track = 0;
};

/// Where strikes of one key overlap, the first release ends the first note. A note never released ends at its
/// key's next strike, or with the file.
std::vector<TrackNote> collect_notes(const std::vector<MidiEvent>& events, const TempoMap& map, const Roster& roster) {
    constexpr Seconds unreleased = -1;
    std::vector<TrackNote> notes;
    std::map<std::tuple<int, int, int>, std::deque<std::size_t>> held;
    std::map<std::tuple<int, int, int>, int> spare_strikes;
    for (const MidiEvent& event : events) {
        if (event.kind <= MidiEvent::release)
            spare_strikes[{event.track, event.channel, event.first}] += event.kind == MidiEvent::strike ? 1 : -1;
    }
    for (const MidiEvent& event : events) {
        if (event.kind > MidiEvent::release) continue;
        const Seconds now = map.time_at(static_cast<double>(event.tick));
        const std::tuple key{event.track, event.channel, event.first};
        auto& waiting = held[key];
        if (!waiting.empty() && (event.kind == MidiEvent::release || spare_strikes[key]-- > 0)) {
            notes[waiting.front()].note.offset = now;
            waiting.pop_front();
        }
        if (event.kind == MidiEvent::strike) {
            waiting.push_back(notes.size());
            notes.push_back({{now, unreleased, event.first, event.second, 1, roster.part_of(event)}, event.track});
        }
    }
    for (auto& [note, track] : notes) {
        if (note.offset == unreleased) note.offset = map.time_at(static_cast<double>(events.back().tick));
    }
    std::ranges::stable_sort(notes, {},
                             [](const TrackNote& played) { return std::pair(played.note.onset, played.note.pitch); });
    return notes;
}

/// The pedal is down while it is at least half down on any channel.
std::vector<Pedal> collect_pedal(const std::vector<MidiEvent>& events, const TempoMap& map) {
    std::vector<Pedal> spans;
    std::set<int> down;
    for (const MidiEvent& event : events) {
        if (event.kind != MidiEvent::pedal) continue;
        const Seconds now = map.time_at(static_cast<double>(event.tick));
        if (event.second >= 64) {
            if (down.empty()) spans.push_back({now, map.time_at(static_cast<double>(events.back().tick))});
            down.insert(event.channel);
        } else if (down.erase(event.channel) > 0 && down.empty()) {
            spans.back().up = now;
        }
    }
    return spans;
}

std::optional<BeatGrid> claimed_grid(const std::vector<MidiEvent>& events, const TempoMap& map, int division) {
    std::map<double, TimeSignature> signatures{{0, {}}};
    for (const MidiEvent& event : events) {
        if (event.kind == MidiEvent::signature)
            signatures[static_cast<double>(event.tick)] = {event.first, event.second};
    }
    BeatGrid grid;
    for (auto section = signatures.begin(); section != signatures.end(); ++section) {
        const auto [start, signature] = *section;
        const double step = signature.beat_length().to_double() * division;
        const auto next = std::next(section);
        const double end = next != signatures.end()
                               ? next->first - step / 2
                               : std::max(start, static_cast<double>(events.back().tick)) + 2 * step;
        for (int beat = 0; start + beat * step < end; ++beat) {
            if (grid.beats.size() > most_beats) return std::nullopt;
            grid.beats.push_back({map.time_at(start + beat * step), beat % signature.beats() == 0, signature});
        }
    }
    return grid;
}

}  // namespace

bool is_midi(std::string_view start) {
    return start.starts_with("MThd") ||
           (start.starts_with("RIFF") && start.size() >= 12 && start.substr(8, 4) == "RMID");
}

MidiContents read_midi(std::string_view file) {
    const MidiEvents midi = parse_midi(file);
    const TempoMap map(midi.division, midi.events);
    MidiContents contents{.damaged = midi.damaged};
    const Roster roster(midi);
    for (const auto& [note, track] : collect_notes(midi.events, map, roster)) {
        contents.performance.notes.push_back(note);
        if (midi.track_names[track] == "Right hand") contents.hands.push_back(Hand::right);
        if (midi.track_names[track] == "Left hand") contents.hands.push_back(Hand::left);
    }
    if (contents.hands.size() != contents.performance.notes.size()) contents.hands.clear();
    if (!roster.parts().empty()) contents.performance.parts = roster.parts();
    contents.performance.pedal = collect_pedal(midi.events, map);
    const auto sets_time = [](const MidiEvent& event) {
        return event.kind == MidiEvent::tempo || event.kind == MidiEvent::signature;
    };
    if (midi.division < 0x8000 && std::ranges::any_of(midi.events, sets_time))
        contents.grid = claimed_grid(midi.events, map, midi.division);
    for (const MidiEvent& event : midi.events) {
        contents.states_time_signature |= event.kind == MidiEvent::signature;
        if (event.kind != MidiEvent::key) continue;
        const KeyChange change{map.time_at(static_cast<double>(event.tick)), {event.first, event.second == 1}};
        if (!contents.keys.empty() && contents.keys.back().time == change.time) contents.keys.pop_back();
        if (contents.keys.empty() || contents.keys.back().key != change.key) contents.keys.push_back(change);
    }
    return contents;
}

UnfoldedScore read_midi_score(std::string_view file) {
    const MidiEvents midi = parse_midi(file);
    UnfoldedScore score;
    const bool counts_frames = midi.division >= 0x8000;
    for (const MidiEvent& event : midi.events) {
        if (event.kind == MidiEvent::tempo && !counts_frames)
            score.tempi.push_back({1.0 * event.tick / midi.division, event.first * 1e-6});
    }
    // Without its tempo map, the file runs at two quarters a second.
    const TempoMap even(midi.division, {});
    const Roster roster(midi);
    score.parts = roster.parts();
    for (const auto& [note, track] : collect_notes(midi.events, even, roster))
        score.notes.push_back({2 * note.onset, std::max(1e-3, 2 * (note.offset - note.onset)), note.pitch, note.part});
    int bar = 0;
    int number = 0;
    for (const Beat& beat :
         (counts_frames ? BeatGrid{} : claimed_grid(midi.events, even, midi.division).value_or(BeatGrid{})).beats) {
        bar += beat.downbeat ? 1 : 0;
        number = beat.downbeat ? 1 : number + 1;
        score.beats.push_back({2 * beat.time, std::to_string(bar), number});
    }
    return score;
}

}  // namespace earscore
