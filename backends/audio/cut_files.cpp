#include "audio/cut_files.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstdint>
#include <string>

namespace earscore {
namespace {

/// A tag, or another chunk, begins with its name.
bool has_sound_at(std::istream& file, std::streamoff place) {
    std::array<char, 4096> bytes{};
    const auto is_in_a_name = [](unsigned char letter) { return std::isalnum(letter) != 0; };
    if (!file.seekg(place + place % 2).read(bytes.data(), bytes.size())) return false;
    return !std::all_of(bytes.begin(), bytes.begin() + 3, is_in_a_name) &&
           std::ranges::count(bytes, '\0') < std::ssize(bytes);
}

}  // namespace

bool misstates_its_end(std::istream& file) {
    const std::streamoff size = file.seekg(0, std::ios::end).tellg();
    std::array<std::array<char, 4>, 2> head{};
    if (!file.seekg(0).read(head[0].data(), 4).read(head[1].data(), 4)) return false;
    const std::string_view kind(head[0].data(), 4);
    if (kind == "RIFF") {
        constexpr std::uint32_t unknown = 0x7F000000;  // programs that write to a pipe state this much or more
        const auto stated = std::bit_cast<std::uint32_t>(head[1]);
        const bool is_cut = stated > size + 64;  // some count the header twice
        return stated < unknown && (is_cut || has_sound_at(file, stated + 8));
    }
    if (kind != "OggS") return false;
    constexpr std::streamoff largest_page = 65'307;
    constexpr unsigned last_page = 4;  // a flag in its sixth byte
    std::string tail(std::min(size, largest_page), '\0');
    file.seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail));
    const std::size_t page = tail.rfind(std::string_view("OggS\0", 5));
    return page >= tail.size() - 5 || (static_cast<unsigned char>(tail[page + 5]) & last_page) == 0;
}

}  // namespace earscore
