#pragma once

// Says who plays each note while the sound is still coming, by casting its last few seconds again and again.

#include <deque>
#include <functional>

#include "earscore/hearing.h"
#include "players/lineup.h"
#include "players/player_listener.h"

namespace earscore {

class LiveCasting {
public:
    /// Told a note and the General MIDI program of its player.
    using Report = std::function<void(const Note& note, int program)>;

    /// `instruments` are as for `cast_players`. A note is reported within 1.5 s of its onset, and again of its end.
    LiveCasting(const Models& models, HearingOptions options, std::vector<int> instruments, Report struck,
                Report ended);

    void push(std::span<const float> samples);
    /// Call it once, after the last block.
    void finish();

private:
    struct Sounding {
        Note note;
        int program = 0;
        bool is_sung = false;
    };

    Casting cast_recent() const;
    void report_up_to(Seconds horizon);
    Seconds end_of(const Sounding& sounding, const Casting& casting) const;

    HearingOptions options_;
    std::vector<int> instruments_;
    Report struck_;
    Report ended_;
    std::deque<Note> heard_;  // the recent notes, whose offset is infinite until they end
    Table rows_{0, player_heads::width};
    double dropped_rows_ = 0;
    std::size_t samples_ = 0;
    Seconds reported_ = -1;
    std::vector<Sounding> sounding_;
    Listener listener_;
    PlayerListener players_;
};

}  // namespace earscore
