#include "fuzz.h"
#include "midi/midi_reader.h"

void fuzz(std::string_view bytes) {
    earscore::read_midi(bytes);
    earscore::read_midi_score(bytes);
}
