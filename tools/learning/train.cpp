#include <fmt/format.h>

#include <map>
#include <set>

#include "audio/audio_reader.h"
#include "augmentation/recorded_example.h"
#include "collection/digest.h"
#include "earscore/learning.h"
#include "learning/musicnet.h"
#include "learning/teach_timbres.h"
#include "pipeline/hear_file.h"
#include "pipeline/input_kind.h"
#include "posix/child.h"
#include "posix/installation.h"
#include "posix/read_file.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

constexpr int example_frames = 288;
constexpr int set_aside_step = 5;
constexpr double timbres_share = 0.25;  // of a round's minutes, besides them

/// EARSCORE_PYTHON; or the environment that script/setup makes beside the build; or the system's.
std::string python() {
    if (const char* chosen = std::getenv("EARSCORE_PYTHON")) return chosen;
    const fs::path own = library_folder().parent_path().parent_path() / "venv/bin/python";
    return fs::exists(own) ? own.string() : "python3";
}

void check_for_pytorch() {
    const char* script =
        "import sys, importlib.util as u; sys.exit(not all(map(u.find_spec, ['torch', 'onnx', 'numpy'])))";
    if (!Child({python(), "-c", script}, Child::Output::hidden).succeeded())
        throw Error("training needs PyTorch; install it with: " + python() +
                    " -m pip install \"torch>=2.9\" onnx numpy");
}

Performance labels_of(const SetFiles& files) {
    const bool is_exact = fs::exists(files.exact);
    return naming(is_exact ? files.exact : files.labels,
                  [&] { return is_exact ? read_performance(files.exact) : from_musicnet(read_file(files.labels)); });
}

/// Every fifth piece. Recordings whose most used pitches are used alike are taken for one piece, and stay together.
std::set<std::string> choose_set_aside(const fs::path& set) {
    using Usage = std::array<double, 128>;
    const auto are_alike = [](const Usage& a, const Usage& b) {
        double shared = 0;
        for (int pitch = 0; pitch < 128; ++pitch) shared += std::min(a.at(pitch), b.at(pitch));
        return shared > 0.9;
    };
    std::vector<std::pair<Usage, std::vector<std::string>>> pieces;
    for (const std::string& name : names_in(set)) {
        const std::vector<Note> notes = labels_of(files_of(set, name)).notes;
        Usage usage{};
        for (const Note& note : notes) usage.at(note.pitch) += 1.0 / count(notes);
        const auto piece =
            std::ranges::find_if(pieces, [&](const auto& other) { return are_alike(usage, other.first); });
        (piece == pieces.end() ? pieces.emplace_back(usage, 0) : *piece).second.push_back(name);
    }
    if (pieces.size() < 2)
        throw Error(set.string() +
                    ": training needs recordings of two labelled pieces or more, so that one can be set aside");
    std::set<std::string> names;
    for (int piece = 1; piece < count(pieces); piece += set_aside_step)
        names.insert(pieces[piece].second.begin(), pieces[piece].second.end());
    return names;
}

std::vector<LabelledRecording> recordings_of(const fs::path& set, const std::set<std::string>& set_aside) {
    std::vector<LabelledRecording> recordings;
    for (const std::string& name : names_in(set)) {
        const SetFiles files = files_of(set, name);
        Performance labels = labels_of(files);
        if (set_aside.contains(name) || labels.notes.empty()) continue;
        recordings.push_back({naming(files.audio, [&] { return read_audio(files.audio, hearing_rate); }),
                              std::move(labels), fs::exists(files.exact)});
    }
    if (recordings.empty()) throw Error(set.string() + ": holds no labelled recording to train on");
    return recordings;
}

