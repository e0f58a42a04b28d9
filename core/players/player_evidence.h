#pragma once

// What is kept of the players network's rows: little enough for a recording of any length.

#include <array>
#include <span>
#include <vector>

#include "numeric/table.h"
#include "players/player_heads.h"

namespace earscore {

struct SungFrame {
    float onset = 0;
    float voiced = 0;
    float pitch = 0;  ///< of the note that is being sung: a MIDI number, which need not be whole
};

struct PulseFrame {
    float beat = 0;
    float downbeat = 0;
};

/// Its frames count from the first sample that was heard.
struct PlayerEvidence {
    static constexpr int frames_a_chord_row = 4;

    std::vector<SungFrame> sung;
    std::vector<PulseFrame> pulse;
    std::vector<float> speech;
    Table chords{0, heard_chord_count};          ///< the sums of so many frames' probabilities
    std::array<double, lineup_count> lineups{};  ///< frames of music, shared out by their probabilities
    /// For each of the notes: the mean, over its length, of each timbre's chance to sound on its key.
    std::vector<TimbreShares> timbres;

    double share_of(Lineup lineup) const;
};

class EvidenceGatherer {
public:
    /// The notes are in order of onset, and must outlive it.
    explicit EvidenceGatherer(std::span<const Note> notes);

    /// Takes the next row.
    void push(std::span<const float> row);
    const PlayerEvidence& evidence() const { return evidence_; }

private:
    void follow_notes(std::span<const float> row, int frame);

    std::span<const Note> notes_;
    int next_note_ = 0;
    std::vector<int> sounding_;
    PlayerEvidence evidence_;
};

}  // namespace earscore
