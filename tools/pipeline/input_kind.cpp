#include "pipeline/input_kind.h"

#include <array>
#include <fstream>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "midi/midi_reader.h"
#include "midi/midi_track.h"
#include "musicxml/printed_score.h"
#include "posix/read_file.h"
#include "text/unicode.h"

namespace earscore {

InputKind kind_of(const std::filesystem::path& path) {
    const std::string start = read_file(path, 256);
    if (is_midi(start)) return InputKind::midi;
    if (start.starts_with("PK\x03\x04")) return InputKind::musicxml;
    const std::string text = as_utf8(start);
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    const char opening = first == std::string::npos ? ' ' : text[first];
    return opening == '{' ? InputKind::json : opening == '<' ? InputKind::musicxml : InputKind::audio;
}

Performance read_performance(const std::filesystem::path& path) {
    const std::string bytes = read_file(path);
    return is_midi(bytes) ? read_midi(bytes).performance : from_json(bytes).performance;
}

bool is_signed_by_earscore(const std::filesystem::path& path) {
    try {
        if (is_stream(path)) return false;
        const std::string start = read_file(path, 256);
        if (is_midi(start)) return start.find(midi_maker) != std::string::npos;
        const std::string text = start.starts_with("PK") ? unpack_mxl(read_file(path)) : read_file(path);
        return text.find("<software>earscore") != std::string::npos;
    } catch (const Error&) {
        return false;
    }
}

bool is_stream(const std::filesystem::path& path) {
    std::error_code error;
    return path == "-" || std::filesystem::is_fifo(path, error);
}

Input::Input(std::filesystem::path path) : path_(std::move(path)) {
    if (!is_stream(path_)) return;
    std::ifstream stream(path_ == "-" ? "/dev/stdin" : path_, std::ios::binary);
    path_ = copy_.emplace().path();
    std::array<char, 65536> block{};
    while (stream.read(block.data(), block.size()).gcount() > 0)
        copy_->append({block.data(), static_cast<std::size_t>(stream.gcount())});
}

std::string title_of(const std::filesystem::path& path) {
    std::string title = path == "-" ? "" : clean_text(path.stem().string());
    std::ranges::replace(title, '_', ' ');
    return title;
}

std::vector<Tap> read_taps(const std::filesystem::path& path) { return parse_taps(read_file(path)); }

}  // namespace earscore
