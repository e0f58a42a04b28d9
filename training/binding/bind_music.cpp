#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "earscore/performance.h"

namespace earscore::binding {
namespace {

/// Rows of onset, offset, pitch and velocity; rows of pedal down and up.
Performance make_performance(const Rows& notes, const Rows& pedal) {
    Performance performance;
    for (std::size_t i = 0; i < notes.shape(0); ++i) {
        performance.notes.push_back(
            {notes(i, 0), notes(i, 1), static_cast<int>(notes(i, 2)), static_cast<int>(notes(i, 3))});
    }
    sort_notes(performance.notes);
    for (std::size_t i = 0; i < pedal.shape(0); ++i) performance.pedal.push_back({pedal(i, 0), pedal(i, 1)});
    return performance;
}

}  // namespace

void bind_music(nb::module_& module) {
    nb::class_<Note>(module, "Note")
        .def_ro("onset", &Note::onset)
        .def_ro("offset", &Note::offset)
        .def_ro("pitch", &Note::pitch)
        .def_ro("velocity", &Note::velocity);
    nb::class_<Pedal>(module, "Pedal").def_ro("down", &Pedal::down).def_ro("up", &Pedal::up);
    nb::class_<Performance>(module, "Performance")
        .def(nb::new_(&make_performance))
        .def_ro("notes", &Performance::notes)
        .def("excerpt", &excerpt)
        .def_ro("pedal", &Performance::pedal)
        .def("__len__", [](const Performance& performance) { return performance.notes.size(); });
}

}  // namespace earscore::binding
