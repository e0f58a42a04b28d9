#include "json/json_fields.h"

#include <algorithm>

#include "earscore/error.h"
#include "numeric/rounding.h"
#include "text/unicode.h"

namespace earscore {

double number_in(const Json& item, const char* key, double low, double high, std::optional<double> otherwise) {
    if (otherwise && !item.contains(key)) return *otherwise;
    if (!item.contains(key) || !item[key].is_number() || item[key] < low || item[key] > high) {
        throw Error("\"" + std::string(key) + "\" must be a number from " + Json(std::llround(low)).dump() + " to " +
                    Json(std::llround(high)).dump() + " in " + clean_text(item.dump().substr(0, 80)));
    }
    return item[key];
}

int whole_number_in(const Json& item, const char* key, int low, int high, std::optional<int> otherwise) {
    return nearest(number_in(item, key, low, high, otherwise));
}

Seconds seconds_in(const Json& item, const char* key) {
    constexpr Seconds earliest_time = -1000;  // the first bar may begin before the input does
    return number_in(item, key, earliest_time, latest_time);
}

std::string option_text(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

JsonItems sorted_list(const Json& json, const char* key, const char* time) {
    if (!json.contains(key)) return {};
    if (!json[key].is_array()) throw Error("\"" + std::string(key) + "\" must be a list");
    const auto& list = json[key].get_ref<const Json::array_t&>();
    JsonItems items(list.begin(), list.end());
    const auto place = [&](const Json& item) { return std::pair(seconds_in(item, time), item.value("pitch", 0.0)); };
    if (!std::ranges::is_sorted(items, {}, place)) std::ranges::stable_sort(items, {}, place);
    return items;
}

}  // namespace earscore
