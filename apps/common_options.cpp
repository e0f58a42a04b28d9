
#include "commands.h"

namespace earscore::cli {

void Common::add_model_to(CLI::App& command) {
    command.add_option("--model", model_folder, "Use the networks in this folder")->type_name("FOLDER");
}

void Common::add_to(CLI::App& command) {
    add_model_to(command);
    command.add_option("-j,--jobs", threads, "Use so many cores (default: all)")
        ->type_name("N")
        ->check(CLI::Range(1, 1024).description(""));
    command.add_flag("-q,--quiet", quiet, "Print only what went wrong");
}

Models Common::models() const {
    static const Models kept = model_folder.empty() ? Models() : Models(model_folder);  // for good: see main
    return kept;
}

CLI::Option* OutputArguments::add_to(CLI::App& command, const std::vector<Format>& formats) {
    formats_ = formats;
    std::string help = "A file to write; may be repeated. By its extension:";
    for (const Format format : formats) help += " " + to_string(format);
    CLI::Option* option = command.add_option("-o,--output", paths, help)->type_name("FILE")->allow_extra_args(false);
    command.add_flag("-f,--force", force, "Replace files that exist");
    return option;
}

std::vector<Target> OutputArguments::targets() const {
    return as_call([&] { return targets_for({paths.begin(), paths.end()}, formats_); });
}

std::vector<Target> OutputArguments::open(const std::vector<std::filesystem::path>& inputs) const {
    return open_targets(targets(), inputs, force ? Rerun::replace : Rerun::fail);
}

void OutputArguments::write(const std::vector<Target>& targets, const std::function<std::string(Format)>& bytes) const {
    std::vector<OutputFile> files;
    for (const Target& target : targets) files.push_back({target.path, bytes(target.format)});
    write_files(files, force ? Existing::replace : Existing::keep);
}

CLI::Option* add_raw_rate(CLI::App& command, int& rate) {
    return command.add_option("--raw", rate, "The input is bare 16-bit mono samples, so many a second")
        ->type_name("RATE")
        ->check(CLI::Range(4000, 384000).description(""));
}

void TapsArgument::add_to(CLI::App& command) {
    command.add_option("--beats", path, "Tapped beats or downbeats: a time in seconds on each line")
        ->type_name("FILE")
        ->group("Hints");
}

void TapsArgument::apply_to(Hints& hints) const {
    if (!path.empty()) hints.taps = naming(path, [&] { return read_taps(path); });
}

void check_is_named(const std::string& input) {
    if (input == "-") throw WrongCall("standard input has no name; give the outputs with -o");
}

void add_settings(CLI::App& command, Settings& settings, std::string_view group) {
    for (const Option& option : transcription_options()) {
        if (!group.empty() && option.group != group) continue;
        const auto set = [&settings, name = option.name](const std::string& text) {
            as_call([&] { set_option(settings, name, text); }, "--");
        };
        const std::string name = "--" + std::string(option.name);
        const std::string help(option.help);
        CLI::Option* added =
            option.value.empty()
                ? command.add_flag_callback(
                      name, [set] { set("true"); }, help)
                : command.add_option_function<std::string>(name, set, help)->type_name(std::string(option.value));
        added->group(std::string(option.group));
    }
}

}  // namespace earscore::cli
