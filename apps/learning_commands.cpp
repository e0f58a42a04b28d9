#include <fmt/format.h>

#include "commands.h"
#include "earscore/learning.h"
#include "terminal.h"

namespace earscore::cli {
namespace {

struct LearningArguments {
    std::string source;
    std::string out;
    Common common;
    TrainOptions options;

    void add_to(CLI::App& command, const std::string& source_help, const std::string& out_help) {
        command.add_option("folder", source, source_help)->required()->type_name("FOLDER");
        command.add_option("-o,--out-dir", out, out_help)->required()->type_name("FOLDER");
        command
            .add_option("--confidence", options.dataset.least_confidence,
                        "Leave out passages that are less sure (default: 0.6)")
            ->type_name("SHARE")
            ->check(CLI::Range(0.0, 1.0).description(""));
        common.add_to(command);
    }

    DatasetOptions dataset_options() const {
        DatasetOptions dataset = options.dataset;
        dataset.threads = common.threads;
        dataset.remark = complain;
        dataset.finished = [quiet = common.quiet](const DatasetEntry& entry) {
            if (!entry.failure.empty()) complain(entry.failure);
            if (entry.failure.empty() && !quiet)
                say(fmt::format("{}: {}, {} notes, {:.0f} of {:.0f} s kept", entry.name,
                                entry.labels == "performance" ? "places and beats" : entry.labels + " labels",
                                entry.notes, entry.kept, entry.length));
        };
        return dataset;
    }
};

int run_dataset(const LearningArguments& arguments) {
    const std::vector<DatasetEntry> entries =
        make_dataset(arguments.source, arguments.out, arguments.common.models(), arguments.dataset_options());
    Seconds kept = 0;
    std::size_t labelled = 0;
    for (const DatasetEntry& entry : entries) {
        kept += entry.kept;
        labelled += entry.failure.empty() ? 1 : 0;
    }
    const bool has_midi = std::ranges::count(entries, "performance", &DatasetEntry::labels) > 0;
    if (!arguments.common.quiet)
        say(fmt::format("{} of {} {} labelled, {:.1f} minutes kept -> {}", labelled, entries.size(),
                        has_midi ? "takes" : "recordings", kept / 60, arguments.out));
    return labelled < entries.size() ? failed_input : 0;
}

void run_train(const LearningArguments& arguments) {
    TrainOptions options = arguments.options;
    options.start_from = arguments.common.model_folder;
    options.dataset = arguments.dataset_options();
    if (!arguments.common.quiet) options.tell = say;
    const TrainReport report = train_hearing(arguments.source, arguments.out, options);
    std::string names;
    for (const std::string& name : report.set_aside) names += (names.empty() ? "" : ", ") + name;
    if (!arguments.common.quiet)
        say("use the result with --model " + arguments.out + "; the figures are for " + names +
            ", which it has not heard");
    fmt::print("{:<16} before  after\n", "");
    for (std::size_t i = 0; i < report.before.size(); ++i)
        fmt::print("{:<16} {:6.1f} {:6.1f}\n", report.before[i].name, 100 * report.before[i].value,
                   100 * report.after[i].value);
}

}  // namespace

void add_dataset(CLI::App& app, int& status) {
    const auto arguments = std::make_shared<LearningArguments>();
    CLI::App& command =
        *app.add_subcommand("dataset", "Label recordings or MIDI performances by aligning their scores");
    arguments->add_to(command, "Recordings or MIDI performances, each with a MusicXML or MIDI score of its name",
                      "The data set; what is done there is kept");
    command.add_flag("-f,--force", arguments->options.dataset.force, "Label again what is labelled already");
    command.callback([arguments, &status] { status = run_dataset(*arguments); });
}

void add_train(CLI::App& app) {
    const auto arguments = std::make_shared<LearningArguments>();
    CLI::App& command =
        *app.add_subcommand("train", "Fine-tune the hearing network on your recordings (needs PyTorch)");
    arguments->add_to(command, "A data set, or recordings with their scores or exact MIDI",
                      "The new model, for --model; a stopped run resumes there");
    command.add_option("--minutes", arguments->options.minutes, "Of training, in each round (default: 20)")
        ->type_name("N")
        ->check(CLI::Range(0.01, 1e5).description(""));
    command
        .add_option("--rounds", arguments->options.rounds, "Each further round aligns the scores again (default: 1)")
        ->type_name("N")
        ->check(CLI::Range(1, 100).description(""));
    command.add_option("--seed", arguments->options.seed, "Decides the examples and their order (default: 0)")
        ->type_name("N")
        ->check(CLI::NonNegativeNumber.description(""));
    command.callback([arguments] { run_train(*arguments); });
}

}  // namespace earscore::cli
