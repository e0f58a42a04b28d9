#include "server/text_difference.h"

#include <unordered_map>
#include <vector>

namespace earscore {
namespace {

/// Each with its line break.
std::vector<std::string_view> lines_with_breaks(std::string_view text) {
    std::vector<std::string_view> lines;
    for (; !text.empty(); text.remove_prefix(lines.back().size()))
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    return lines;
}

std::size_t utf16_length(std::string_view text) {
    std::size_t length = 0;
    for (const unsigned char byte : text) length += ((byte & 0xC0) != 0x80 ? 1 : 0) + (byte >= 0xF0 ? 1 : 0);
    return length;
}

}  // namespace

Json text_difference(std::string_view old, std::string_view text) {
    const std::vector<std::string_view> known = lines_with_breaks(old);
    std::vector<std::size_t> starts{0};
    std::unordered_map<std::string_view, std::size_t> indices(known.size());
    for (const std::string_view line : known) {
        indices.emplace(line, starts.size() - 1);
        starts.push_back(starts.back() + utf16_length(line));
    }
    Json parts = Json::array();
    std::size_t next = known.size();  // the line of `old` that would lengthen the last span
    for (const std::string_view line : lines_with_breaks(text)) {
        if (next < known.size() && known[next] == line) {
            parts.back()[1] = starts[++next];
        } else if (const auto found = indices.find(line); found != indices.end()) {
            next = found->second + 1;
            parts.push_back(Json::array({starts[next - 1], starts[next]}));
        } else {
            next = known.size();
            parts.push_back(line);
        }
    }
    return parts;
}

}  // namespace earscore
