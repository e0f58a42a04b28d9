#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include "audio/audio_reader.h"
#include "commands.h"
#include "model/instruments.h"
#include "players/live_casting.h"

namespace earscore::cli {
namespace {

struct ListenArguments {
    int raw_rate = 0;
    std::optional<std::vector<int>> instruments;  // if it is empty, they are found
    Common common;
    Settings settings;
};

constexpr std::string_view columns = "event\tonset\toffset\tpitch\tvelocity\tconfidence";

void print_line(std::string_view line) {
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

std::string row_of(std::string_view event, const Note& note) {
    return fmt::format("{}\t{:.4f}\t{}\t{}\t{}\t{:.3f}", event, note.onset,
                       event == "on" ? "" : fmt::format("{:.4f}", note.offset), note.pitch, note.velocity,
                       note.confidence);
}

/// `listener` is a `Listener` or a `LiveCasting`.
void hear_standard_input(auto& listener, int raw_rate) {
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
    naming("standard input", [&] { return read_audio("-", hearing_rate, hear, {.raw_rate = raw_rate}); });
    listener.push(gathered);
    listener.finish();
}

void run(const ListenArguments& arguments) {
    HearingOptions options = arguments.settings.transcribe.hearing;
    options.live = true;
    const Models models = arguments.common.models();
    if (arguments.instruments) {
        const auto printer = [](std::string_view event) {
            return [event](const Note& note, int program) {
                print_line(fmt::format("{}\t{}", row_of(event, note), style_of(program).name));
            };
        };
        LiveCasting casting(models, options, *arguments.instruments, printer("on"), printer("off"));
        print_line(fmt::format("{}\tinstrument", columns));
        return hear_standard_input(casting, arguments.raw_rate);
    }
    const auto printer = [](std::string_view event) {
        return [event](const Note& note) { print_line(row_of(event, note)); };
    };
    Listener listener(models, options, {.struck = printer("on"), .ended = printer("off")});
    print_line(columns);
    hear_standard_input(listener, arguments.raw_rate);
}

}  // namespace

void add_listen(CLI::App& app) {
    const auto arguments = std::make_shared<ListenArguments>();
    CLI::App& command =
        *app.add_subcommand("listen", "Print the notes of the sound on standard input, within a second");
    add_raw_rate(command, arguments->raw_rate);
    const auto name_players = [arguments](const std::string& text) {
        as_call([&] { arguments->instruments = text == "auto" ? std::vector<int>{} : parse_instruments(text); },
                "--instruments: ");
    };
    command
        .add_option_function<std::string>("--instruments", name_players,
                                          "Also say who plays each note: auto, or voice, or violin,cello")
        ->type_name("LIST");
    arguments->common.add_model_to(command);
    add_settings(command, arguments->settings, "Recordings");
    command.callback([arguments] { run(*arguments); });
}

}  // namespace earscore::cli
