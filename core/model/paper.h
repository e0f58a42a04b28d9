#pragma once

#include "earscore/notation_options.h"

namespace earscore {

/// In tenths of a millimetre.
struct PaperSize {
    int width = 0;
    int height = 0;
};

constexpr PaperSize size_of(Paper paper) { return paper == Paper::a4 ? PaperSize{2100, 2970} : PaperSize{2159, 2794}; }

}  // namespace earscore
