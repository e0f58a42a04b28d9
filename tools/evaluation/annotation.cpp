#include "evaluation/annotation.h"

#include "earscore/error.h"
#include "earscore/formats.h"
#include "evaluation/table_annotation.h"
#include "frames/pitch_frames.h"
#include "marking/markings.h"
#include "metre/true_grid.h"
#include "midi/midi_reader.h"
#include "numeric/indices.h"
#include "pipeline/input_kind.h"
#include "posix/read_file.h"
#include "text/unicode.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

constexpr Seconds early = 0.06;  // a note this much before a bar line belongs to the new bar

void add_written_rhythms(Transcription transcription, Annotation& annotation) {
    if (lacks_markings(transcription)) decide_markings(transcription);
    const std::vector<BarSpan> bars = bars_of(transcription);
    for (int index = 0; index < count(annotation.notes); ++index) {
        AnnotatedNote& note = annotation.notes[index];
        const NoteRhythm& rhythm = transcription.notes[index].rhythm;
        if (rhythm.role == Role::ornament) continue;
        const BarSpan& bar = bars[bar_at(bars, rhythm.onset)];
        note.signature = bar.signature;
        note.score_onset = quarters_at(bars, rhythm.onset).to_double();
        note.score_duration = quarters_at(bars, rhythm.onset + rhythm.value).to_double() - *note.score_onset;
        note.on_downbeat = rhythm.onset == bar.first_beat;
        const WrittenNote& written = transcription.notes[index];
        const int staff = 2 * written.staff.part + static_cast<int>(written.staff.hand);
        note.voice = rhythm.role == Role::principal ? voices_a_staff * staff + written.voice + 1 : 0;
    }
}

Annotation annotate(const Transcription& transcription) {
    Annotation annotation{.pedal = transcription.performance.pedal, .keys = transcription.keys};
    const BeatGrid& grid = transcription.grid;
    NoteFields undecided = transcription.notes.empty() ? NoteFields::all() : NoteFields();
    for (const WrittenNote& note : transcription.notes) undecided.add(note.undecided);
    const auto decides = [&](NoteField field) { return !undecided.has(field); };
    for (int index = 0; index < count(transcription.performance.notes); ++index) {
        AnnotatedNote& note = annotation.notes.emplace_back(AnnotatedNote{transcription.performance.notes[index]});
        if (decides(NoteField::hand)) note.hand = transcription.notes[index].staff.hand;
        if (decides(NoteField::spelling)) note.spelling = transcription.notes[index].spelling;
        if (!transcription.keys.empty()) note.fifths = key_at(transcription.keys, note.note.onset).fifths;
        if (!grid.beats.empty()) note.signature = grid.beat_at(grid.position_at(note.note.onset + early)).signature;
    }
    for (const Beat& beat : grid.beats) {
        annotation.beats.push_back(beat.time);
        if (beat.downbeat) annotation.downbeats.push_back(beat.time);
    }
    if (decides(NoteField::onset) && decides(NoteField::value) && is_complete(transcription))
        add_written_rhythms(transcription, annotation);
    return annotation;
}

/// A reference's tempo map counts only if its notes follow it. An estimate is taken at its word.
Annotation read_midi_annotation(const fs::path& path, Side side) {
    const MidiContents midi = read_midi(read_file(path));
    Transcription transcription{.performance = midi.performance, .keys = midi.keys};
    if (midi.grid && midi.states_time_signature && !midi.performance.notes.empty() &&
        (side == Side::estimate || notes_follow(*midi.grid, midi.performance))) {
        transcription.grid = beats_under_notes(*midi.grid, midi.performance);
    }
    Annotation annotation = annotate(transcription);
    for (int index = 0; index < count(midi.hands); ++index) annotation.notes[index].hand = midi.hands[index];
    return annotation;
}

Annotation read_one(const fs::path& path, Side side) {
    try {
        const InputKind kind = kind_of(path);
        if (kind == InputKind::json) return annotate(from_json(read_file(path)));
        if (kind == InputKind::midi) return read_midi_annotation(path, side);
        if (is_npy(read_file(path, 256))) return {.probabilities = read_npy(read_file(path))};
        if (kind == InputKind::musicxml || as_utf8(read_file(path, 256)).find('\0') != std::string::npos)
            throw Error("not JSON, MIDI or a table in UTF-8; transcribe a recording first");
        return parse_table_annotation(read_file(path));
    } catch (const Error& error) {
        throw Error(path.string() + ": " + error.what());
    }
}

}  // namespace

std::string piece_name(const fs::path& path) {
    const fs::path stem = path.stem();
    return stem.extension() == ".notes" || stem.extension() == ".beats" ? stem.stem() : stem;
}

Annotation read_annotation(const fs::path& path, Side side) {
    Annotation annotation = read_one(path, side);
    // An estimate that has its own beats must not take those of a reference in the same folder.
    if (side == Side::estimate && path.stem().extension() != ".notes") return annotation;

    const auto beside = [&](const char* ending) {
        const fs::path other = path.parent_path() / (piece_name(path) + ending);
        return other != path && fs::exists(other) ? read_one(other, side) : Annotation{};
    };
    if (const Annotation tapped = beside(".beats.tsv"); !tapped.beats.empty()) {
        annotation.beats = tapped.beats;
        annotation.downbeats = tapped.downbeats;
    }
    if (path.stem().extension() == ".notes") annotation.pedal = beside(".mid").pedal;
    return annotation;
}

}  // namespace earscore
