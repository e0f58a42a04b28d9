// The library, for the Python package, which gives it its manners. Nothing here holds the GIL while it works.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>

#include "earscore/alignment.h"
#include "earscore/collection.h"
#include "earscore/evaluation.h"
#include "earscore/explanation.h"
#include "earscore/following.h"
#include "earscore/review.h"
#include "pickling.h"
#include "posix/installation.h"
#include "posix/memory.h"
#include "posix/scratch_file.h"
#include "text/unicode.h"
#include "wav/wav.h"

namespace earscore {
namespace {

namespace nb = nanobind;
namespace fs = std::filesystem;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using Options = std::map<std::string, std::string>;
using Taps = std::vector<std::pair<Seconds, bool>>;

/// Shared by the thread that works and the one that waits for it.
struct Watch {
    std::atomic<double> share = 0;
    std::atomic<bool> is_cancelled = false;
    std::vector<std::string> remarks;

    Progress progress() {
        return [this](double done) {
            share = done;
            if (is_cancelled) throw Error("cancelled");
        };
    }
    auto remark() {
        return [this](const std::string& text) { remarks.push_back(text); };
    }
};

Settings settings_of(const Options& options, const Taps& taps, int threads, bool keep_frames) {
    Settings settings;
    for (const auto& [name, text] : options) set_option(settings, name, text);
    for (const auto& [time, downbeat] : taps) settings.transcribe.hints.taps.push_back({time, downbeat});
    settings.transcribe.hearing.threads = threads;
    settings.transcribe.keep_frames = keep_frames;
    check_settings(settings);
    return settings;
}

Settings watched(Settings settings, Watch& watch) {
    settings.transcribe.progress = watch.progress();
    settings.transcribe.remark = watch.remark();
    return settings;
}

template <class Value>
void add_pickling(nb::class_<Value>& bound) {
    bound.def("__getstate__", [](Value& self) {
        const std::string bytes = pickling::packed(self);
        return nb::bytes(bytes.data(), bytes.size());
    });
    bound.def("__setstate__", [](Value& self, const nb::bytes& bytes) {
        new (&self) Value(pickling::unpacked<Value>({bytes.c_str(), bytes.size()}));
    });
}

/// Gives a class `bytes(format)` and `save(paths, force)`, and lets it be pickled.
template <class Result, class... Extra>
void add_outputs(nb::class_<Result>& result, const std::vector<Format>& formats,
                 std::string (*bytes_of)(const Result&, Format, Extra...)) {
    add_pickling(result);
    result.def("bytes", [&formats, bytes_of](const Result& self, const std::string& format, Extra... extra) {
        const std::string bytes = [&] {
            const nb::gil_scoped_release released;
            return bytes_of(self, parse_format(format, formats), extra...);
        }();
        nb::bytes copy(nullptr, bytes.size());
        prefer_huge_pages(copy.data(), copy.size());
        bytes.copy(PyBytes_AsString(copy.ptr()), bytes.size());
        return copy;
    });
    result.def(
        "save",
        [&formats, bytes_of](const Result& self, const std::vector<fs::path>& paths,
                             const std::vector<fs::path>& inputs, bool force, Extra... extra) {
            std::vector<OutputFile> files;
            for (const Target& target :
                 open_targets(targets_for(paths, formats), inputs, force ? Rerun::replace : Rerun::fail)) {
                if constexpr (std::is_same_v<Result, Transcription>) {
                    std::ranges::move(Outputs(self, extra...).files(target.path, target.format),
                                      std::back_inserter(files));
                } else {
                    files.push_back({target.path, bytes_of(self, target.format, extra...)});
                }
            }
            std::vector<fs::path> all;  // with the players' parts, none of which may be an input either
            for (const OutputFile& file : files) all.push_back(file.path);
            open_targets(targets_for(all, formats), inputs, force ? Rerun::replace : Rerun::fail);
            write_files(files, force ? Existing::replace : Existing::keep);
        },
        WithoutGil());
}

void bind_basics(nb::module_& module) {
    module.attr("version") = EARSCORE_VERSION;
    module.attr("command") = library_folder().parent_path().parent_path() / "bin/earscore";
    const nb::object error = nb::exception<Error>(module, "Error");
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* type) {
            try {
                std::rethrow_exception(thrown);
            } catch (const Error& fault) {  // a file's name in it need not be UTF-8
                PyErr_SetString(static_cast<PyObject*>(type), clean_text(fault.what()).c_str());
            }
        },
        error.ptr());
    nb::class_<Watch>(module, "Watch")
        .def(nb::init<>())
        .def_prop_ro("share", [](const Watch& watch) { return watch.share.load(); })
        .def_ro("remarks", &Watch::remarks)
        .def("cancel", [](Watch& watch) { watch.is_cancelled = true; });
    nb::class_<Models>(module, "Models").def(nb::init<>()).def(nb::init<const fs::path&>());
    nb::class_<OutputOptions> output(module, "OutputOptions");
    add_pickling(output);
    nb::class_<Settings>(module, "Settings")
        .def(nb::new_(&settings_of))
        .def_prop_ro("output", [](const Settings& self) {
            return OutputOptions{.timing = self.output.timing};
        });  // the transcription keeps its style
    nb::class_<ScratchFile>(module, "ScratchFile")
        .def(nb::init<>())
        .def_prop_ro("path", &ScratchFile::path)
        .def("append",
             [](const ScratchFile& file, const nb::bytes& bytes) { file.append({bytes.c_str(), bytes.size()}); })
        .def(
            "append_sound",
            [](const ScratchFile& file,
               const nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>& samples, int rate) {
                file.append(wav_header(samples.nbytes(), rate, static_cast<int>(samples.shape(1)), true));
                file.append({reinterpret_cast<const char*>(samples.data()), samples.nbytes()});
            },
            WithoutGil());
    module.def("read_taps", [](const fs::path& path) {
        Taps taps;
        for (const Tap& tap : naming(path, [&] { return read_taps(path); })) taps.emplace_back(tap.time, tap.downbeat);
        return taps;
    });
}

