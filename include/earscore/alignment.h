#pragma once

// Finds when each note of a score is played in a recording. Times are seconds in the recording; places are quarters
// from the start of the score, with its repeats and jumps written out.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "earscore/transcribe.h"

namespace earscore {

enum class AlignmentCost {
    network,    ///< the score against the hearing network's probabilities
    synthesis,  ///< the spectra of the recording and of the synthesised score (Turetsky & Ellis 2003); no network
};

struct AlignOptions {
    AlignmentCost cost = AlignmentCost::network;
    int threads = 0;  ///< 0 is one for each core
    Progress progress;
    std::function<void(const std::string& remark)> remark;
};

struct AlignedNote {
    double score_onset = 0;
    double score_duration = 0;  ///< 0 for a grace note
    int pitch = 60;             ///< as the score sounds it
    int part = 0;
    std::string id;              ///< the note's in the MusicXML, if it has one
    std::optional<Note> played;  ///< none if it was not; its confidence is that of its onset
};

struct AlignedBeat {
    Seconds time = 0;
    double score_onset = 0;
    std::string bar;   ///< its number, as printed
    int number = 1;    ///< in the bar
    double tempo = 0;  ///< beats a minute, to the next beat; 0 at the end of a passage
};

/// A stretch that is played straight through.
struct Passage {
    Seconds from = 0;
    Seconds to = 0;
    double score_from = 0;
    double score_to = 0;
    double confidence = 0;
};

struct Alignment {
    std::string title;
    std::filesystem::path recording;
    std::vector<Part> parts;
    std::vector<AlignedNote> notes;     ///< one for each note of the score, in its order; its first playing
    std::vector<AlignedNote> repeated;  ///< further playings, where a passage is played more often than it is written
    std::vector<Note> added;            ///< heard, but not in the score; only with the network or from MIDI
    std::vector<Pedal> pedal;
    std::vector<AlignedBeat> beats;  ///< in order of time, as are the passages
    std::vector<Passage> passages;
    int transposition = 0;         ///< semitones from the score up to the recording
    std::optional<double> tuning;  ///< cents above A = 440 Hz
    double confidence = 0;         ///< the mean over the notes of all passages
};

/// The recording is audio, video, MIDI or earscore's JSON; the score is MusicXML or MIDI.
/// Throws `Error`, naming the file, if one cannot be read or the score is not what is played.
Alignment align(const std::filesystem::path& recording, const std::filesystem::path& score, const Models& models,
                const AlignOptions& options = {});

/// The score's notes at the times, pitches and velocities that they were played with.
Performance performance_of(const Alignment& alignment);

/// docs/alignment.md describes each. `wav` reads the recording again.
const std::vector<Format>& alignment_formats();
std::string to_bytes(const Alignment& alignment, Format format);

}  // namespace earscore
