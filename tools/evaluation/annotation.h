#pragma once

// Either side of a comparison, with as much as its files say.

#include <filesystem>
#include <optional>
#include <vector>

#include "earscore/transcription.h"
#include "frames/pitch_frames.h"

namespace earscore {

struct AnnotatedNote {
    Note note;
    double detuning = 0;  ///< semitones above its pitch
    std::optional<Hand> hand;
    std::optional<int> fifths;
    std::optional<TimeSignature> signature;
    std::optional<int> spelling;
    std::optional<double> score_onset;  ///< quarters
    double score_duration = 0;          ///< 0 for a grace note
    std::optional<bool> on_downbeat;
    int voice = 0;  ///< 0 if it is not known
};

struct Annotation {
    std::vector<AnnotatedNote> notes;  ///< in the order of a `Performance`
    std::vector<Pedal> pedal;
    bool has_offsets = true;
    bool has_velocities = true;
    std::vector<Seconds> beats;
    std::vector<Seconds> downbeats;
    std::vector<KeyChange> keys;
    std::optional<std::vector<Note>> melody;
    std::vector<ChordChange> chords;  ///< the last only ends the one before, in a reference
    std::optional<double> rests;      ///< printed ones for each note, in a complete estimate
    std::vector<PitchFrame> frames;   ///< of a multi-pitch text
    Table probabilities;              ///< of an array: see `read_npy`
};

enum class Side { estimate, reference };

/// Reads JSON, MIDI, a multi-pitch file, or a table of notes or beats. NAME.beats.tsv gives the beats of a reference,
/// or of NAME.notes.tsv, that lies beside it; NAME.mid gives the pedal of NAME.notes.tsv; NAME.melody.tsv and
/// NAME.chords.lab give a reference's tune and chords. Throws `Error`, naming the file.
Annotation read_annotation(const std::filesystem::path& path, Side side);

/// A file's name without its extensions: that of "take.notes.tsv" and of "take.mid" is "take".
std::string piece_name(const std::filesystem::path& path);

}  // namespace earscore
