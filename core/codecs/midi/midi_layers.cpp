#include "midi/midi_layers.h"

#include <algorithm>
#include <map>
#include <utility>

#include "model/instruments.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr Seconds widest_lag = 0.012;  // a MIDI cable needs a millisecond for each note of a chord
constexpr int most_layers = 4;
constexpr int fewest_notes = 4;
constexpr double nearly_all = 0.9;

/// What one source plays.
struct Sound {
    int notes = 0;
    int on_the_grid = 0;
    int in_chords = 0;
    Seconds latest = -1;
    std::map<MidiSource, std::vector<int>> doublings;  // the notes of each other source that coincide with its own
};

bool is_keyboard(const MidiSource& source) { return style_of(source.program).staves == 2; }

/// Keyboards, bells, strings, voices and pads.
bool suits_a_layer(const MidiSource& source) {
    return source.program < 24 || (source.program >= 48 && source.program <= 54) || source.program >= 88;
}

std::map<MidiSource, Sound> sounds_of(const std::vector<MidiNote>& notes, int division,
                                      const std::function<double(std::int64_t)>& time_at) {
    std::map<MidiSource, Sound> sounds;
    std::vector<std::vector<int>> by_pitch(128);
    const auto are_near = [&](std::int64_t a, std::int64_t b) {
        return std::abs(time_at(a) - time_at(b)) < widest_lag;
    };
    for (int index = 0; index < count(notes); ++index) {
        const MidiNote& note = notes[index];
        Sound& sound = sounds[note.source];
        const Seconds time = time_at(note.onset);
        ++sound.notes;
        sound.on_the_grid += 12 * note.onset % division == 0 || 8 * note.onset % division == 0 ? 1 : 0;
        sound.in_chords += time - std::exchange(sound.latest, time) < 0.05 ? 1 : 0;
        std::vector<int>& earlier = by_pitch[note.pitch];
        for (int back = 1; back < most_layers && back <= count(earlier); ++back) {
            const int other = earlier[count(earlier) - back];
            const MidiNote& doubling = notes[other];
            if (!are_near(doubling.onset, note.onset)) break;
            if (doubling.source.channel == note.source.channel || !are_near(doubling.offset, note.offset)) continue;
            sound.doublings[doubling.source].push_back(other);
            sounds[doubling.source].doublings[note.source].push_back(index);
        }
        earlier.push_back(index);
    }
    return sounds;
}

/// Parts in unison are common in sequenced scores, so agreement alone does not make a layer.
bool is_layer(const MidiSource& copy, const MidiSource& main, const std::map<MidiSource, Sound>& sounds) {
    const Sound& sound = sounds.at(main);
    const int shared = count(sound.doublings.at(copy));
    if (shared < fewest_notes || shared < nearly_all * sounds.at(copy).notes) return false;
    const bool doubles_a_keyboard = is_keyboard(main) && shared >= nearly_all * sound.notes;
    if (copy.track != main.track) {
        // A bass that doubles a pianist's left hand is a player.
        const bool is_one_hand = std::ranges::any_of(sounds, [&](const auto& other) {
            return other.first != main && other.first != copy && is_keyboard(other.first);
        });
        return doubles_a_keyboard && 10 * sound.in_chords > sound.notes && suits_a_layer(copy) && !is_one_hand;
    }
    const bool is_played_by_hand = 2 * sound.on_the_grid < sound.notes;  // and no two players agree so well
    return doubles_a_keyboard || is_played_by_hand;
}

}  // namespace

void remove_layers(std::vector<MidiNote>& notes, int division, const std::function<double(std::int64_t)>& time_at) {
    if (std::ranges::all_of(notes, [&](const MidiNote& note) { return note.source == notes.front().source; })) return;
    const std::map<MidiSource, Sound> sounds = sounds_of(notes, division, time_at);
    std::map<MidiSource, MidiSource> mains;  // of each source that has a layer, or is one
    std::vector<bool> is_copy(notes.size());
    for (const bool keyboards : {true, false}) {
        for (const auto& [main, sound] : sounds) {
            if (is_keyboard(main) != keyboards || mains.contains(main)) continue;
            for (const auto& [copy, doublings] : sound.doublings) {
                if (mains.contains(copy) || !is_layer(copy, main, sounds)) continue;
                mains[main] = mains[copy] = main;
                for (const int note : doublings) is_copy[note] = true;
            }
        }
    }
    std::vector<MidiNote> kept;
    for (int index = 0; index < count(notes); ++index) {
        if (is_copy[index]) continue;
        MidiNote& note = kept.emplace_back(notes[index]);
        if (const auto main = mains.find(note.source); main != mains.end()) note.source = main->second;
    }
    notes = std::move(kept);
}

}  // namespace earscore