void bind_transcription(nb::module_& module) {
    nb::class_<Transcription> transcription(module, "Transcription");
    add_outputs(
        transcription, Outputs::formats(), +[](const Transcription& self, Format format, const OutputOptions& options) {
            return Outputs(self, options).bytes(format);
        });
    transcription.def("summary", [](const Transcription& self) { return Outputs(self).summary(); });
    transcription.def(
        "edit",
        [](const Transcription& self, const std::string& json, const Models& models) {
            return apply(self, parse_edit(json), models);
        },
        WithoutGil());
    module.def(
        "transcribe",
        [](const fs::path& path, const Models& models, const Settings& settings, Watch& watch) {
            return transcribe(path, models, watched(settings, watch).transcribe);
        },
        WithoutGil());
    module.def(
        "evaluate",
        [](const fs::path& estimate, const fs::path& reference) {
            std::vector<std::pair<std::string, double>> figures;
            for (const Figure& figure : evaluate(estimate, reference)) figures.emplace_back(figure.name, figure.value);
            return figures;
        },
        WithoutGil());
}

void bind_analyses(nb::module_& module) {
    nb::class_<Alignment> alignment(module, "Alignment");
    add_outputs(
        alignment, alignment_formats(), +[](const Alignment& self, Format format) { return to_bytes(self, format); });
    alignment.def_rw("recording", &Alignment::recording);
    module.def(
        "align",
        [](const fs::path& recording, const fs::path& score, const Models& models, bool by_synthesis, int threads,
           Watch& watch) {
            return align(recording, score, models,
                         {by_synthesis ? AlignmentCost::synthesis : AlignmentCost::network, threads, watch.progress(),
                          watch.remark()});
        },
        WithoutGil());

    nb::class_<Explanation> explanation(module, "Explanation");
    add_outputs(
        explanation, explanation_formats(),
        +[](const Explanation& self, Format format) { return to_bytes(self, format); });
    explanation.def_ro("summary", &Explanation::summary);
    nb::class_<ExplainOptions>(module, "ExplainOptions")
        .def(nb::new_([](std::uint64_t seed, int draws, std::vector<std::string> only, std::optional<int> note,
                         bool joint, const std::string& key, const std::string& aspect, const Settings& settings) {
                 return ExplainOptions{seed,
                                       draws,
                                       std::move(only),
                                       note,
                                       joint,
                                       key.empty() ? std::nullopt : std::optional(parse_key(key)),
                                       aspect.empty() ? std::nullopt : std::optional(parse_aspect(aspect)),
                                       settings.transcribe.hints,
                                       settings.transcribe.hearing.threads};
             }),
             nb::arg("seed"), nb::arg("draws"), nb::arg("only"), nb::arg("note").none(), nb::arg("joint"),
             nb::arg("key"), nb::arg("aspect"), nb::arg("settings"));
    module.def(
        "explain",
        [](const std::string& analysis, const std::vector<Transcription>& pieces, const Models& models,
           ExplainOptions options, Watch& watch) {
            options.progress = watch.progress();
            return explain(parse_analysis(analysis), pieces, models, options);
        },
        WithoutGil());
    module.def(
        "explain_bar",
        [](const Transcription& piece, int bar, const Models& models) {
            return to_string(explain_bar(piece, bar, models));
        },
        WithoutGil());
}

