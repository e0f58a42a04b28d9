#pragma once

// The music that most people play, arranged from a lead sheet and set at its usual tempo.

#include "simulation/lead_sheet.h"

namespace earscore {

/// A teaching piece: a plain tune, mostly in quarters, over a left hand in close position.
LabelledPiece arrange_easy(LeadSheet sheet, Random& random);

/// A hymn or a song as an accompanist plays it: chords under the tune, and a wide left hand.
LabelledPiece arrange_accompanied(LeadSheet sheet, Random& random);

/// The tune alone.
LabelledPiece arrange_line(LeadSheet sheet, Random& random);

/// A guitar's strummed chords, with or without the tune.
LabelledPiece arrange_strummed(LeadSheet sheet, Random& random);

}  // namespace earscore
