#pragma once

// Follows a player through a score, as the playing arrives:
//
//     earscore::Follower follower("minuet.musicxml", models);
//     for (const earscore::Place& place : follower.hear(samples)) show(place.bar, place.beat);
//
// It uses only what it has been given so far. It waits at a stop, and finds the player again after a restart or a jump.

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "earscore/hearing.h"

namespace earscore {

/// A beat or a chord that the player has reached.
struct Place {
    Seconds time = 0;     ///< how much of the take had been given when this was known
    std::string bar;      ///< its number, as printed
    double beat = 1;      ///< in the bar, from 1; 2.5 is halfway from the second to the third
    int bar_index = 0;    ///< among the printed bars, from 0
    int note = -1;        ///< one that is struck here, among the score's <note> elements, from 0; -1 if none is
    bool jumped = false;  ///< the music does not lead here from the place before
};

/// One take, by sound or by keys. Each call returns the places that have been reached since the call before, in order.
/// One thread may use it at a time.
class Follower {
public:
    /// The score is MusicXML, MIDI or earscore's JSON. Throws `Error`, naming the file, if it cannot be read.
    Follower(const std::filesystem::path& score, const Models& models);
    ~Follower();

    /// The next mono samples, at `hearing_rate`. The places do not depend on the size of the blocks.
    std::vector<Place> hear(std::span<const float> samples);

    /// A key goes down. Throws `Error` unless the pitch is from 0 to 127, and the time within `longest_input`.
    std::vector<Place> strike(Seconds time, int pitch);
    /// No key has gone down up to this time. Beats on which nothing is struck pass by the player's tempo.
    std::vector<Place> wait_until(Seconds time);

    /// The whole take from a file, as if it were being played: sound, MIDI or earscore's JSON.
    std::vector<Place> replay(const std::filesystem::path& take, const Progress& progress = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace earscore
