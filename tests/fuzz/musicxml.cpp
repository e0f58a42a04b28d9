#include "fuzz.h"
#include "musicxml/printed_score.h"

void fuzz(std::string_view bytes) { earscore::unfold(earscore::read_musicxml(bytes)); }
