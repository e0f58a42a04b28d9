#pragma once

#include "earscore/score.h"

namespace earscore {

/// Takes marks off the page. Without dynamics there are no hairpins either; repeats are not its business.
void leave_out(const std::vector<MarkKind>& kinds, Score& score);

}  // namespace earscore
