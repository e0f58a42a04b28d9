// The examples of the melody network and the chord model. Both train in minutes on a processor, so unlike `_examples`
// this is only built with the library.

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "simulation/melody_examples.h"
#include "simulation/progressions.h"
#include "tonality/chord_model.h"

namespace earscore::binding {
namespace {

/// Kept on this side, so that drawing an example copies no piece.
struct MelodyPieces {
    std::vector<MelodyPiece> pieces;
};

void bind_melody(nb::module_& module) {
    module.attr("prominences") = prominences;
    nb::class_<MelodyPieces>(module, "MelodyPieces")
        .def(nb::init<>())
        .def("add",
             [](MelodyPieces& self, const Performance& performance, const std::vector<int>& prominence) {
                 MelodyPiece& piece = self.pieces.emplace_back(MelodyPiece{performance});
                 for (const int one : prominence) piece.prominence.push_back(static_cast<Prominence>(one));
             })
        .def("add_from", [](MelodyPieces& self, const Repertoire& repertoire, std::uint64_t seed,
                            int notes) { self.pieces.push_back(draw_ordinary_piece(repertoire, seed, notes)); })
        .def(
            "draw",
            [](const MelodyPieces& self, std::uint64_t seed, const Slot& features, const Slot& targets) {
                fill(features, targets, draw_melody_example(self.pieces, seed, static_cast<int>(features.shape(0))));
            },
            WithoutGil());
    module.def("melody_features", [](const Performance& performance) {
        return to_array(melody_features(performance, find_chords(performance.notes)));
    });
}

HarmonisedPiece harmonised(const LabelledPiece& played, const std::vector<std::pair<Seconds, std::string>>& chords,
                           const std::vector<std::pair<Seconds, int>>& keys) {
    HarmonisedPiece piece{played.performance(), played.grid};
    for (const auto& [time, fifths] : keys) piece.keys.push_back({time, {fifths}});
    for (const auto& [time, label] : chords) piece.chords.push_back({time, label});
    return piece;
}

void bind_chords(nb::module_& module) {
    module.attr("chord_kinds") = learnt_chord_kinds;
    module.attr("chord_profiles") = ChordFeatures::profile_count;
    module.attr("chord_context") = ChordFeatures::context_count;
    nb::class_<HarmonisedPiece>(module, "HarmonisedPiece").def(nb::new_(&harmonised));
    module.def("harmonised_by_its_voices", &harmonised_by_its_voices);
    module.def("invent_progression", &invent_progression);
    module.def("draw_chord_example", &draw_chord_example);
}

}  // namespace
}  // namespace earscore::binding

NB_MODULE(_lead_sheets, module) {
    earscore::binding::bind_melody(module);
    earscore::binding::bind_chords(module);
}
