#include "formats/cut_files.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>

namespace earscore {

bool ends_early(std::istream& file) {
    const std::streamoff size = file.seekg(0, std::ios::end).tellg();
    std::array<std::array<char, 4>, 2> head{};
    if (!file.seekg(0).read(head[0].data(), 4).read(head[1].data(), 4)) return false;
    const std::string_view kind(head[0].data(), 4);
    if (kind == "RIFF") {
        constexpr std::uint32_t unknown = 0x7F000000;  // programs that write to a pipe state this much or more
        const auto stated = std::bit_cast<std::uint32_t>(head[1]);
        return stated < unknown && stated > size + 64;  // some count the header twice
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
