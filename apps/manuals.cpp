// The manual page and the shell's completion, written from the commands' own options.

#include <fmt/format.h>

#include "commands.h"

namespace earscore::cli {
namespace {

std::vector<const CLI::App*> commands_of(const CLI::App& app) {
    return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::string roff(const std::string& text) {
    std::string escaped;
    for (const char letter : text) escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
    return escaped;
}

void print_manual(const CLI::App& app) {
    fmt::print(
        ".TH EARSCORE 1 \"\" \"earscore {}\"\n.SH NAME\nearscore \\- turn a recording or a MIDI performance into a "
        "score\n"
        ".SH SYNOPSIS\n.B earscore\n.I command\n[options]\n.SH COMMANDS\n",
        EARSCORE_VERSION);
    for (const CLI::App* command : commands_of(app)) {
        fmt::print(".SS {}\n{}.\n", command->get_name(), roff(command->get_description()));
        for (const CLI::Option* option : command->get_options()) {
            if (option == command->get_help_ptr()) continue;
            const std::string name = option->get_positional() ? option->get_name() : option->get_name(false, true);
            fmt::print(".TP\n\\fB{}\\fR \\fI{}\\fR\n\\&{}\n", roff(name),
                       option->get_expected_min() > 0 ? roff(option->get_type_name()) : "",
                       roff(option->get_description()));
        }
    }
    fmt::print(
        ".SH EXIT STATUS\n0 for success, 1 if an input failed, and 2 for a wrong call.\n.SH ENVIRONMENT\n.TP\n.B "
        "EARSCORE_PYTHON\n"
        "The Python that \\fBtrain\\fR runs.\n.SH FILES\n.TP\n.I share/doc/earscore\nThe full manual, under the prefix "
        "that earscore is installed in.\n");
}

void print_completion(const CLI::App& app) {
    std::string names;
    std::string cases;
    for (const CLI::App* command : commands_of(app)) {
        std::string options;
        for (const CLI::Option* option : command->get_options()) {
            for (const std::string& name : option->get_lnames()) options += " --" + name;
        }
        names += command->get_name() + " ";
        cases += fmt::format("    {}) words='{}' ;;\n", command->get_name(), options.substr(1));
    }
    fmt::print(R"(_earscore() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} words
  case ${{COMP_WORDS[1]}} in
{}  esac
  if ((COMP_CWORD == 1)); then
    words='{}--help --version'
  elif [[ $COMP_CWORD == 2 && ${{COMP_WORDS[1]}} == explain && $typed != -* ]]; then
    words='robustness influence omission'
  elif [[ $typed != -* ]]; then
    words=
  fi
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -o default -F _earscore earscore
)",
               cases, names);
}

}  // namespace

void add_manuals(CLI::App& app) {
    app.add_subcommand("completion", "Print the completion script for bash, or for zsh after bashcompinit")
        ->callback([&app] { print_completion(app); });
    app.add_subcommand("manual", "Print the manual page, for man -l -")->callback([&app] { print_manual(app); });
}

}  // namespace earscore::cli
