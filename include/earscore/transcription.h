#pragma once

// The document: a performance together with how it is read, which is everything that a score is written from.
// editing.h changes it, and docs/architecture.md draws it.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "earscore/fraction.h"
#include "earscore/key.h"
#include "earscore/metre.h"
#include "earscore/performance.h"
#include "earscore/timeline.h"
#include "earscore/written_note.h"

namespace earscore {

/// Another way to count the piece. Given as hints, its signature and tempo select it.
struct Reading {
    TimeSignature signature;
    double tempo = 0;  ///< beats a minute
    double probability = 0;
};

/// From this time on, the line that a part plays lies so far above its note.
struct Bend {
    Seconds time = 0;
    double cents = 0;
    int part = 0;
};

/// What was heard every 20 ms, a row each.
struct Frames {
    static constexpr int bands = 300;  ///< three a semitone
    static constexpr int lowest_pitch = 20;

    Seconds start = 0;
    std::vector<float> sounding;          ///< rows of 88 probabilities
    std::vector<unsigned char> spectrum;  ///< rows of `bands` log magnitudes
};

/// What is playing in a recording.
enum class Lineup {
    piano,
    solo,      ///< any other instrument alone
    singing,   ///< one voice alone
    ensemble,  ///< a part for each player
    song,      ///< a voice with an accompaniment
    band,      ///< a rhythm section, with no one singing
};

/// How the score is printed: options of the group "Style" in settings.h, by name, as text.
using ScoreStyle = std::map<std::string, std::string, std::less<>>;

/// It is *complete* when it has beats and keys, and `notes` has a written note for each played one, in the same order.
/// `complete` in transcribe.h makes it so, also after played notes have been added, changed or removed.
struct Transcription {
    std::string title;  ///< UTF-8
    Performance performance;
    std::vector<WrittenNote> notes;
    std::vector<Spanner> spanners;

    // The timeline.
    BeatGrid grid;
    std::vector<KeyChange> keys;
    std::vector<ChordChange> chords;
    std::vector<TempoMark> tempi;
    std::vector<DynamicMark> dynamics;
    std::vector<ClefChange> clefs;
    std::vector<Repeat> repeats;
    std::vector<Syllable> lyrics;
    std::vector<StandingHints> hints;

    ScoreStyle style;
    bool swing = false;  ///< pairs of eighths were played long and short, and are written even
    std::vector<Reading> other_readings;
    std::vector<int> doubtful_beats;  ///< indices into the grid
    std::optional<Lineup> lineup;     ///< of a recording
    std::optional<double> tuning;     ///< of a recording: cents above the reference pitch
    double reference_pitch = 440;     ///< Hz, of the A that a recording's notes are named by
    std::vector<Bend> bends;          ///< of a recording, on request
    Frames frames;                    ///< likewise; not kept in the JSON
};

/// No score may be longer.
inline constexpr int most_bars = 100'000;

/// Throws `Error` if it has no notes, or is past `most_bars` or the limits in performance.h.
void check_size(const Transcription& transcription);

/// Whether it is complete, and its rhythms can be written.
bool is_complete(const Transcription& transcription);

/// Throws `Error` if it is not. Whatever writes or explains a score calls this first.
void check_complete(const Transcription& transcription);

// The rest throw `Error` if there are no beats or no written notes.

/// The bars that hold the written notes.
std::vector<BarSpan> bars_of(const Transcription& transcription);

/// 0 for a pickup bar, else 1.
int first_bar_number(const Transcription& transcription, const std::vector<BarSpan>& bars);

/// The numbers of the bars in which at least half the beats are doubtful.
std::vector<int> doubtful_bars(const Transcription& transcription);

/// The written onset of the first note.
Fraction first_onset(const Transcription& transcription);

}  // namespace earscore
