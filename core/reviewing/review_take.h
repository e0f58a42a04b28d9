#pragma once

#include "alignment/evidence.h"
#include "earscore/review.h"
#include "following/practice_score.h"

namespace earscore {

/// The findings of one take, and its tempo and loudness by bar. None if it is not of this piece.
std::optional<TakeReview> review_take(const PracticeScore& score, const Evidence& evidence);

}  // namespace earscore