void bind_practice(nb::module_& module) {
    nb::class_<Review> reviewed(module, "Review");
    add_outputs(reviewed, review_formats(), +[](const Review& self, Format format) { return to_bytes(self, format); });
    reviewed.def("name_take", [](Review& self, int take, const std::string& name) { self.takes.at(take).name = name; });
    module.def(
        "review",
        [](const std::vector<fs::path>& takes, const fs::path& score, const Models& models, int threads, Watch& watch) {
            return review(takes, score, models, {threads, false, watch.progress(), watch.remark()});
        },
        WithoutGil());

    nb::class_<Place>(module, "Place")
        .def_ro("time", &Place::time)
        .def_ro("bar", &Place::bar)
        .def_ro("beat", &Place::beat)
        .def_ro("jumped", &Place::jumped);
    using Samples = nb::ndarray<const float, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
    nb::class_<Follower>(module, "Follower")
        .def(nb::init<const fs::path&, const Models&>(), WithoutGil())
        .def(
            "hear", [](Follower& self, const Samples& samples) { return self.hear({samples.data(), samples.size()}); },
            WithoutGil())
        .def("strike", &Follower::strike)
        .def("wait_until", &Follower::wait_until)
        .def(
            "replay",
            [](Follower& self, const fs::path& take, Watch& watch) { return self.replay(take, watch.progress()); },
            WithoutGil());
}

/// Jobs and outcomes cross as plain tuples, which can be sent to another machine.
void bind_collections(nb::module_& module) {
    using PlainJob = std::tuple<fs::path, std::vector<fs::path>, int, std::string>;
    module.def(
        "plan_jobs",
        [](const std::vector<fs::path>& inputs, const std::optional<fs::path>& out_dir,
           const std::vector<std::string>& names, bool force) {
            std::vector<Format> formats;
            for (const std::string& name : names) formats.push_back(parse_format(name, Outputs::formats()));
            std::vector<PlainJob> plain;
            for (const Job& job : plan_jobs(inputs, out_dir.value_or(""), formats, force)) {
                plain.emplace_back(job.input, std::vector<fs::path>(), static_cast<int>(job.rerun),
                                   clean_text(job.obstacle));
                for (const Target& target : job.targets) std::get<1>(plain.back()).push_back(target.path);
            }
            return plain;
        },
        nb::arg("inputs"), nb::arg("out_dir").none(), nb::arg("formats"), nb::arg("force"), WithoutGil());
    module.def(
        "run_jobs",
        [](const std::vector<PlainJob>& plain, const Models& models, const Settings& settings, Watch& watch) {
            std::vector<Job> jobs;
            for (const auto& [input, outputs, rerun, obstacle] : plain)
                jobs.push_back({input, targets_for(outputs, Outputs::formats()), static_cast<Rerun>(rerun), obstacle});
            std::vector<std::pair<std::string, std::string>> outcomes;
            for (const Outcome& outcome : run_jobs(jobs, models, watched(settings, watch)))
                outcomes.emplace_back(outcome.status_name(), clean_text(outcome.full_message()));
            return outcomes;
        },
        WithoutGil());
}

}  // namespace
}  // namespace earscore

NB_MODULE(_core, module) {
    earscore::bind_basics(module);
    earscore::bind_transcription(module);
    earscore::bind_analyses(module);
    earscore::bind_practice(module);
    earscore::bind_collections(module);
}
