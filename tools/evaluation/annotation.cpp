#include "evaluation/annotation.h"

#include <map>
#include <ranges>
#include <set>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "earscore/score.h"
#include "evaluation/lead_sheet_scores.h"
#include "evaluation/table_annotation.h"
#include "frames/pitch_frames.h"
#include "marking/markings.h"
#include "metre/true_grid.h"
#include "midi/midi_reader.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"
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

/// Without those that fill a bar.
double rests_a_note(const Score& score) {
    int rests = 0;
    int struck = 0;
    const auto add = [&](const Event& event) {
        rests += event.heads.empty() && !event.hidden && event.value > 0 ? 1 : 0;
        struck += count(event.graces) + static_cast<int>(std::ranges::count(event.heads, false, &NoteHead::tied_back));
    };
    for (const ScorePart& part : score.parts) {
        for (const Bar& bar : part.bars) {
            for (const StaffBar& staff : bar.staves) std::ranges::for_each(staff.voices | std::views::join, add);
        }
    }
    return static_cast<double>(rests) / std::max(1, struck);
}

/// The onset in the score that is played nearest to a downbeat is on it. This overrules a table's own places in the
/// bar, which start at 0 in an upbeat too.
void mark_downbeats(Annotation& annotation) {
    constexpr Seconds slack = 0.05;
    std::map<double, std::vector<Seconds>> played;
    for (const AnnotatedNote& note : annotation.notes) {
        if (note.score_onset && note.score_duration > 0) played[*note.score_onset].push_back(note.note.onset);
    }
    if (played.empty() || annotation.downbeats.empty()) return;
    std::vector<std::pair<Seconds, double>> centres;
    for (const auto& [place, times] : played) centres.emplace_back(median(times), place);
    std::set<double> places;
    for (const Seconds time : annotation.downbeats) {
        const double place =
            std::ranges::min(centres, {}, [&](const auto& one) { return std::abs(one.first - time); }).second;
        if (played[place].front() - slack < time && time < played[place].back() + slack) places.insert(place);
    }
    for (AnnotatedNote& note : annotation.notes)
        note.on_downbeat = note.score_onset && places.contains(*note.score_onset);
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
    for (int index = 0; index < count(transcription.notes); ++index) {
        const std::optional<bool> is_in_tune = transcription.notes[index].melody;
        if (is_in_tune && !annotation.melody) annotation.melody.emplace();
        if (is_in_tune == true) annotation.melody->push_back(transcription.performance.notes[index]);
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

Annotation read_json_annotation(const fs::path& path, Side side) {
    const Transcription transcription = from_json(read_file(path));
    Annotation annotation = annotate(transcription);
    annotation.chords = transcription.chords;
    if (!annotation.chords.empty() && !annotation.beats.empty() &&
        annotation.beats.back() > annotation.chords.back().time)
        annotation.chords.push_back({annotation.beats.back(), annotation.chords.back().label});
    if (side == Side::estimate && is_complete(transcription)) annotation.rests = rests_a_note(notate(transcription));
    return annotation;
}

Annotation read_one(const fs::path& path, Side side) {
    try {
        if (path.string().ends_with(".melody.tsv")) return {.melody = parse_melody(read_file(path))};
        if (path.extension() == ".lab") return {.chords = parse_chord_labels(read_file(path))};
        const InputKind kind = kind_of(path);
        if (kind == InputKind::json) return read_json_annotation(path, side);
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
        if (path.stem().extension() == ".notes") mark_downbeats(annotation);
    }
    if (Annotation sung = beside(".melody.tsv"); sung.melody) annotation.melody = std::move(sung.melody);
    if (Annotation labelled = beside(".chords.lab"); !labelled.chords.empty())
        annotation.chords = std::move(labelled.chords);
    if (path.stem().extension() == ".notes") annotation.pedal = beside(".mid").pedal;
    return annotation;
}

}  // namespace earscore
