#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "earscore/evaluation.h"
#include "hearing/filter_bank.h"
#include "hearing/note_decoder.h"
#include "simulation/sound_effects.h"
#include "simulation/studio.h"
#include "synthesis/invented_instrument.h"

namespace earscore::binding {
void bind_hearing(nb::module_& module) {
    module.attr("hearing_rate") = hearing_rate;
    module.attr("sample_rate") = sample_rate;

    nb::enum_<Instrument::Kind>(module, "Kind")
        .value("piano", Instrument::Kind::piano)
        .value("struck", Instrument::Kind::struck)
        .value("sustained", Instrument::Kind::sustained);
    nb::class_<Instrument>(module, "Instrument")
        .def(nb::init<Instrument::Kind>())
        .def(
            "add",
            [](Instrument& instrument, const Floats& audio, int pitch, double dynamic) {
                instrument.samples.emplace_back(view(audio), pitch, dynamic);
            },
            WithoutGil());
    module.def("invent_instrument", &invent_instrument, WithoutGil());

    nb::class_<Studio>(module, "Studio")
        .def(nb::init<>())
        .def_rw("pianos", &Studio::pianos)
        .def_rw("invented_pianos", &Studio::invented_pianos)
        .def_rw("struck", &Studio::struck)
        .def_rw("guitars", &Studio::guitars)
        .def_rw("sustained", &Studio::sustained)
        .def_rw("drums", &Studio::drums)
        .def_rw("keyboard_music", &Studio::keyboard_music)
        .def_rw("ensemble_music", &Studio::ensemble_music)
        .def("add_room", [](Studio& studio, const Floats& audio) { studio.rooms.push_back(to_sound(audio)); })
        .def("add_ambience", [](Studio& studio, const Floats& audio) { studio.ambience.push_back(to_sound(audio)); })
        .def("set_string_resonance",
             [](Studio& studio, const Floats& audio) { studio.string_resonance = to_sound(audio); })
        .def("add_recording",
             [](Studio& studio, const Floats& audio, const Performance& performance) {
                 studio.recordings.push_back({to_sound(audio), performance});
             })
        .def(
            "synthetic_example",
            [](const Studio& studio, std::uint64_t seed, const Slot& features, const Slot& targets) {
                fill(features, targets, studio.synthetic_example(seed, static_cast<int>(features.shape(0))));
            },
            WithoutGil())
        .def(
            "recorded_example",
            [](const Studio& studio, std::uint64_t seed, const Slot& features, const Slot& targets) {
                fill(features, targets,
                     recorded_example(studio.recordings, studio.ambience, seed, static_cast<int>(features.shape(0))));
            },
            WithoutGil());

    module.def("spectrogram", [](const Floats& audio) {
        Spectrogram spectrogram;
        FilterBank bank;
        bank.push(view(audio), spectrogram);
        bank.finish(spectrogram);
        return nb::make_tuple(to_array(spectrogram.features), to_array(spectrogram.levels));
    });
    module.def("decode_notes", [](const Floats& activations, const Floats& levels) {
        const Table frames = to_table(activations);
        NoteDecoder decoder;
        for (int frame = 0; frame < frames.rows(); ++frame) decoder.push(frames[frame], view(levels)[frame]);
        return decoder.finish();
    });
    module.def("score_hearing", [](const Performance& reference, const Performance& estimate) {
        const auto truth = sustained_notes(reference);
        const auto notes = sustained_notes(estimate);
        const NoteScores scores = score_notes(truth, notes);
        return std::tuple(scores.onset.precision, scores.onset.recall, scores.onset.f1, scores.with_offset.f1,
                          score_frames(truth, notes).pitches.f1);
    });

    module.def("render",
               [](const Performance& performance, const Instrument& instrument, const Floats& room, Seconds length) {
                   Random random(0);
                   Sound audio(std::lround(length * hearing_rate));
                   play_notes(sustained_notes(performance), instrument, {}, random, audio);
                   return to_array(convolve(audio, to_sound(room)));
               });
}

}  // namespace earscore::binding
