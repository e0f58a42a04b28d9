#pragma once

// A review in plain words.

#include <array>
#include <string_view>

#include "earscore/review.h"

namespace earscore {

// For `name_of`, in model/names.h.
constexpr std::array<std::string_view, 6> names_of(Finding::Kind) {
    return {"wrong", "missed", "extra", "hesitation", "restart", "skip"};
}
constexpr std::array<std::string_view, 3> names_of(BarTrend::Kind) { return {"improves", "always-fails", "unsteady"}; }

/// "F♯".
std::string note_word(int spelling);
/// "bar 6", "bars 6–8".
std::string bars_in_words(const Review& review, int first, int last);
/// "bar 6, beat 2: F♯ for F".
std::string in_words(const Review& review, const Finding& finding);
/// "bars 1–16, 86 of 89 notes right, about 86 beats a minute".
std::string in_words(const Review& review, const TakeReview& take);
/// "bars 14–15: 1 wrong note, 1 missed note".
std::string in_words(const Review& review, const WeakPassage& passage);
/// "Always fails: bars 6, 14–15", and so on for each kind of trend that there is.
std::vector<std::string> trends_in_words(const Review& review);
/// All of it, in lines.
std::string in_words(const Review& review);

}  // namespace earscore
