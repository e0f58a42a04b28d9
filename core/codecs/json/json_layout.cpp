#include "json/json_layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "earscore/error.h"
#include "text/table_cell.h"
#include "text/unicode.h"

namespace earscore {
namespace {

constexpr int deepest_nesting = 500;

/// Copying a JSON value recurses, so a file of nothing but brackets would overflow the stack.
int nesting_of(std::string_view text) {
    int depth = 0;
    int deepest = 0;
    for (const char letter : text) {
        if (letter == '[' || letter == '{') deepest = std::max(deepest, ++depth);
        if ((letter == ']' || letter == '}') && depth > 0) --depth;
    }
    return deepest;
}

std::string lines_of(const Json& rows, const auto& write_cell) {
    std::string text;
    for (std::size_t row = 0; !rows.empty() && row <= rows.size(); ++row) {
        for (const auto& [name, value] : rows[row == 0 ? 0 : row - 1].items())
            text += write_cell(row == 0 ? Json(name) : value);
        text.back() = '\n';
    }
    return text;
}

}  // namespace

std::string as_table(const Json& rows) {
    return lines_of(rows, [](const Json& cell) {
        return (cell.is_string() ? table_cell(cell.get<std::string>()) : cell.dump()) + '\t';
    });
}

std::string as_columns(const Json& rows) {
    return lines_of(rows, [](const Json& cell) {
        return fmt::format("{:<18} ",
                           cell.is_string() ? cell.get<std::string>() : fmt::format("{:.4f}", cell.get<double>()));
    });
}

std::string laid_out(const Json& json) { return "{" + laid_out_members(json) + "}\n"; }

std::string laid_out_members(const Json& json) {
    std::string text;
    for (const auto& [key, value] : json.items()) {
        text += (text.empty() ? "\"" : ",\n \"") + key + "\": ";
        if (!value.is_array() || value.empty() || !value.front().is_object()) {
            text += value.dump();
            continue;
        }
        for (const Json& item : value) text += (&item == &value.front() ? "[\n  " : ",\n  ") + item.dump();
        text += "]";
    }
    return text;
}

Json parse_json(std::string_view text) {
    const std::string plain = as_utf8(text);
    if (nesting_of(plain) > deepest_nesting) throw Error("the JSON is nested too deeply");
    try {
        return Json::parse(plain);
    } catch (const Json::exception& error) {
        refuse_json(error);
    }
}

void refuse_json(const Json::exception& error) {
    const std::string_view cause = error.what();
    throw Error("the JSON cannot be read (" + clean_text(cause.substr(cause.find(']') + 2, 160)) + ")");
}

}  // namespace earscore
