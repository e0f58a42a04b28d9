#include <fmt/format.h>

#include "commands.h"
#include "earscore/alignment.h"
#include "terminal.h"

namespace earscore::cli {
namespace {

struct AlignArguments {
    std::string recording;
    std::string score;
    std::string cost = "network";
    OutputArguments outputs;
    Common common;
};

std::string summary(const Alignment& alignment) {
    const auto played =
        std::ranges::count_if(alignment.notes, [](const AlignedNote& note) { return note.played.has_value(); });
    std::string line = fmt::format("{} of {} notes played, confidence {:.0f}%", played, alignment.notes.size(),
                                   100 * alignment.confidence);
    if (alignment.passages.size() > 1) line += fmt::format(", in {} passages", alignment.passages.size());
    if (alignment.transposition != 0) line += fmt::format(", transposed by {:+} semitones", alignment.transposition);
    return line;
}

void run(AlignArguments arguments) {
    if (arguments.outputs.paths.empty()) {
        check_is_named(arguments.recording);
        arguments.outputs.paths = {std::filesystem::path(arguments.recording).replace_extension(".aligned.tsv")};
    }
    const std::vector<Target> targets = arguments.outputs.open({arguments.recording, arguments.score});
    ProgressBar bar(std::filesystem::path(arguments.recording).filename());
    AlignOptions options{arguments.cost == "network" ? AlignmentCost::network : AlignmentCost::synthesis,
                         arguments.common.threads};
    if (!arguments.common.quiet) options.progress = [&](double share) { bar.show(share); };
    options.remark = [&](const std::string& remark) { complain(arguments.recording + ": " + remark); };
    const Alignment alignment = align(arguments.recording, arguments.score, arguments.common.models(), options);
    arguments.outputs.write(targets, [&](Format format) { return to_bytes(alignment, format); });
    if (!arguments.common.quiet) say(arguments.recording + ": " + summary(alignment) + " -> " + names_of(targets));
}

}  // namespace

void add_align(CLI::App& app) {
    const auto arguments = std::make_shared<AlignArguments>();
    CLI::App& command = *app.add_subcommand("align", "Find when each note of a score is played in a recording");
    command.add_option("recording", arguments->recording, "Audio, video or a MIDI performance")
        ->required()
        ->type_name("FILE");
    command.add_option("score", arguments->score, "MusicXML or MIDI")->required()->type_name("FILE");
    arguments->outputs.add_to(command, alignment_formats());
    command
        .add_option("--cost", arguments->cost, "What is compared: the network's probabilities (default), or spectra")
        ->type_name("")
        ->check(CLI::IsMember({"network", "synthesis"}));
    arguments->common.add_to(command);
    command.callback([arguments] { run(*arguments); });
}

}  // namespace earscore::cli
