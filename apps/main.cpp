#include <malloc.h>

#include <CLI/CLI.hpp>

#include "commands.h"
#include "terminal.h"

namespace earscore::cli {
namespace {

/// An option whose text is read by one of the library's parsers.
void add_parsed(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
                auto& target, auto parse) {
    const auto read = [&target, parse, name](const std::string& text) {
        try {
            target = parse(text);
        } catch (const Error& error) {
            throw CLI::ValidationError(name, error.what());
        }
    };
    command.add_option_function<std::string>(name, read, help)->type_name(type);
}

void add_hints(CLI::App& command, TranscribeArguments& arguments) {
    Hints& hints = arguments.options.hints;
    command.option_defaults()->group("Hints");
    add_parsed(command, "--time-signature", "3/4", "The metre: 3/4, 6/8, C, cut", hints.time_signature,
               parse_time_signature);
    add_parsed(command, "--tempo", "BPM", "Roughly, in the signature's beats a minute", hints.tempo, parse_tempo);
    add_parsed(command, "--key", "KEY", "Bb, f#m, \"E flat major\"", hints.key, parse_key);
    add_parsed(command, "--pickup", "BEATS", "From the first note to the first bar line: 0, 1, 1/2", hints.pickup,
               parse_beats);
    command.add_option("--beats", arguments.taps, "Tapped beats or downbeats: a time in seconds on each line")
        ->type_name("FILE");
    add_parsed(command, "--shortest", "16", "The shortest note value: 4, 8, 16, 32, 64", hints.shortest,
               parse_note_value);
    add_parsed(command, "--tuplets", "LIST", "Those allowed: none, 3, 3,5 or all", hints.tuplets, parse_tuplets);
    add_parsed(command, "--instrument", "NAME", "Write for violin, flute, cello, guitar, voice...", hints.instrument,
               parse_instrument);
    add_parsed(command, "--from", "TIME", "Start here: 90 or 1:30", arguments.options.from, parse_time);
    add_parsed(command, "--to", "TIME", "Stop here", arguments.options.to, parse_time);
}

void add_hearing_options(CLI::App& command, HearingOptions& hearing) {
    command.option_defaults()->group("Recordings");
    command.add_option("--sensitivity", hearing.sensitivity, "Higher finds more quiet notes (default: 0.5)")
        ->check(CLI::Range(0.0, 1.0));
    add_parsed(command, "--lowest", "PITCH", "Leave out notes below this: E2, 40", hearing.lowest_pitch, parse_pitch);
    add_parsed(command, "--highest", "PITCH", "Leave out notes above this", hearing.highest_pitch, parse_pitch);
    add_parsed(command, "--min-length", "SECONDS", "Leave out notes that sound for less", hearing.shortest_note,
               parse_time);
}

CLI::App* add_transcribe(CLI::App& app, TranscribeArguments& arguments) {
    CLI::App* command = app.add_subcommand("transcribe", "Write the score of a recording or a MIDI performance");
    command->add_option("input", arguments.inputs, "Audio, video, MIDI or earscore's JSON; or folders of them")
        ->required()
        ->type_name("PATH");
    CLI::Option* output = command->add_option("-o,--output", arguments.outputs,
                                              "A file to write, in the format of its extension; may be repeated");
    output->type_name("FILE")->allow_extra_args(false);
    command->add_option("--out-dir", arguments.out_dir, "Write here, not beside the inputs")
        ->type_name("FOLDER")
        ->excludes(output);
    command
        ->add_option("--format", arguments.formats, "Any of musicxml,mxl,pdf,svg,mid,json,tsv (default: musicxml,pdf)")
        ->type_name("LIST")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->excludes(output);
    command->add_flag("-f,--force", arguments.force, "Replace files that exist");
    command->add_flag("--quantize", arguments.quantize, "Give MIDI output the score's times, not the performed ones");
    command->add_flag("--chord-symbols", arguments.notation.chord_symbols, "Write chord symbols above the staff");
    command->add_option("--title", arguments.title, "The title (default: the file's name)");
    command->add_option("--model", arguments.models, "Use the networks in this folder")->type_name("FOLDER");
    command->add_flag("-q,--quiet", arguments.quiet, "Print only what went wrong");
    add_hints(*command, arguments);
    add_hearing_options(*command, arguments.options.hearing);
    return command;
}

void add_evaluate(CLI::App& app, EvaluateArguments& arguments) {
    CLI::App* command = app.add_subcommand("evaluate", "Compare an estimate with a reference");
    command->add_option("estimate", arguments.estimate, "A JSON, MIDI or TSV file, or a folder of them")
        ->required()
        ->type_name("PATH");
    command->add_option("reference", arguments.reference, "The same; in folders, files are paired by name")
        ->required()
        ->type_name("PATH");
    command->add_flag("--json", arguments.json, "Print JSON, not a table");
}

int dispatch(int argc, char** argv) {
    CLI::App app("earscore turns a recording or a MIDI performance into a score.", "earscore");
    app.set_version_flag("--version", "earscore " EARSCORE_VERSION);
    app.require_subcommand(1);
    TranscribeArguments transcribe;
    EvaluateArguments evaluate;
    const CLI::App* transcribing = add_transcribe(app, transcribe);
    add_evaluate(app, evaluate);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw WrongCall(error.what());
    }
    return transcribing->parsed() ? run(transcribe) : run(evaluate);
}

}  // namespace
}  // namespace earscore::cli

int main(int argc, char** argv) {
    using namespace earscore::cli;
    // Large tables come and go; taking each from the kernel anew costs a sixth of a MIDI file's time.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    try {
        return dispatch(argc, argv);
    } catch (const WrongCall& error) {
        complain(std::string(error.what()) + " (see earscore --help)");
        return wrong_call;
    } catch (const std::exception& error) {
        complain(error.what());
        return failed_input;
    }
}
