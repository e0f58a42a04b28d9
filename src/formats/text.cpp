#include "formats/text.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <memory>
#include <system_error>

#include "earscore/error.h"

namespace earscore {

std::string_view trimmed(std::string_view text, std::string_view junk) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(junk)));
    return text.substr(0, text.find_last_not_of(junk) + 1);
}

std::optional<double> to_number(std::string_view text) {
    std::string cell(trimmed(text, " \t\r\n"));
    if (cell.starts_with('+')) cell.erase(0, 1);
    std::ranges::replace(cell, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    return error == std::errc() && end == cell.data() + cell.size() && std::isfinite(value) ? std::optional(value)
                                                                                            : std::nullopt;
}

std::string table_cell(std::string_view text) {
    return (text.find_first_of("=+-@\"") == 0 ? "'" : "") + clean_text(text);
}

std::string as_utf8(std::string_view bytes) {
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"))
        return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
    std::string text(2 * bytes.size(), '\0');
    char* from = const_cast<char*>(bytes.data());
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    return text.substr(0, text.size() - room);
}

std::string title_of(const std::filesystem::path& path) {
    std::string title = path == "-" ? "" : clean_text(path.stem().string());
    std::ranges::replace(title, '_', ' ');
    return title;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

std::string read_file(const std::filesystem::path& path, std::size_t most) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::string bytes;
    std::array<char, 65536> block{};
    while (file && bytes.size() < most && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        bytes.append(block.data(),
                     std::fread(block.data(), 1, std::min(block.size(), most - bytes.size()), file.get()));
    }
    if (!file || std::ferror(file.get()) != 0)
        throw Error("cannot be read (" + std::generic_category().message(errno) + ")");
    if (bytes.empty()) throw Error("the file is empty");
    return bytes;
}

std::string read_file(const std::filesystem::path& path) {
    std::error_code reported_on_reading;
    if (std::filesystem::file_size(path, reported_on_reading) > largest_file && !reported_on_reading)
        throw Error("is larger than " + std::to_string(largest_file / 1'000'000) + " MB");
    return read_file(path, largest_file);
}

}  // namespace earscore
