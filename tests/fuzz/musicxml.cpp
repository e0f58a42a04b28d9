#include "formats/printed_score.h"
#include "fuzz.h"

void fuzz(std::string_view bytes) { earscore::unfold(earscore::read_musicxml(bytes)); }
