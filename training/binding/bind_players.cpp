#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "numeric/rounding.h"
#include "players/player_heads.h"
#include "simulation/venue.h"

namespace earscore::binding {
namespace {

/// The rows are those of `Arrangement` in earscore_training/players/material.py.
BandPiece make_band_piece(const Rows& notes, const Rows& parts, const Rows& beats, const Rows& chords) {
    BandPiece piece{.performance = {.parts = {}}};
    for (std::size_t i = 0; i < notes.shape(0); ++i) {
        piece.performance.notes.push_back(
            {notes(i, 0), notes(i, 1), nearest(notes(i, 2)), nearest(notes(i, 3)), 1, nearest(notes(i, 4))});
    }
    sort_notes(piece.performance.notes);
    for (std::size_t i = 0; i < parts.shape(0); ++i) {
        piece.performance.parts.push_back({nearest(parts(i, 0))});
        piece.has_tune.push_back(parts(i, 1) > 0);
    }
    for (std::size_t i = 0; i < beats.shape(0); ++i) piece.beats.push_back({beats(i, 0), beats(i, 1) > 0});
    for (std::size_t i = 0; i < chords.shape(0); ++i)
        piece.chords.push_back({chords(i, 0), nearest(chords(i, 1)), static_cast<unsigned>(chords(i, 2))});
    return piece;
}

Take make_take(const Floats& audio, const Rows& notes, int program, const Floats& backing) {
    Take take{.audio = to_sound(audio), .program = program, .backing = to_sound(backing)};
    for (std::size_t i = 0; i < notes.shape(0); ++i) take.notes.push_back({notes(i, 0), notes(i, 1), notes(i, 2)});
    return take;
}

}  // namespace

void bind_players(nb::module_& module) {
    module.def("kind_of_program", &kind_of_program);

    nb::class_<BandPiece>(module, "BandPiece").def(nb::new_(&make_band_piece));
    nb::class_<Take>(module, "Take").def(nb::new_(&make_take));
    nb::class_<Venue>(module, "Venue")
        .def(nb::init<>())
        .def_rw("bands", &Venue::bands)
        .def_rw("piano_pieces", &Venue::piano_pieces)
        .def_rw("line_share", &Venue::line_share)
        .def_rw("real_soloist_share", &Venue::real_soloist_share)
        .def_rw("takes", &Venue::takes)
        .def("add_bank",
             [](Venue& venue, int program, const Instrument& bank) { venue.banks[program].push_back(bank); })
        .def("add_room", [](Venue& venue, const Floats& audio) { venue.rooms.push_back(to_sound(audio)); })
        .def(
            "example",
            [](const Venue& venue, std::uint64_t seed, const Slot& features, const Slot& targets) {
                fill(features, targets, venue.example(seed, static_cast<int>(features.shape(0))));
            },
            WithoutGil());
}

}  // namespace earscore::binding
