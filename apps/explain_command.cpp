#include <fmt/format.h>

#include "commands.h"
#include "earscore/explanation.h"
#include "posix/folders.h"
#include "terminal.h"

namespace earscore::cli {
namespace {

namespace fs = std::filesystem;

struct ExplainArguments {
    std::vector<std::string> words;  // an analysis and the inputs, or with --bar the input alone
    std::optional<int> bar;
    std::string aspect;
    TapsArgument taps;
    OutputArguments outputs;
    Common common;
    Settings settings;
    ExplainOptions options;
};

std::vector<fs::path> files_of(std::span<const std::string> inputs) {
    std::vector<fs::path> files;
    for (const std::string& input : inputs) {
        std::error_code error;
        std::ranges::copy(fs::is_directory(input, error) ? naming(input, [&] { return music_under(input); })
                                                         : std::vector<fs::path>{input},
                          std::back_inserter(files));
    }
    return files;
}

void tell_of_bar(const ExplainArguments& arguments, const Models& models) {
    if (arguments.words.size() > 1 || !arguments.outputs.paths.empty())
        throw WrongCall("--bar takes one input, and no analysis or output");
    const BarExplanation told = naming(arguments.words.front(), [&] {
        return explain_bar(transcribe(arguments.words.front(), models, arguments.settings.transcribe), *arguments.bar,
                           models);
    });
    fmt::print("{}", to_string(told));
}

int run(ExplainArguments arguments) {
    const Models models = arguments.common.models();
    arguments.settings.transcribe.hearing.threads = arguments.options.threads = arguments.common.threads;
    as_call([&] { check_settings(arguments.settings); });
    arguments.taps.apply_to(arguments.settings.transcribe.hints);
    if (arguments.bar) {
        tell_of_bar(arguments, models);
        return 0;
    }
    const std::string analysis = arguments.words.front();
    if (arguments.words.size() < 2)
        throw WrongCall("give robustness, influence or omission and then the input; or the input and --bar");
    const Analysis kind = as_call([&] { return parse_analysis(analysis); });
    if (!arguments.aspect.empty()) arguments.options.aspect = as_call([&] { return parse_aspect(arguments.aspect); });
    const std::vector<fs::path> files = files_of(std::span(arguments.words).subspan(1));
    if (kind != Analysis::robustness && files.size() > 1) throw WrongCall(analysis + " takes one piece");
    std::vector<fs::path> inputs = files;
    inputs.emplace_back(arguments.taps.path);
    const std::vector<Target> targets = arguments.outputs.open(inputs);
    Hints& hints = arguments.settings.transcribe.hints;
    if (kind == Analysis::omission) arguments.options.key = std::exchange(hints.key, std::nullopt);
    arguments.options.hints = hints;

    std::vector<Transcription> pieces;
    for (const fs::path& file : files) {
        try {
            pieces.push_back(transcribe(file, models, arguments.settings.transcribe));
        } catch (const Error& error) {
            complain(file.string() + ": " + error.what());
        }
    }
    if (pieces.empty()) return failed_input;
    ProgressBar bar(analysis);
    if (!arguments.common.quiet) arguments.options.progress = [&](double share) { bar.show(share); };
    const Explanation explanation =
        naming(arguments.words[1], [&] { return explain(kind, pieces, models, arguments.options); });
    arguments.outputs.write(targets, [&](Format format) { return to_bytes(explanation, format); });
    if (!arguments.common.quiet)
        say(arguments.words[1] + ": " + analysis + (targets.empty() ? "" : " -> " + names_of(targets)));
    if (!arguments.common.quiet || targets.empty()) fmt::print("{}", explanation.summary);
    return pieces.size() < files.size() ? failed_input : 0;
}

}  // namespace

void add_explain(CLI::App& app, int& status) {
    const auto arguments = std::make_shared<ExplainArguments>();
    ExplainOptions& options = arguments->options;
    CLI::App& command = *app.add_subcommand("explain", "Show what the key, metre and hands of a score rest on");
    command
        .add_option("arguments", arguments->words,
                    "robustness, influence or omission, and then the input; with --bar, the input alone")
        ->required()
        ->type_name("[ANALYSIS] PATH");
    command.add_option("--bar", arguments->bar, "Say in plain words why this bar is written as it is")->type_name("N");
    arguments->outputs.add_to(command, explanation_formats());
    command.add_option("--of", arguments->aspect, "What the piano roll shows: hand, key, metre, value or beat")
        ->type_name("WHAT");
    command.add_option("--note", options.note, "influence: of this note, counted from 0 as in the JSON")
        ->type_name("N");
    command.add_flag("--joint", options.joint, "influence: fit the note together with its neighbours");
    command.add_option("--only", options.only, "robustness: single, or names such as length-0.2")
        ->type_name("LIST")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--draws", options.draws, "Random draws (default: 10 for robustness, 100 for influence)")
        ->type_name("N")
        ->check(CLI::Range(1, 2000).description(""));
    command.add_option("--seed", options.seed, "Of the draws (default: 0)")->type_name("N");
    arguments->common.add_to(command);
    add_settings(command, arguments->settings, "Hints");
    arguments->taps.add_to(command);
    command.callback([arguments, &status] { status = run(*arguments); });
}

}  // namespace earscore::cli
