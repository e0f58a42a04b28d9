#pragma once

#include "inference/note_reading.h"
#include "metre/beat_tracking.h"

namespace earscore {

/// How a performance is counted, and the note network's reading of it on that count.
struct Metre {
    BeatGrid grid;
    NoteReading notes;
    std::vector<Reading> readings;  ///< of the longest movement, the likeliest first
    std::vector<int> doubtful_beats;
};

/// Counts each movement on its own, in two stages, since the first is enough to check a MIDI file's own beats.
class MetreFinder {
public:
    /// Has the beat network find the beats. The arguments must outlive this.
    MetreFinder(const Performance& performance, const Models& models, const Hints& hints);

    /// With the beat network's bars.
    BeatGrid first_grid() const;

    /// Has the note network read the performance on those beats. Unless the hints have settled the bars, they are
    /// then drawn again by the votes of both networks, for the note network sees the harmony beat by beat.
    Metre finish();

private:
    NoteReading read_bars(const Performance& movement, BeatTracking& tracking) const;

    const Performance& performance_;
    const Models& models_;
    const Hints& hints_;
    std::vector<Performance> movements_;
    std::vector<BeatTracking> trackings_;
};

/// Moves each beat to the middle of the notes that are written on it, where a chord's notes were not struck together.
void settle_beats_on_notes(Transcription& transcription);

}  // namespace earscore
