#pragma once

// Makes the players network's examples: pianists, singers, ensembles and bands, with exact labels, each one new.

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "augmentation/training_clip.h"
#include "earscore/hints.h"
#include "players/timbre.h"
#include "synthesis/sampler.h"

namespace earscore {

/// In place of a General MIDI program.
inline constexpr int drum_program = 128;
inline constexpr int speech_program = 129;

/// The columns of an example's targets. The first four are as in players/player_heads.h, and the rest hold numbers of
/// classes. `nothing` is silence, and `unknown_target` is not known.
namespace player_targets {
inline constexpr int lineup = 4;
inline constexpr int chord = 5;
inline constexpr int sung_key = 6;  ///< need not be whole
inline constexpr int timbre = 7;    ///< one for each key
inline constexpr int width = timbre + piano_keys;
inline constexpr float nothing = -1;
}  // namespace player_targets

/// Music to render.
struct BandPiece {
    struct Harmony {
        Seconds time = 0;
        int root = -1;       ///< a pitch class, or -1 for no chord
        unsigned tones = 0;  ///< a bit for each semitone above it
    };

    Performance performance;      ///< as it sounds, without a pedal
    std::vector<bool> has_tune;   ///< for each part
    std::vector<Tap> beats;       ///< none if they are not known
    std::vector<Harmony> chords;  ///< likewise
};

/// A real recording of one player.
struct Take {
    struct TakenNote {
        Seconds onset = 0;
        Seconds offset = 0;
        double pitch = 0;
    };

    Sound audio;
    std::vector<TakenNote> notes;
    int program = 0;
    Sound backing;  ///< what went with its beginning, if anything
};

struct Venue {
    std::map<int, std::vector<Instrument>> banks;  ///< by program
    std::vector<BandPiece> bands;
    std::vector<BandPiece> piano_pieces;
    std::vector<Take> takes;
    std::vector<Sound> rooms;
    // Shares of the examples that are given over to these, besides their usual ones.
    double line_share = 0;          ///< soloists and ensembles
    double real_soloist_share = 0;  ///< recordings of soloists, alone or mixed, with their timbres named

    HearingExample example(std::uint64_t seed, int frames) const;
};

/// The kind of instrument that a program's samples are played as.
Instrument::Kind kind_of_program(int program);

}  // namespace earscore
