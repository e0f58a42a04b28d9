#include "evaluation/annotation.h"

#include <map>

#include "earscore/formats.h"
#include "earscore/hints.h"
#include "formats/input_kind.h"
#include "formats/midi_reader.h"
#include "formats/names.h"
#include "formats/pitch_frames.h"
#include "formats/text.h"
#include "formats/text_table.h"
#include "music/statistics.h"
#include "notation/staff.h"
#include "rhythm/true_grid.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

constexpr Seconds early = 0.06;  // a note this much before a bar line belongs to the new bar

void add_written_rhythms(const Transcription& transcription, Annotation& annotation) {
    const std::vector<BarSpan> bars = bars_of(transcription);
    const std::vector<int> voices = voices_of(transcription, bars);
    for (int index = 0; index < count(annotation.notes); ++index) {
        AnnotatedNote& note = annotation.notes[index];
        const NoteRhythm& rhythm = transcription.rhythms[index];
        if (rhythm.role == Role::ornament) continue;
        const BarSpan& bar = bars[bar_at(bars, rhythm.onset)];
        note.signature = bar.signature;
        note.score_onset = quarters_at(bars, rhythm.onset).to_double();
        note.score_duration = quarters_at(bars, rhythm.onset + rhythm.value).to_double() - *note.score_onset;
        note.on_downbeat = rhythm.onset == bar.first_beat;
        note.voice = voices[index];
    }
}

Annotation annotate(const Transcription& transcription) {
    Annotation annotation{.pedal = transcription.performance.pedal, .keys = transcription.keys};
    const BeatGrid& grid = transcription.grid;
    for (int index = 0; index < count(transcription.performance.notes); ++index) {
        AnnotatedNote& note = annotation.notes.emplace_back(AnnotatedNote{transcription.performance.notes[index]});
        if (!transcription.hands.empty()) note.hand = transcription.hands[index];
        if (!transcription.spellings.empty()) note.spelling = transcription.spellings[index];
        if (!transcription.keys.empty()) note.fifths = key_at(transcription.keys, note.note.onset).fifths;
        if (!grid.beats.empty()) note.signature = grid.beat_at(grid.position_at(note.note.onset + early)).signature;
    }
    for (const Beat& beat : grid.beats) {
        annotation.beats.push_back(beat.time);
        if (beat.downbeat) annotation.downbeats.push_back(beat.time);
    }
    if (!transcription.keys.empty() && !transcription.spellings.empty() && has_writable_rhythms(transcription))
        add_written_rhythms(transcription, annotation);
    return annotation;
}

/// A reference's tempo map counts only if its notes follow it. An estimate is taken at its word.
Annotation read_midi_annotation(const fs::path& path, Side side) {
    const MidiContents midi = read_midi(read_file(path));
    Transcription transcription{.performance = midi.performance, .keys = midi.keys, .hands = midi.hands};
    if (midi.grid && midi.states_time_signature && !midi.performance.notes.empty() &&
        (side == Side::estimate || notes_follow(*midi.grid, midi.performance))) {
        transcription.grid = beats_under_notes(*midi.grid, midi.performance);
    }
    return annotate(transcription);
}

class NoteTable {
public:
    explicit NoteTable(const TextRow& header) : width_(header.cells.size()) {
        for (std::size_t column = 0; column < header.cells.size(); ++column) columns_[header.name(column)] = column;
    }

    bool has(const std::string& name) const { return columns_.contains(name); }

    /// R numbers the rows without giving that column a name, so each name stands over the wrong column.
    void check_width(const TextRow& row) const {
        if (row.cells.size() > width_ && !row.cells[width_].empty())
            throw Error("line " + std::to_string(row.line) + ": there are more cells than the header has names");
    }

    AnnotatedNote read(const TextRow& row) const {
        const auto text = [&](const std::string& name) {
            return has(name) && columns_.at(name) < row.cells.size() ? row.cells[columns_.at(name)] : "";
        };
        const auto number = [&](const std::string& name) {
            return text(name).empty() ? std::nullopt : std::optional(row.number(columns_.at(name)));
        };
        const Seconds onset = row.number(columns_.at("onset"));
        const Seconds offset = number("offset").value_or(onset);
        const bool is_named = text("pitch").find_first_of("ABCDEFGabcdefg") == 0;
        const double pitch = is_named ? parse_pitch(text("pitch")) : row.number(columns_.at("pitch"));
        if (pitch < 0 || pitch > 127)
            throw Error("line " + std::to_string(row.line) + ": the pitch must be a MIDI number from 0 to 127");
        if (onset < 0 || offset < onset || offset > 1e6)
            throw Error("line " + std::to_string(row.line) +
                        ": the times must be seconds, and the offset not before the onset");
        AnnotatedNote note{.note = {onset, offset, nearest(pitch), nearest(number("velocity").value_or(0))},
                           .spelling = spelling_named(text("name")),
                           .score_onset = text("role") == "ornament" ? std::nullopt : number("score_onset"),
                           .score_duration = number("score_duration").value_or(0),
                           .on_downbeat = number("bar_position") == 0,
                           .voice = nearest(number("voice").value_or(0))};
        if (const auto staff = number("staff")) note.hand = *staff == 1 ? Hand::right : Hand::left;
        if (!text("hand").empty()) note.hand = named<Hand>(text("hand"));
        if (const auto fifths = number("key_fifths")) note.fifths = nearest(*fifths);
        if (!text("time_signature").empty()) note.signature = parse_time_signature(text("time_signature"));
        return note;
    }

private:
    std::size_t width_;
    std::map<std::string, std::size_t> columns_;
};

Annotation read_table_annotation(const fs::path& path) {
    Annotation annotation;
    std::optional<NoteTable> table;
    bool names_notes = false;
    for (const TextRow& row : read_text_table(read_file(path))) {
        if (table) {
            if (annotation.notes.empty()) table->check_width(row);
            annotation.notes.push_back(table->read(row));
        } else if (const NoteTable header(row); header.has("onset") && header.has("pitch")) {
            table = header;
        } else {
            names_notes |= header.has("pitch") || (row.is_number(0) && row.is_number(2) && row.number(2) > 20 &&
                                                   row.number(1) > row.number(0));
        }
    }
    if (!table && names_notes) throw Error("a table of notes needs a header row with onset and pitch");
    if (!table) {
        for (const Tap& tap : read_taps(path)) {
            annotation.beats.push_back(tap.time);
            if (tap.downbeat) annotation.downbeats.push_back(tap.time);
        }
        return annotation;
    }
    std::ranges::stable_sort(annotation.notes, {},
                             [](const AnnotatedNote& note) { return std::pair(note.note.onset, note.note.pitch); });
    annotation.has_offsets = table->has("offset");
    annotation.has_velocities =
        std::ranges::any_of(annotation.notes, [](const AnnotatedNote& note) { return note.note.velocity > 0; });
    return annotation;
}

Annotation read_one(const fs::path& path, Side side) {
    try {
        const InputKind kind = kind_of(path);
        if (kind == InputKind::json) return annotate(from_json(read_file(path)));
        if (kind == InputKind::midi) return read_midi_annotation(path, side);
        if (is_npy(read_file(path, 256))) return {.frames = read_npy(read_file(path)), .has_probabilities = true};
        if (lower_case(path.extension().string()) == ".txt" && is_mirex(read_file(path)))
            return {.frames = read_mirex(read_file(path))};
        if (kind == InputKind::musicxml || as_utf8(read_file(path, 256)).find('\0') != std::string::npos)
            throw Error("not JSON, MIDI or a table in UTF-8; transcribe a recording first");
        return read_table_annotation(path);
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
