#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "synthesis/pianist.h"
#include "synthesis/rhythm_lessons.h"

namespace earscore::binding {
namespace {

template <class T>
std::optional<T> known(double value) {
    return std::isnan(value) ? std::nullopt : std::optional(static_cast<T>(value));
}

/// The columns are those of `NOTE_COLUMNS` and `BEAT_COLUMNS` in training's rhythm/pieces.py; NaN is not known.
/// An unplayed score has no onsets or offsets.
LabelledPiece make_piece(const Rows& notes, const Rows& pedal, const Rows& beats) {
    LabelledPiece piece;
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

std::vector<int> sizes_of(std::span<const Classes> heads) {
    std::vector<int> sizes;
    for (const Classes& head : heads) sizes.push_back(head.size);
    return sizes;
}

}  // namespace

void bind_rhythm(nb::module_& module) {
    module.attr("velocity_columns") = velocity_columns;
    module.attr("key_columns") = key_columns;
    module.attr("beat_head_sizes") = sizes_of(beat_heads::all);
    module.attr("note_head_sizes") = sizes_of(note_heads::all);
    module.def("beats_in_bar", [](int numerator) { return TimeSignature{numerator, 4}.beats(); });

    nb::enum_<Source>(module, "Source")
        .value("score", Source::score)
        .value("performance", Source::performance)
        .value("recital", Source::recital);
    nb::class_<LabelledPiece>(module, "LabelledPiece")
        .def(nb::new_(&make_piece))
        .def("performance", &LabelledPiece::performance);
    nb::class_<Repertoire>(module, "Repertoire").def(nb::init<>()).def("add", &Repertoire::add);
    nb::class_<RhythmLesson>(module, "RhythmLesson")
        .def_prop_ro("features", [](const RhythmLesson& lesson) { return to_array(lesson.features); })
        .def_prop_ro("targets", [](const RhythmLesson& lesson) { return to_array(lesson.targets); });
    for (const auto& [name, teach] : {std::pair("beat_lesson", &beat_lesson), std::pair("note_lesson", &note_lesson)}) {
        module.def(
            name,
            [teach](const Repertoire& repertoire, std::uint64_t seed, const Slot& features, const Slot& targets) {
                fill(features, targets, teach(repertoire, seed, static_cast<int>(features.shape(0))));
            },
            WithoutGil());
    }
    module.def("beat_examination", &beat_examination);
    module.def("note_examination", &note_examination);
    module.def("play", [](const LabelledPiece& score, double rubato, double pedalling, std::uint64_t seed) {
        Random random(seed);
        return play(score, {.rubato = rubato, .pedalling = pedalling}, random).performance();
    });
}

}  // namespace earscore::binding
