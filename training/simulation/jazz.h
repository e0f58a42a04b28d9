#pragma once

#include "simulation/lead_sheet.h"

namespace earscore {

/// A standard, a blues or a ballad as a jazz pianist plays it: the tune syncopated or a line improvised, over a walking
/// bass, stride, boogie or comping. Most are swung. A tune whose notes have no role is a real solo, and keeps its
/// timing and tempo.
LabelledPiece arrange_jazz(LeadSheet sheet, Random& random);

}  // namespace earscore
