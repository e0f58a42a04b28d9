#pragma once

// A performance together with how it is read: everything that a score is written from.

#include <optional>
#include <string>
#include <vector>

#include "earscore/fraction.h"
#include "earscore/key.h"
#include "earscore/metre.h"
#include "earscore/performance.h"

namespace earscore {

/// On an instrument with one staff, every note is `right`.
enum class Hand { right, left };

enum class Role {
    principal,
    grace,     ///< written small, before the principal note at its onset
    ornament,  ///< played as part of a trill or mordent, and written as its sign
};

enum class Ornament { none, trill, mordent, inverted_mordent };

/// A note's place in the score, in the grid's beats.
struct NoteRhythm {
    Fraction onset;
    Fraction value;  ///< 0 unless the note is principal
    Role role = Role::principal;
    Ornament ornament = Ornament::none;
};

/// Another way to count the piece. Given as hints, its signature and tempo select it.
struct Reading {
    TimeSignature signature;
    double tempo = 0;  ///< beats a minute
    double probability = 0;
};

/// From this time on, the line that is played lies so far above its note.
struct Bend {
    Seconds time = 0;
    double cents = 0;
};

/// What was heard every 20 ms, a row each.
struct Frames {
    static constexpr int bands = 300;  ///< three a semitone
    static constexpr int lowest_pitch = 20;

    Seconds start = 0;
    std::vector<float> sounding;          ///< rows of 88 probabilities
    std::vector<unsigned char> spectrum;  ///< rows of `bands` log magnitudes
};

/// A member that is empty has not been decided yet; `complete` in transcribe.h decides the rest.
struct Transcription {
    std::string title;  ///< UTF-8
    Performance performance;
    BeatGrid grid;
    std::vector<KeyChange> keys;
    std::vector<Hand> hands;          ///< one for each note
    std::vector<NoteRhythm> rhythms;  ///< one for each note
    std::vector<int> spellings;       ///< one for each note
    bool swing = false;               ///< pairs of eighths were played long and short, and are written even
    std::vector<Reading> other_readings;
    std::vector<int> doubtful_beats;  ///< indices into the grid
    std::optional<double> tuning;     ///< of a recording: cents above A = 440 Hz
    std::vector<Bend> bends;          ///< of a recording, on request
    Frames frames;                    ///< likewise; not kept in the JSON
};

/// No score may be longer.
inline constexpr int most_bars = 100'000;

/// Throws `Error` if it has no notes, or is past `most_bars` or the limits in performance.h.
void check_size(const Transcription& transcription);

/// Whether the rhythms still belong to their notes, hands and beats after an edit, and can be written.
bool has_writable_rhythms(const Transcription& transcription);

/// The bars that hold a complete transcription's notes.
std::vector<BarSpan> bars_of(const Transcription& transcription);

/// 0 for a pickup bar, else 1.
int first_bar_number(const Transcription& transcription, const std::vector<BarSpan>& bars);

/// The numbers of the bars in which at least half the beats are doubtful.
std::vector<int> doubtful_bars(const Transcription& transcription);

/// The written onset of the first note.
Fraction first_onset(const Transcription& transcription);

}  // namespace earscore
