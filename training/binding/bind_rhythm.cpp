#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "simulation/rhythm_examples.h"

namespace earscore::binding {
namespace {

template <class T>
std::optional<T> known(double value) {
    return std::isnan(value) ? std::nullopt : std::optional(static_cast<T>(value));
}

template <class T>
double or_nan(const std::optional<T>& value) {
    return value ? static_cast<double>(*value) : std::nan("");
}

/// The columns are those of `NOTE_COLUMNS` and `BEAT_COLUMNS` in training's pack.py; NaN is not known.
/// An unplayed score has no onsets or offsets.
LabelledPiece make_piece(const Rows& notes, const Rows& pedal, const Rows& beats, bool opens, bool closes) {
    LabelledPiece piece{.opens = opens, .closes = closes};
    for (std::size_t i = 0; i < pedal.shape(0); ++i) piece.pedal.push_back({pedal(i, 0), pedal(i, 1)});
    for (std::size_t i = 0; i < notes.shape(0); ++i) {
        const auto whole = [&](int column) { return static_cast<int>(notes(i, column)); };
        const std::optional<int> role = known<int>(notes(i, 6));
        piece.notes.push_back(
            {.note = {notes(i, 0), notes(i, 1), whole(2), whole(3)},
             .position = known<double>(notes(i, 4)),
             .value = known<double>(notes(i, 5)).value_or(0),
             .role = role ? std::optional(static_cast<Role>(*role)) : std::nullopt,
             .hand = known<int>(notes(i, 7)),
             .spelling = known<int>(notes(i, 8)),
             .key = known<int>(notes(i, 9)),
             .marks = {whole(10) != 0, whole(11) != 0, whole(12) != 0, whole(13) != 0, whole(14) != 0}});
    }
    for (std::size_t i = 0; i < beats.shape(0); ++i) {
        piece.grid.beats.push_back(
            {beats(i, 0), beats(i, 1) != 0, {static_cast<int>(beats(i, 2)), static_cast<int>(beats(i, 3))}});
    }
    notes.shape(0) > 0 && std::isnan(notes(0, 0)) ? piece.time_as_marked() : piece.sort();
    return piece;
}

/// The arrays that `make_piece` takes, for a piece that has been played, so without marks.
nb::tuple columns_of(const LabelledPiece& piece) {
    const auto rows = [](const std::vector<double>& values, std::size_t width) {
        return nb::ndarray<nb::numpy, const double>(values.data(), {values.size() / width, width})
            .cast(nb::rv_policy::copy);
    };
    std::vector<double> notes;
    for (const auto& [note, position, value, role, hand, spelling, key, marks] : piece.notes) {
        notes.insert(notes.end(), {note.onset, note.offset, 1.0 * note.pitch, 1.0 * note.velocity, or_nan(position),
                                   value, or_nan(role), or_nan(hand), or_nan(spelling), or_nan(key), 0, 0, 0, 0, 0});
    }
    std::vector<double> pedal;
    for (const Pedal& span : piece.pedal) pedal.insert(pedal.end(), {span.down, span.up});
    std::vector<double> beats;
    for (const Beat& beat : piece.grid.beats)
        beats.insert(beats.end(), {beat.time, beat.downbeat ? 1.0 : 0.0, 1.0 * beat.signature.numerator,
                                   1.0 * beat.signature.denominator});
    return nb::make_tuple(rows(notes, 15), rows(pedal, 2), rows(beats, 4));
}

std::vector<int> sizes_of(std::span<const Classes> heads) {
    std::vector<int> sizes;
    for (const Classes& head : heads) sizes.push_back(head.size);
    return sizes;
}

using HabitRow = std::array<double, 5>;

PianistModel make_pianist_model(const std::vector<Floats>& steps, const std::vector<Floats>& touches,
                                const std::vector<HabitRow>& habits) {
    PianistModel model;
    for (const Floats& layer : steps) model.steps.layers.push_back(to_table(layer));
    for (const Floats& layer : touches) model.touches.layers.push_back(to_table(layer));
    for (const HabitRow& row : habits) model.habits.push_back({row[0], row[1], row[2], row[3], row[4]});
    return model;
}

/// A row for each step and a row for each note, each with its features and then its three targets; and the habits.
nb::tuple observe(const LabelledPiece& played) {
    const Interpretation seen(played);
    Table steps;
    Table touches;
    FeatureRow row;
    for (int index = 0; index < count(seen.steps); ++index) {
        const Step& step = seen.steps[index];
        seen.describe_step(row, index);
        for (const float target : {step.stretch, step.pedal, step.loudness}) row.add(target);
        row.move_to(steps);
        for (int rank = 0; rank < count(step.notes); ++rank) {
            const Touch& touch = seen.touches[step.notes[rank]];
            seen.describe_note(row, index, rank);
            for (const float target : {touch.delay, touch.hold, touch.loudness}) row.add(target);
            row.move_to(touches);
        }
    }
    const auto& [roughness, freedom, pedalling, spread, legato] = seen.habits;
    return nb::make_tuple(to_array(steps), to_array(touches), HabitRow{roughness, freedom, pedalling, spread, legato});
}

void bind_pianist(nb::module_& module) {
    module.attr("mixture_components") = MixtureNetwork::components;
    nb::class_<PianistModel>(module, "PianistModel").def(nb::new_(&make_pianist_model));
    module.def("observe", &observe);
    module.def(
        "play",
        [](const LabelledPiece& score, const PianistModel& model, std::uint64_t seed, std::optional<HabitRow> habits) {
            Random random(seed);
            if (!habits) return play(score, Pianist::concert(model, random), model, random);
            const auto [roughness, freedom, pedalling, spread, legato] = *habits;
            return play(score, {{roughness, freedom, pedalling, spread, legato}}, model, random);
        },
        nb::arg("score"), nb::arg("model"), nb::arg("seed"), nb::arg("habits") = nb::none());
}

}  // namespace

void bind_rhythm(nb::module_& module) {
    module.attr("velocity_columns") = velocity_columns;
    module.attr("key_columns") = key_columns;
    module.attr("beat_head_sizes") = sizes_of(beat_heads::all);
    module.attr("note_head_sizes") = sizes_of(note_heads::all);
    module.def("beats_in_bar", [](int numerator) { return TimeSignature{numerator, 4}.beats(); });

    nb::enum_<Style>(module, "Style")
        .value("as_played", Style::as_played)
        .value("as_written", Style::as_written)
        .value("easy", Style::easy)
        .value("accompanied", Style::accompanied)
        .value("line", Style::line)
        .value("strummed", Style::strummed)
        .value("jazz", Style::jazz);
    nb::class_<LabelledPiece>(module, "LabelledPiece")
        .def(nb::new_(&make_piece))
        .def_ro("opens", &LabelledPiece::opens)
        .def_ro("closes", &LabelledPiece::closes)
        .def("columns", &columns_of)
        .def("performance", &LabelledPiece::performance);
    bind_pianist(module);
    nb::class_<Repertoire>(module, "Repertoire")
        .def(nb::init<PianistModel>())
        .def("add", &Repertoire::add)
        .def("perform", [](const Repertoire& repertoire, int chords, std::uint64_t seed) {
            Random random(seed);
            return repertoire.perform(TrainedNetwork::beats, chords, random).piece;
        });
    nb::class_<RhythmExample>(module, "RhythmExample")
        .def_prop_ro("features", [](const RhythmExample& example) { return to_array(example.features); })
        .def_prop_ro("targets", [](const RhythmExample& example) { return to_array(example.targets); });
    for (const auto& [name, draw] :
         {std::pair("draw_beat_example", &draw_beat_example), std::pair("draw_note_example", &draw_note_example)}) {
        module.def(
            name,
            [draw](const Repertoire& repertoire, std::uint64_t seed, const Slot& features, const Slot& targets) {
                fill(features, targets, draw(repertoire, seed, static_cast<int>(features.shape(0))));
            },
            WithoutGil());
    }
    module.def("beat_example", &beat_example);
    module.def("note_example", &note_example);
    module.def("has_lead_sheet", [](const LabelledPiece& score) { return lead_sheet_of(score).has_value(); });
}

}  // namespace earscore::binding
