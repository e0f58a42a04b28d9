#pragma once

// The members of JSON objects, read with a check. Each throws `Error`, showing the object, if one is wrong.

#include <functional>
#include <optional>
#include <vector>

#include "earscore/performance.h"
#include "json/json_layout.h"

namespace earscore {

inline constexpr int transcription_format = 1;
inline constexpr Seconds latest_time = 1e7;

double number_in(const Json& item, const char* key, double low, double high, std::optional<double> otherwise = {});
int whole_number_in(const Json& item, const char* key, int low, int high, std::optional<int> otherwise = {});
Seconds seconds_in(const Json& item, const char* key);

/// An option's value as the command would be given it, whether it is written as a string, a number or a switch.
std::string option_text(const Json& value);

using JsonItems = std::vector<std::reference_wrapper<const Json>>;

/// In order of the member `time`, and then of pitch. None if the list is missing.
JsonItems sorted_list(const Json& json, const char* key, const char* time);

}  // namespace earscore
