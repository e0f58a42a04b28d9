#include "posix/read_file.h"

#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include "earscore/error.h"

namespace earscore {

std::string read_file(const std::filesystem::path& path, std::size_t most) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::string bytes;
    std::error_code has_no_size;
    if (const auto size = std::filesystem::file_size(path, has_no_size); !has_no_size)
        bytes.reserve(std::min<std::uintmax_t>(size, most));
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
