#include "collection/digest.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <array>
#include <cstring>
#include <ctime>
#include <fstream>

#include "earscore/error.h"

namespace earscore {
namespace {

/// Each step is one-to-one, so a change within one word of eight bytes always shows.
class Digest {
public:
    /// Every block but the last holds whole words.
    void add(std::string_view block) {
        size_ += block.size();
        std::uint64_t word = 0;
        for (; block.size() >= sizeof word; block.remove_prefix(sizeof word)) {
            std::memcpy(&word, block.data(), sizeof word);
            state_ = mixed(state_ ^ word);
        }
        if (block.empty()) return;
        word = 0;
        std::memcpy(&word, block.data(), block.size());
        state_ = mixed(state_ ^ word);
    }

    std::string text() const { return fmt::format("{:016x}", mixed(state_ ^ size_)); }

private:
    /// The output function of SplitMix64.
    static std::uint64_t mixed(std::uint64_t value) {
        value = (value ^ value >> 30U) * 0xBF58476D1CE4E5B9;
        value = (value ^ value >> 27U) * 0x94D049BB133111EB;
        return value ^ value >> 31U;
    }

    std::uint64_t state_ = 0x9E3779B97F4A7C15;
    std::uint64_t size_ = 0;
};

}  // namespace

std::string digest_of(std::string_view bytes) {
    Digest digest;
    digest.add(bytes);
    return digest.text();
}

std::string digest_of_file(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    Digest digest;
    std::array<char, 65536> block{};
    while (file.read(block.data(), block.size()).gcount() > 0)
        digest.add({block.data(), static_cast<std::size_t>(file.gcount())});
    if (!file.eof()) throw Error("cannot be read (" + std::generic_category().message(errno) + ")");
    return digest.text();
}

Stamp stamp_of(const std::filesystem::path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
    // Without the device's number, which differs among the machines that mount a file system.
    return {fmt::format("{}:{}:{}.{}:{}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec),
            std::time(nullptr) - status.st_ctim.tv_sec > 2};
}

}  // namespace earscore
