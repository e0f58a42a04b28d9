#include <fmt/format.h>

#include "commands.h"
#include "terminal.h"

namespace earscore::cli {
namespace {

namespace fs = std::filesystem;

struct TranscribeArguments {
    std::vector<std::string> inputs;
    OutputArguments outputs;
    std::string out_dir;
    std::vector<std::string> formats{"musicxml", "pdf"};
    TapsArgument taps;
    std::string report;
    bool stems = false;
    Common common;
    Settings settings;
};

std::vector<Job> plan(const TranscribeArguments& arguments) {
    const std::vector<fs::path> inputs(arguments.inputs.begin(), arguments.inputs.end());
    if (!arguments.outputs.paths.empty()) {
        if (std::error_code error; inputs.size() > 1 || fs::is_directory(inputs.front(), error))
            throw WrongCall("-o takes one input file; for several, use --out-dir");
        return {{inputs.front(), arguments.outputs.targets(), arguments.outputs.force ? Rerun::replace : Rerun::fail}};
    }
    std::ranges::for_each(arguments.inputs, check_is_named);
    std::vector<Format> formats;
    for (const std::string& name : arguments.formats)
        formats.push_back(as_call([&] { return parse_format(name, Outputs::formats()); }, "--format " + name + ": "));
    return plan_jobs(inputs, arguments.out_dir, formats, arguments.outputs.force);
}

void tell(const Job& job, const Outcome& outcome, bool quiet) {
    const std::string name = job.input.string() + ": ";
    for (const std::string& remark : outcome.remarks) complain(name + remark);
    if (outcome.status == Outcome::failed) complain(name + outcome.message);
    const std::string summary = outcome.status == Outcome::failed ? "only the rest is written" : outcome.message;
    if (!outcome.outputs.empty() && !quiet) say(name + summary + " -> " + names_of(outcome.outputs));
}

void write_one_score(const TranscribeArguments& arguments) {
    const std::vector<fs::path> stems(arguments.inputs.begin(), arguments.inputs.end());
    const std::vector<Target> targets = arguments.outputs.open(stems);
    TranscribeOptions options = arguments.settings.transcribe;
    options.remark = complain;
    options.title = options.title.value_or(targets.front().path.stem().string());
    const Transcription score = transcribe_stems(stems, arguments.common.models(), options);
    Outputs outputs(score, arguments.settings.output);
    std::vector<OutputFile> files;
    for (const Target& target : targets)
        std::ranges::move(outputs.files(target.path, target.format), std::back_inserter(files));
    write_files(files, arguments.outputs.force ? Existing::replace : Existing::keep);
    if (!arguments.common.quiet)
        say(fmt::format("{} stems: {} -> {}", stems.size(), outputs.summary(), names_of(targets)));
}

int run(TranscribeArguments arguments) {
    as_call([&] { check_settings(arguments.settings); });
    const std::vector<Job> jobs = arguments.stems ? std::vector<Job>{} : plan(arguments);
    TranscribeOptions& options = arguments.settings.transcribe;
    arguments.taps.apply_to(options.hints);
    options.hearing.threads = arguments.common.threads;
    if (arguments.stems) {
        write_one_score(arguments);
        return 0;
    }
    if (!arguments.report.empty()) check_report_path(arguments.report, jobs, {arguments.taps.path});

    ProgressBar bar(jobs.size() == 1 ? jobs.front().input.filename().string() : fmt::format("{} files", jobs.size()));
    if (!arguments.common.quiet) options.progress = [&](double share) { bar.show(share); };
    const auto finished = [&](const Job& job, const Outcome& outcome) { tell(job, outcome, arguments.common.quiet); };
    const std::vector<Outcome> outcomes =
        run_jobs(jobs, arguments.common.models(), arguments.settings, finished, {arguments.taps.path});

    if (!arguments.report.empty()) write_report(arguments.report, jobs, outcomes);
    const auto tally = [&](Outcome::Status status) { return std::ranges::count(outcomes, status, &Outcome::status); };
    if ((jobs.size() > 1 || tally(Outcome::skipped) > 0) && !arguments.common.quiet) {
        say(fmt::format("{} written, {} failed, {} done before{}", tally(Outcome::written), tally(Outcome::failed),
                        tally(Outcome::skipped), tally(Outcome::skipped) > 0 ? " (--force does them again)" : ""));
    }
    return tally(Outcome::failed) > 0 ? failed_input : 0;
}

}  // namespace

void add_transcribe(CLI::App& app, int& status) {
    const auto arguments = std::make_shared<TranscribeArguments>();
    CLI::App& command = *app.add_subcommand("transcribe", "Write the score of a recording or a MIDI performance");
    command
        .add_option(
            "input", arguments->inputs,
            "Audio, video, MIDI, MusicXML or earscore's JSON; folders of recordings and MIDI; or - for standard input")
        ->required()
        ->type_name("PATH");
    CLI::Option* output = arguments->outputs.add_to(command, Outputs::formats());
    command.add_option("--out-dir", arguments->out_dir, "Write here, not beside the inputs")
        ->type_name("FOLDER")
        ->excludes(output);
    command.add_option("--format", arguments->formats, "Any of those extensions (default: musicxml,pdf)")
        ->type_name("LIST")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->excludes(output);
    CLI::Option* report =
        command.add_option("--report", arguments->report, "Write what became of each input, as TSV")->type_name("FILE");
    command.add_flag("--stems", arguments->stems, "The inputs are one piece's players, each alone: write one score")
        ->needs(output)
        ->excludes(report);
    arguments->common.add_to(command);
    add_settings(command, arguments->settings);
    arguments->taps.add_to(command);
    command.callback([arguments, &status] { status = run(*arguments); });
}

}  // namespace earscore::cli