/// The examples are made here and piped to PyTorch, which so needs none of earscore's code but the network.
/// `out` is named as the network is.
void fine_tune(const std::function<HearingExample(std::uint64_t)>& example_with_seed, const fs::path& weights,
               const fs::path& out, double minutes, std::uint64_t seed) {
    const std::string script = fmt::format(
        "import sys; sys.path.insert(0, sys.argv.pop(1)); from earscore_training.{}.fine_tune import main; main()",
        out.stem().string());
    // Each round has examples of its own, and so has each resumption.
    const fs::path checkpoint = fs::path(out).replace_extension("checkpoint");
    const std::string stage =
        fs::exists(checkpoint) ? digest_of_file(checkpoint) : out.parent_path().filename().string();
    const std::uint64_t first = std::stoull(digest_of(fmt::format("{} {}", seed, stage)), nullptr, 16);
    Child trainer({python(), "-B", "-P", "-c", script, data_folder() / "training", weights, out,
                   std::to_string(minutes), std::to_string(example_frames), std::to_string(first)});
    const auto bytes_of = [](const Table& table) {
        return std::string_view(reinterpret_cast<const char*>(table.values().data()), table.values().size_bytes());
    };
    for (std::uint64_t number = first;; ++number) {
        const HearingExample example = example_with_seed(number);
        if (!trainer.send(bytes_of(example.features)) || !trainer.send(bytes_of(example.targets))) break;
    }
    if (!trainer.succeeded()) throw Error("the training stopped; the same command resumes it");
}

std::vector<Figure> figures_of(const Models& models, const fs::path& set, const std::set<std::string>& names,
                               int threads) {
    std::vector<Figure> figures{{"onset_precision"}, {"onset_recall"}, {"onset_f1"}, {"frame_f1"}};
    for (const std::string& name : names) {
        const SetFiles files = files_of(set, name);
        const std::vector<Note> truth = sustained_notes(labels_of(files));
        const std::vector<Note> heard =
            sustained_notes(hear_file(files.audio, models, {.hearing = {.threads = threads}}).performance);
        const Retrieval onsets = score_notes(truth, heard).onset;
        for (int i = 0;
             const double value : {onsets.precision, onsets.recall, onsets.f1, score_frames(truth, heard).pitches.f1})
            figures[i++].value += value / count(names);
    }
    return figures;
}

Figure instrument_figure(const Models& models, const fs::path& set, const std::set<std::string>& names, int threads) {
    Figure figure{"instrument"};
    for (const std::string& name : names) {
        const SetFiles files = files_of(set, name);
        figure.value += timbre_accuracy(files.audio, labels_of(files), models, threads) / count(names);
    }
    return figure;
}

/// Leaves a players network in `folder`, unless there is nothing to teach it: then it returns false.
bool teach_instruments(const fs::path& set, const std::set<std::string>& set_aside, const fs::path& first_models,
                       const fs::path& folder, const TrainOptions& options) {
    if (fs::exists(folder / "players.onnx")) return true;
    std::vector<Performance> labels;
    for (const std::string& name : names_in(set)) {
        if (!set_aside.contains(name)) labels.push_back(labels_of(files_of(set, name)));
    }
    if (std::ranges::all_of(labels, is_all_pianos)) return false;
    const double minutes = timbres_share * options.minutes;
    if (options.tell) options.tell(fmt::format("the instruments: training for {:g} minutes", minutes));
    const std::vector<LabelledRecording> recordings = recordings_of(set, set_aside);
    const fs::path weights = first_models / "players.pt";
    fine_tune([&](std::uint64_t seed) { return timbre_example(recordings, seed, example_frames); },
              fs::exists(weights) ? weights : data_folder() / "models/players.pt", folder / "players.onnx", minutes,
              options.seed);
    return true;
}

/// Notes what a folder is the work of, so that a second call resumes the same work and no other.
void claim_folder(const fs::path& out, const fs::path& data, const fs::path& weights, std::uint64_t seed) {
    const std::string claim =
        fmt::format("data\t{}\nweights\t{}\n{}", fs::weakly_canonical(data).string(),
                    fs::weakly_canonical(weights).string(), seed == 0 ? "" : fmt::format("seed\t{}\n", seed));
    const fs::path file = out / "work/begun-from.tsv";
    if (fs::exists(file) ? read_file(file) != claim : fs::exists(out) && !fs::is_empty(out))
        throw Error(out.string() + ": holds other files, or the work of another training; give a new folder");
    write_files({{file, claim}}, Existing::replace);
}

}  // namespace

