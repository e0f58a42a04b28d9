#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace earscore {

/// Of any file but a recording, and of what an archive unpacks to.
inline constexpr std::size_t largest_file = 500'000'000;

/// Valid UTF-8 on one line, fit for XML: broken bytes are replaced, and control characters become spaces.
std::string clean_text(std::string_view text);

/// The same as a cell of a table, which no spreadsheet takes for a formula or for the start of a quotation.
std::string table_cell(std::string_view text);

/// Text without its byte-order mark. If that says UTF-16, it is converted, as far as it is whole.
std::string as_utf8(std::string_view bytes);

/// A file's name as the title of its music.
std::string title_of(const std::filesystem::path& path);

/// Without any of the `junk` letters at its ends.
std::string_view trimmed(std::string_view text, std::string_view junk);

/// Of the ASCII letters.
std::string lower_case(std::string_view text);

/// Throws `Error` with the cause if the file is missing, unreadable, empty or larger than `largest_file`.
std::string read_file(const std::filesystem::path& path);
/// Its first `most` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t most);

/// With a decimal point or comma, whatever the locale.
std::optional<double> to_number(std::string_view text);

}  // namespace earscore
