#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

namespace earscore {

using Json = nlohmann::ordered_json;

/// An object with each item of its lists on a line of its own, so that the file can be read and edited.
std::string laid_out(const Json& json);
/// The same without the braces.
std::string laid_out_members(const Json& json);

/// A list of objects that all have the same keys, as TSV; and as columns for the terminal.
std::string as_table(const Json& rows);
std::string as_columns(const Json& rows);

/// Throws `Error` with the cause if the text is not JSON, or is nested too deeply to be handled safely.
Json parse_json(std::string_view text);

/// The cause in one of the JSON library's exceptions, as an `Error`.
[[noreturn]] void refuse_json(const Json::exception& error);

inline double to_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }
inline double to_thousandths(double share) { return std::round(share * 1e3) / 1e3; }

}  // namespace earscore
