#pragma once

// One of the venue's clips in the making: who has played into it, and the targets that follow from that.

#include <span>

#include "augmentation/drawn_passage.h"
#include "earscore/transcription.h"
#include "simulation/venue.h"

namespace earscore {

class Gig {
public:
    /// The music begins at `opening`, if that is within the clip.
    Gig(int frames, std::optional<Seconds> opening);

    /// Of the notes that are not struck before the opening.
    void label_notes(std::span<const Note> notes, int program);
    /// The stretch of a take from `start` on, `shift` semitones higher and that much faster.
    void label_take(const Take& take, Seconds start, double shift, bool names_timbre);
    void label_beats_and_chords(const BandPiece& piece, const DrawnPassage& passage);
    /// Something plays of which no notes are known.
    void label_backing();
    void label_speech(Seconds until);

    /// How long each pitch class has sounded.
    const std::array<double, 12>& pitch_classes() const { return pitch_classes_; }
    Seconds opening() const { return clip.opening.value_or(-1e3); }
    /// Call it last.
    Table finish_targets();

    TrainingClip clip;
    bool has_rhythm_section = false;

private:
    void fill(int column, Seconds from, Seconds to, float value);
    void mark_peak(int column, Seconds time);
    std::optional<Lineup> lineup() const;

    Table targets_;
    std::vector<Timbre> players_;
    std::array<double, 12> pitch_classes_{};
    bool has_singer_ = false;
    bool has_backing_ = false;
};

}  // namespace earscore
