#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include "audio/audio_reader.h"
#include "commands.h"

namespace earscore::cli {
namespace {

struct ListenArguments {
    int raw_rate = 0;
    Common common;
    Settings settings;
};

void print(std::string_view event, const Note& note) {
    fmt::print("{}\t{:.4f}\t{}\t{}\t{}\t{:.3f}\n", event, note.onset,
               event == "on" ? "" : fmt::format("{:.4f}", note.offset), note.pitch, note.velocity, note.confidence);
    std::fflush(stdout);
}

void run(const ListenArguments& arguments) {
    HearingOptions options = arguments.settings.transcribe.hearing;
    options.live = true;
    Listener listener(
        arguments.common.models(), options,
        {.struck = [](const Note& note) { print("on", note); }, .ended = [](const Note& note) { print("off", note); }});
    fmt::print("event\tonset\toffset\tpitch\tvelocity\tconfidence\n");
    std::fflush(stdout);
    // Sound that is waiting is heard in large blocks, which is much less work; sound that arrives live is heard at
    // once.
    std::vector<float> gathered;
    const auto hear = [&](std::span<const float> samples, double) {
        gathered.insert(gathered.end(), samples.begin(), samples.end());
        pollfd input{STDIN_FILENO, POLLIN};
        if (gathered.size() < std::size_t{7} * hearing_rate && poll(&input, 1, 0) > 0) return;
        listener.push(gathered);
        gathered.clear();
    };
    naming("standard input", [&] { return read_audio("-", hearing_rate, hear, {.raw_rate = arguments.raw_rate}); });
    listener.push(gathered);
    listener.finish();
}

}  // namespace

void add_listen(CLI::App& app) {
    const auto arguments = std::make_shared<ListenArguments>();
    CLI::App& command =
        *app.add_subcommand("listen", "Print the notes of the sound on standard input, within a second");
    add_raw_rate(command, arguments->raw_rate);
    arguments->common.add_model_to(command);
    add_settings(command, arguments->settings, "Recordings");
    command.callback([arguments] { run(*arguments); });
}

}  // namespace earscore::cli
