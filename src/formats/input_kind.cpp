#include "formats/input_kind.h"

#include "formats/midi_reader.h"
#include "formats/text.h"

namespace earscore {

InputKind kind_of(const std::filesystem::path& path) {
    const std::string start = read_file(path, 256);
    if (is_midi(start)) return InputKind::midi;
    const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
    return first != std::string::npos && start[first] == '{' ? InputKind::json : InputKind::audio;
}

}  // namespace earscore
