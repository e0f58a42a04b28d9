#include "midi/midi_reader.h"

#include <algorithm>
#include <map>

#include "midi/midi_layers.h"
#include "midi/midi_lyrics.h"
#include "midi/midi_roster.h"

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

    Seconds time_at(std::int64_t tick) const { return time_at(static_cast<double>(tick)); }
    Seconds time_at(double tick) const {
        const Span& span =
            *std::prev(std::ranges::upper_bound(spans_.begin() + 1, spans_.end(), tick, {}, &Span::tick));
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

/// A file's pitched notes, each once, and who plays them.
struct Ensemble {
    explicit Ensemble(const MidiEvents& midi) : playing(without_layers(midi)), roster(midi, playing.notes) {}

    static MidiPlaying without_layers(const MidiEvents& midi) {
        const TempoMap map(midi.division, midi.events);
        MidiPlaying playing = play_channels(midi.events);
        remove_layers(playing.notes, midi.division, [&](std::int64_t tick) { return map.time_at(tick); });
        std::ranges::stable_sort(playing.notes, {},
                                 [](const MidiNote& note) { return std::pair(note.onset, note.pitch); });
        return playing;
    }

    MidiPlaying playing;
    Roster roster;
};

/// A part's pedal is down while it is on any of its channels.
std::vector<Pedal> collect_pedal(const Ensemble& ensemble, const TempoMap& map) {
    std::map<int, std::vector<Pedal>> by_channel;
    for (const MidiPedal& span : ensemble.playing.pedal)
        by_channel[span.channel].push_back({map.time_at(span.down), map.time_at(span.up)});
    std::map<int, std::vector<Pedal>> by_part;
    for (const auto& [channel, spans] : by_channel) {
        for (const int part : ensemble.roster.parts_on(channel))
            by_part[part].insert(by_part[part].end(), spans.begin(), spans.end());
    }
    std::vector<Pedal> pedal;
    for (const auto& [part, spans] : by_part) {
        for (Pedal span : joined_pedal(spans)) {
            if (ensemble.roster.parts().size() > 1) span.part = part;
            pedal.push_back(span);
        }
    }
    std::ranges::stable_sort(pedal, {}, &Pedal::down);
    return pedal;
}

using Signatures = std::map<double, TimeSignature>;  // by tick

Signatures signatures_of(const MidiEvents& midi) {
    Signatures signatures{{0, {}}};
    for (const MidiEvent& event : midi.events) {
        if (event.kind == MidiEvent::signature)
            signatures[static_cast<double>(event.tick)] = {event.first, event.second};
    }
    return signatures;
}

/// MIDI has no pickups, so notation programs write one as a short first bar. In music that changes its metre from
/// bar to bar, a short one is just a bar.
bool opens_with_a_pickup(const Signatures& signatures, int division) {
    if (signatures.size() < 2) return false;
    const auto ticks_of = [&](TimeSignature signature) { return signature.bar_length().to_double() * division; };
    const auto [start, signature] = *std::next(signatures.begin());
    const auto change = std::find_if(std::next(signatures.begin()), signatures.end(),
                                     [&, first = signature](const auto& later) { return later.second != first; });
    return start <= ticks_of(signatures.begin()->second) && start < ticks_of(signature) &&
           (change == signatures.end() || change->first > start + ticks_of(signature));
}

std::optional<BeatGrid> claimed_grid(const MidiEvents& midi, const TempoMap& map) {
    const Signatures signatures = signatures_of(midi);
    const bool has_pickup = opens_with_a_pickup(signatures, midi.division);
    BeatGrid grid;
    for (auto section = std::next(signatures.begin(), has_pickup ? 1 : 0); section != signatures.end(); ++section) {
        const auto [start, signature] = *section;
        const double step = signature.beat_length().to_double() * midi.division;
        const auto next = std::next(section);
        const double end = next != signatures.end()
                               ? next->first - step / 2
                               : std::max(start, static_cast<double>(midi.events.back().tick)) + 2 * step;
        const int first = has_pickup && grid.beats.empty() ? -static_cast<int>(start / step) : 0;
        for (int beat = first; start + beat * step < end; ++beat) {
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
    const Ensemble ensemble(midi);
    const Roster& roster = ensemble.roster;
    for (const MidiNote& note : ensemble.playing.notes) {
        contents.performance.notes.push_back(
            {map.time_at(note.onset), map.time_at(note.offset), note.pitch, note.velocity, 1, roster.part_of(note)});
        const int track = note.source.track;
        if (midi.track_names[track] == "Right hand") contents.hands.push_back(Hand::right);
        if (midi.track_names[track] == "Left hand") contents.hands.push_back(Hand::left);
    }
    if (contents.hands.size() != contents.performance.notes.size()) contents.hands.clear();
    if (!roster.parts().empty()) contents.performance.parts = roster.parts();
    contents.performance.pedal = collect_pedal(ensemble, map);
    contents.lyrics = lyrics_of(midi.texts, [&](std::int64_t tick) { return map.time_at(tick); });
    const auto sets_time = [](const MidiEvent& event) {
        return event.kind == MidiEvent::tempo || event.kind == MidiEvent::signature;
    };
    if (midi.division < 0x8000 && std::ranges::any_of(midi.events, sets_time)) contents.grid = claimed_grid(midi, map);
    contents.states_pickup = opens_with_a_pickup(signatures_of(midi), midi.division);
    for (const MidiEvent& event : midi.events) {
        contents.states_time_signature |= event.kind == MidiEvent::signature;
        if (event.kind != MidiEvent::key) continue;
        const KeyChange change{map.time_at(event.tick), {event.first, event.second == 1}};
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
    const Ensemble ensemble(midi);
    score.parts = ensemble.roster.parts();
    for (const MidiNote& note : ensemble.playing.notes) {
        const double onset = 2 * even.time_at(note.onset);
        score.notes.push_back(
            {onset, std::max(1e-3, 2 * even.time_at(note.offset) - onset), note.pitch, ensemble.roster.part_of(note)});
    }
    const std::vector<Beat> beats =
        counts_frames ? std::vector<Beat>{} : claimed_grid(midi, even).value_or(BeatGrid{}).beats;
    const auto pickup = static_cast<int>(std::ranges::find(beats, true, &Beat::downbeat) - beats.begin());
    int bar = 0;
    int number = beats.empty() ? 0 : beats.front().signature.beats() - pickup;
    for (const Beat& beat : beats) {
        bar += beat.downbeat ? 1 : 0;
        number = beat.downbeat ? 1 : number + 1;
        score.beats.push_back({2 * beat.time, std::to_string(bar), number});
    }
    return score;
}

}  // namespace earscore
