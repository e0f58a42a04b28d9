// The library's readers, for making a pack from the data sets.

#include <nanobind/stl/filesystem.h>

#include "arrays.h"
#include "formats/audio_reader.h"
#include "formats/midi_reader.h"

NB_MODULE(_sources, module) {
    using namespace earscore;
    using namespace binding;
    module.def("read_midi", [](const nb::bytes& file) { return read_midi({file.c_str(), file.size()}).performance; });
    module.def("read_audio",
               [](const std::filesystem::path& path, int rate) { return to_array(read_audio(path, rate)); });
}
