#include <fmt/format.h>

#include "commands.h"
#include "earscore/evaluation.h"
#include "json/json_layout.h"
#include "terminal.h"
#include "text/unicode.h"

namespace earscore::cli {
namespace {

namespace fs = std::filesystem;

struct EvaluateArguments {
    std::string estimate;
    std::string reference;
    bool json = false;
};

std::vector<FilePair> pairs_of(const EvaluateArguments& arguments) {
    for (const std::string& path : {arguments.estimate, arguments.reference}) {
        if (!fs::exists(path)) throw Error(path + ": no such file or folder");
    }
    if (fs::is_directory(arguments.estimate) != fs::is_directory(arguments.reference))
        throw WrongCall("give two files or two folders");
    if (!fs::is_directory(arguments.estimate))
        return {{fs::path(arguments.estimate).stem(), arguments.estimate, arguments.reference}};
    std::vector<FilePair> pairs = pair_files(arguments.estimate, arguments.reference);
    if (pairs.empty()) throw Error(arguments.estimate + ": holds no JSON, MIDI, TSV, TXT or NPY files");
    return pairs;
}

/// Each figure's mean over the files that have it.
Json means_of(const Json& files) {
    Json values = Json::object();
    for (const Json& figures : files) {
        for (const auto& [name, value] : figures.items()) values[name].push_back(value);
    }
    for (Json& list : values) {
        const std::vector<double> numbers = list;
        list = std::reduce(numbers.begin(), numbers.end()) / static_cast<double>(numbers.size());
    }
    return values;
}

void print_table(const Json& files, const Json& means) {
    if (files.size() == 1) {
        for (const auto& [name, value] : means.items()) fmt::print("{:<16} {:5.1f}\n", name, 100 * value.get<double>());
        return;
    }
    std::size_t width = 4;
    for (const auto& file : files.items()) width = std::max(width, file.key().size());
    const auto print_row = [&](const std::string& label, const auto& cell) {
        fmt::print("{:<{}}", label, width);
        for (const auto& column : means.items())
            fmt::print("  {:>{}}", cell(column.key()), std::max<std::size_t>(5, column.key().size()));
        fmt::print("\n");
    };
    const auto percentages = [](const Json& figures) {
        return [&figures](const std::string& name) {
            return figures.contains(name) ? fmt::format("{:.1f}", 100 * figures[name].get<double>()) : "-";
        };
    };
    print_row("file", std::identity());
    for (const auto& [name, figures] : files.items()) print_row(name, percentages(figures));
    print_row("mean", percentages(means));
}

int run(const EvaluateArguments& arguments) {
    int status = 0;
    Json files = Json::object();
    for (const FilePair& pair : pairs_of(arguments)) {
        try {
            if (pair.reference.empty())
                throw Error(pair.estimate.string() + ": has no reference of its name in " + arguments.reference);
            for (const Figure& figure : evaluate(pair.estimate, pair.reference))
                files[clean_text(pair.name)][figure.name] = figure.value;
        } catch (const Error& error) {
            complain(error.what());
            status = failed_input;
        }
    }
    if (files.empty()) return status;
    if (arguments.json) {
        fmt::print("{}\n", Json{{"files", files}, {"mean", means_of(files)}}.dump(1));
    } else {
        print_table(files, means_of(files));
    }
    return status;
}

}  // namespace

void add_evaluate(CLI::App& app, int& status) {
    const auto arguments = std::make_shared<EvaluateArguments>();
    CLI::App& command = *app.add_subcommand("evaluate", "Compare an estimate with a reference");
    command.add_option("estimate", arguments->estimate, "A JSON, MIDI, TSV or multi-pitch file, or a folder of them")
        ->required()
        ->type_name("PATH");
    command.add_option("reference", arguments->reference, "The same; in folders, files are paired by name")
        ->required()
        ->type_name("PATH");
    command.add_flag("--json", arguments->json, "Print JSON, not a table");
    command.callback([arguments, &status] { status = run(*arguments); });
}

}  // namespace earscore::cli
