#include <fmt/format.h>

#include "audio/audio_reader.h"
#include "commands.h"
#include "earscore/following.h"
#include "earscore/review.h"
#include "terminal.h"
#include "text/table_cell.h"

namespace earscore::cli {
namespace {

struct ReviewArguments {
    std::vector<std::string> files;  // the takes, and then the score
    OutputArguments outputs;
    Common common;
};

void run(ReviewArguments arguments) {
    if (arguments.files.size() < 2) throw WrongCall("give one or more takes, and then the score");
    const std::vector<std::filesystem::path> inputs(arguments.files.begin(), arguments.files.end());
    const std::vector<std::filesystem::path> takes(inputs.begin(), inputs.end() - 1);
    if (arguments.outputs.paths.empty()) {
        check_is_named(takes.back());
        arguments.outputs.paths = {std::filesystem::path(takes.back()).replace_extension(".review.pdf")};
    }
    const std::vector<Target> targets = arguments.outputs.open(inputs);
    const auto is_engraved = [](const Target& target) {
        return target.format == Format::pdf || target.format == Format::svg;
    };
    ProgressBar bar(takes.back().filename());
    ReviewOptions options{arguments.common.threads, std::ranges::any_of(targets, is_engraved)};
    if (!arguments.common.quiet) options.progress = [&](double share) { bar.show(share); };
    options.remark = complain;
    const Review result = review(takes, inputs.back(), arguments.common.models(), options);
    arguments.outputs.write(targets, [&](Format format) { return to_bytes(result, format); });
    if (arguments.common.quiet) return;
    say(takes.back().string() + " -> " + names_of(targets));
    fmt::print("{}", to_bytes(result, Format::txt));
}

struct FollowArguments {
    std::string score;
    std::string take;
    int raw_rate = 0;
    Common common;
};

void print(const std::vector<Place>& places) {
    for (const Place& place : places)
        fmt::print("{:.3f}\t{}\t{:.4g}\t{:d}\n", place.time, table_cell(place.bar), place.beat, place.jumped);
    if (!places.empty()) std::fflush(stdout);
}

void run(const FollowArguments& arguments) {
    if (arguments.score == "-") throw WrongCall("standard input is for the sound; give the score as a file");
    Follower follower(arguments.score, arguments.common.models());
    if (arguments.take.empty()) follower.hear({});  // has the network ready before the first note
    fmt::print("time\tbar\tbeat\tjumped\n");
    std::fflush(stdout);
    if (!arguments.take.empty()) return print(follower.replay(arguments.take));
    const auto hear = [&](std::span<const float> samples, double) { print(follower.hear(samples)); };
    naming("standard input", [&] { return read_audio("-", hearing_rate, hear, {.raw_rate = arguments.raw_rate}); });
}

}  // namespace

void add_review(CLI::App& app) {
    const auto arguments = std::make_shared<ReviewArguments>();
    CLI::App& command = *app.add_subcommand("review", "Mark the faults of a take on its score, as a teacher would");
    command
        .add_option("files", arguments->files,
                    "One or more takes (audio, video or MIDI), the oldest first; and then the score (MusicXML or MIDI)")
        ->required()
        ->type_name("FILE");
    arguments->outputs.add_to(command, review_formats());
    arguments->common.add_to(command);
    command.callback([arguments] { run(*arguments); });
}

void add_follow(CLI::App& app) {
    const auto arguments = std::make_shared<FollowArguments>();
    CLI::App& command =
        *app.add_subcommand("follow", "Print where in a score the sound on standard input is, as it is played");
    command.add_option("score", arguments->score, "MusicXML or MIDI")->required()->type_name("FILE");
    command.add_option("--take", arguments->take, "Follow this recording or MIDI file instead, as if it were live")
        ->type_name("FILE")
        ->excludes(add_raw_rate(command, arguments->raw_rate));
    arguments->common.add_model_to(command);
    command.callback([arguments] { run(*arguments); });
}

}  // namespace earscore::cli
