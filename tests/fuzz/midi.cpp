#include "formats/midi_reader.h"
#include "fuzz.h"

void fuzz(std::string_view bytes) {
    earscore::read_midi(bytes);
    earscore::read_midi_score(bytes);
}
