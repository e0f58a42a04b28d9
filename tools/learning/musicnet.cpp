#include "learning/musicnet.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "json/json_layout.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "posix/folders.h"
#include "posix/read_file.h"
#include "tables/text_table.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

constexpr int set_format = 1;

std::string value_name(double quarters) {
    constexpr std::array names{"Whole", "Half", "Quarter", "Eighth", "Sixteenth", "Thirty Second", "Sixty Fourth"};
    for (int halvings = 0; halvings < count(names); ++halvings) {
        const double share = quarters * (1 << halvings) / 4;
        if (std::abs(share - 1) < 0.03) return names.at(halvings);
        if (std::abs(share - 1.5) < 0.03) return std::string("Dotted ") + names.at(halvings);
    }
    return std::abs(quarters - 1 / 3.0) < 0.01   ? "Triplet"
           : std::abs(quarters - 1 / 6.0) < 0.01 ? "Triplet Sixteenth"
                                                 : "Unknown";
}

}  // namespace

SetFiles files_of(const fs::path& set, const std::string& name) {
    return {set / "data" / (name + ".wav"), set / "labels" / (name + ".csv"), set / "labels" / (name + ".mid")};
}

std::vector<std::string> names_in(const fs::path& set) {
    std::vector<std::string> names;
    if (!fs::is_directory(set / "labels")) return names;
    for (const fs::path& file : files_under(set / "labels")) {
        const std::string name = file.lexically_relative(set / "labels").replace_extension();
        if (file.extension() == ".csv" && fs::exists(files_of(set, name).audio)) names.push_back(name);
    }
    return names;
}

std::string to_musicnet(std::vector<Label> labels) {
    std::ranges::stable_sort(labels, {},
                             [](const Label& label) { return std::pair(label.note.onset, label.note.pitch); });
    std::string csv = "start_time,end_time,instrument,note,start_beat,end_beat,note_value\n";
    double place = 0;  // a note that the score lacks stands with the one before it
    for (const Label& label : labels) {
        place = label.score_onset.value_or(place);
        // MusicNet's end_beat is the note's length.
        csv += fmt::format("{},{},{},{},{:.10g},{:.6g},{}\n", std::llround(label.note.onset * musicnet_rate),
                           std::llround(label.note.offset * musicnet_rate), label.program + 1, label.note.pitch, place,
                           label.score_duration, value_name(label.score_duration));
    }
    return csv;
}

Performance from_musicnet(std::string_view csv) {
    Performance performance{.parts = {}};
    std::optional<std::array<std::size_t, 3>> columns;
    std::optional<std::size_t> instrument_column;
    for (const TextRow& row : read_text_table(csv)) {
        if (!columns) {
            const auto column = [&](const char* name) {
                return static_cast<std::size_t>(std::ranges::find(row.cells, name, lower_case) - row.cells.begin());
            };
            const std::array found{column("start_time"), column("end_time"), column("note")};
            if (std::ranges::max(found) < row.cells.size()) columns = found;
            if (columns && column("instrument") < row.cells.size()) instrument_column = column("instrument");
            continue;
        }
        const auto [start, end, pitch] =
            std::array{row.number((*columns)[0]), row.number((*columns)[1]), row.number((*columns)[2])};
        if (start < 0 || end < start || end > longest_input * musicnet_rate || pitch < 0 || pitch > 127)
            throw Error("line " + std::to_string(row.line) +
                        ": the times must rise from 0, and the note be from 0 to 127");
        const bool is_named = instrument_column && row.is_number(*instrument_column);
        const int program = is_named ? nearest(std::clamp(row.number(*instrument_column), 1.0, 128.0)) - 1 : 0;
        std::vector<Part>& parts = performance.parts;
        const auto part = static_cast<int>(std::ranges::find(parts, program, &Part::program) - parts.begin());
        if (part == count(parts)) parts.push_back({program});
        performance.notes.push_back({start / musicnet_rate, end / musicnet_rate, nearest(pitch), 0, 1, part});
    }
    if (performance.parts.empty()) performance.parts.emplace_back();
    if (!columns) throw Error("the labels need a header row with start_time, end_time and note");
    sort_notes(performance.notes);
    return performance;
}

fs::path source_of(const fs::path& set) {
    const fs::path file = set / dataset_file;
    if (!fs::exists(file)) return {};
    return naming(file, [&]() -> fs::path {
        const Json json = parse_json(read_file(file));
        if (!json.is_object() || json.value("format", Json()) != set_format ||
            !json.value("source", Json()).is_string())
            throw Error("this kind of data set is not known to this version of earscore");
        return true_path(set / json["source"].get<std::string>());
    });
}

void note_source(const fs::path& set, const fs::path& source) {
    const Json json{{"format", set_format},
                    {"source", clean_text(true_path(source).lexically_proximate(true_path(set)).string())}};
    write_files({{set / dataset_file, laid_out(json)}}, Existing::replace);
}

}  // namespace earscore