TrainReport train_hearing(const fs::path& data, const fs::path& out, const TrainOptions& options) {
    const auto tell = [&](const std::string& line) {
        if (options.tell) options.tell(line);
    };
    if (!fs::is_directory(data)) throw Error(data.string() + ": no such folder");
    const bool is_set = !names_in(data).empty();
    if (!is_set && !source_of(data).empty())
        throw Error(data.string() +
                    ": holds no labelled recordings; the hearing learns nothing from MIDI performances");
    const fs::path source = is_set ? source_of(data) : data;
    if (options.rounds > 1 && !fs::is_directory(source))
        throw Error(data.string() + ": further rounds need the recordings and scores that it was made from");
    const fs::path first_models = options.start_from.empty() ? data_folder() / "models" : options.start_from;
    if (!fs::exists(first_models / "hearing.pt"))
        throw Error(first_models.string() + ": holds no hearing.pt to start from");
    check_for_pytorch();
    claim_folder(out, data, first_models, options.seed);
    DatasetOptions labelling = options.dataset;
    labelling.with_performances = false;

    fs::path models = first_models;
    fs::path first_set;
    std::set<std::string> set_aside;
    for (int round = 1; round <= options.rounds; ++round) {
        const fs::path folder = out / fmt::format("work/round-{}", round);
        const fs::path set = round == 1 && is_set ? data : folder / "set";
        if (!fs::exists(folder / "hearing.onnx") && set != data) make_dataset(source, set, Models(models), labelling);
        if (round == 1) set_aside = choose_set_aside(first_set = set);
        if (!fs::exists(folder / "hearing.onnx")) {
            tell(fmt::format("round {} of {}: training for {:g} minutes", round, options.rounds, options.minutes));
            const std::vector<LabelledRecording> recordings = recordings_of(set, set_aside);
            fine_tune([&](std::uint64_t seed) { return recorded_example(recordings, {}, seed, example_frames); },
                      models / "hearing.pt", folder / "hearing.onnx", options.minutes, options.seed);
        }
        models = folder;
    }

    TrainReport report{{set_aside.begin(), set_aside.end()},
                       figures_of(Models(first_models), first_set, set_aside, options.dataset.threads),
                       figures_of(Models(models), first_set, set_aside, options.dataset.threads)};
    std::vector<OutputFile> outputs;
    const bool is_taught = teach_instruments(first_set, set_aside, first_models, models, options);
    if (is_taught) {
        report.before.push_back(instrument_figure(Models(first_models), first_set, set_aside, options.dataset.threads));
        report.after.push_back(instrument_figure(Models(models), first_set, set_aside, options.dataset.threads));
        outputs = {{out / "players.pt", read_file(models / "players.pt")},
                   {out / "players.onnx", read_file(models / "players.onnx")}};
    }
    // What the user's own model had learnt of other things goes on with it.
    for (const std::string name : {"players.pt", "players.onnx", "beats.onnx", "notes.onnx", "melody.onnx"}) {
        if (!options.start_from.empty() && fs::exists(first_models / name) &&
            !(is_taught && name.starts_with("players")))
            outputs.push_back({out / name, read_file(first_models / name)});
    }
    std::string table = "figure\tbefore\tafter\n";
    for (int i = 0; i < count(report.before); ++i)
        table +=
            fmt::format("{}\t{:.4f}\t{:.4f}\n", report.before[i].name, report.before[i].value, report.after[i].value);
    for (const char* name : {"hearing.pt", "hearing.onnx"}) outputs.push_back({out / name, read_file(models / name)});
    outputs.push_back({out / "report.tsv", table});
    write_files(outputs, Existing::replace);
    return report;
}

}  // namespace earscore
