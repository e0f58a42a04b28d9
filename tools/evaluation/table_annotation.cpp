#include "evaluation/table_annotation.h"

#include <map>

#include "earscore/formats.h"
#include "earscore/hints.h"
#include "model/names.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "tables/text_table.h"

namespace earscore {
namespace {

constexpr const char* frequency_names = R"((frequency|freq|f0|hz|hertz)(_?\W?hz\W?)?|pitch_?\W?hz\W?)";

class NoteColumns {
public:
    explicit NoteColumns(TextRow header) : header_(std::move(header)) {
        for (std::size_t column = 0; column < header_.cells.size(); ++column)
            columns_.emplace(header_.name(column), column);
        for (const int column : header_.columns_named({frequency_names})) columns_.emplace("hertz", column);
    }

    bool has(const std::string& name) const { return columns_.contains(name); }
    bool has_pitches() const { return has("pitch") || has("hertz"); }

    /// R numbers the rows without giving that column a name, so each name stands over the wrong column.
    void check_width(const TextRow& row) const {
        if (row.width() > count(header_.cells)) row.refuse("there are more cells than the header has names");
    }

    AnnotatedNote read(const TextRow& row) const {
        const auto text = [&](const std::string& name) { return has(name) ? row.cell(column(name)) : ""; };
        const auto number = [&](const std::string& name) {
            return text(name).empty() ? std::nullopt : std::optional(row.number(column(name)));
        };
        const Seconds onset = row.number(column("onset"));
        const Seconds offset = number("offset").value_or(onset);
        if (onset < 0 || offset < onset || offset > longest_input)
            row.refuse("the times must be seconds, and the offset not before the onset");
        const double pitch = pitch_in(row);
        AnnotatedNote note{.note = {onset, offset, nearest(pitch), nearest(number("velocity").value_or(0))},
                           .detuning = pitch - nearest(pitch),
                           .spelling = spelling_named(text("name")),
                           .score_onset = text("role") == "ornament" ? std::nullopt : number("score_onset"),
                           .score_duration = number("score_duration").value_or(0),
                           .voice = nearest(number("voice").value_or(0))};
        if (const auto place = number("bar_position")) note.on_downbeat = *place == 0;
        if (const auto staff = number("staff")) note.hand = *staff == 1 ? Hand::right : Hand::left;
        if (!text("hand").empty()) note.hand = named<Hand>(text("hand"));
        if (const auto fifths = number("key_fifths")) note.fifths = nearest(*fifths);
        if (!text("time_signature").empty()) note.signature = parse_time_signature(text("time_signature"));
        return note;
    }

private:
    std::size_t column(const std::string& name) const {
        const auto [first, end] = columns_.equal_range(name);
        if (std::prev(end)->second != first->second) header_.refuse("two columns are named " + name);
        return first->second;
    }

    double pitch_in(const TextRow& row) const {
        if (!has("pitch")) {
            const double pitch = pitch_of_frequency(row.number(column("hertz")));
            if (!(pitch >= 0 && pitch <= 127)) row.refuse("the frequency must be from 9 to 12,500 Hz");
            return pitch;
        }
        const std::string text = row.cell(column("pitch"));
        const double pitch =
            text.find_first_of("ABCDEFGabcdefg") == 0 ? parse_pitch(text) : row.number(column("pitch"));
        if (pitch < 0 || pitch > 127)
            row.refuse("the pitch must be a MIDI number from 0 to 127; name a column of hertz \"frequency\"");
        return pitch;
    }

    TextRow header_;
    std::multimap<std::string, std::size_t> columns_;
};

Annotation read_notes(const NoteColumns& columns, TextRows rows) {
    Annotation annotation{.has_offsets = columns.has("offset")};
    if (!rows.empty()) columns.check_width(rows.front());
    for (const TextRow& row : rows) annotation.notes.push_back(columns.read(row));
    std::ranges::stable_sort(annotation.notes, {},
                             [](const AnnotatedNote& note) { return std::pair(note.note.onset, note.note.pitch); });
    annotation.has_velocities =
        std::ranges::any_of(annotation.notes, [](const AnnotatedNote& note) { return note.note.velocity > 0; });
    return annotation;
}

/// Whether most rows are an onset, an offset and a pitch. In a frame, the second number is a frequency, and so
/// further from the time than a note is long; a beat's label is no pitch.
bool is_note_list(TextRows rows) {
    constexpr double lowest_frequency = 16;
    const auto is_a_note = [](const TextRow& row) {
        return row.is_number(0) && row.is_number(1) && row.is_number(2) && row.number(1) > row.number(0) &&
               row.number(1) < row.number(0) + lowest_frequency && row.number(2) > lowest_frequency;
    };
    return !rows.empty() && is_a_note(rows.front()) && 2 * std::ranges::count_if(rows, is_a_note) > count(rows);
}

}  // namespace

Annotation parse_table_annotation(std::string_view text) {
    const std::vector<TextRow> table = read_text_table(text);
    const Error needs_header("a table of notes needs a header row with onset, and with pitch or frequency");
    TextRows rows = table;
    bool names_pitches = false;
    for (; !rows.empty() && !rows.front().begins_like_a_time(); rows = rows.subspan(1)) {
        const NoteColumns header(rows.front());
        if (header.has("onset") && header.has_pitches()) return read_notes(header, rows.subspan(1));
        names_pitches |= header.has("pitch");
    }
    if (names_pitches) throw needs_header;
    if (is_note_list(rows)) {
        if (rows.front().is_number(3) || std::ranges::max(times_in(rows, 2)) <= 127) throw needs_header;
        return read_notes(NoteColumns({0, {"onset", "offset", "frequency"}}), rows);
    }
    if (is_mirex(rows)) return {.frames = read_mirex(rows)};
    Annotation annotation;
    for (const Tap& tap : parse_taps(text)) {
        annotation.beats.push_back(tap.time);
        if (tap.downbeat) annotation.downbeats.push_back(tap.time);
    }
    return annotation;
}

}  // namespace earscore
