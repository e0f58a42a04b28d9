#pragma once

#include <map>
#include <regex>
#include <string>

namespace earscore {

/// Keeps each regular expression, since making one takes far longer than matching a word with it.
inline const std::regex& pattern_of(const std::string& text) {
    thread_local std::map<std::string, std::regex> made;
    return made.try_emplace(text, text).first->second;
}

}  // namespace earscore
