// The library's readers, aligner and beat tracker, for making a pack and for fitting the doubt in beats; and its
// runtime, for a teacher.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "audio/audio_reader.h"
#include "inference/network.h"
#include "metre/beat_tracking.h"
#include "midi/midi_reader.h"
#include "simulation/aligned_playing.h"
#include "simulation/fingerprint.h"

NB_MODULE(_sources, module) {
    using namespace earscore;
    using namespace binding;
    module.def("read_midi", [](const nb::bytes& file) { return read_midi({file.c_str(), file.size()}).performance; });
    module.def("score_from_midi", [](const nb::bytes& file) { return score_from_midi({file.c_str(), file.size()}); });
    module.def("fingerprints", &fingerprints);
    module.def("label_by_alignment", &label_by_alignment, WithoutGil());
    module.def("beats_with_doubt_features", [](const Performance& performance, const std::filesystem::path& models) {
        const BeatTracking tracking = find_beats(performance, Models(models), {});
        return nb::make_tuple(beat_times(tracking.grid), to_array(tracking.doubt_features));
    });
    struct Teacher : Models {  // the Python package binds `Models` itself
        using Models::Models;
    };
    nb::class_<Teacher>(module, "Teacher")
        .def(nb::init<std::filesystem::path>())
        .def("hear", [](const Teacher& models, const Floats& features) {
            const Table activations = [&] {
                const nb::gil_scoped_release unlocked;
                return models.hearing().run(to_table(features));
            }();
            return to_array(activations);
        });
    module.def("read_audio",
               [](const std::filesystem::path& path, int rate) { return to_array(read_audio(path, rate)); });
}
