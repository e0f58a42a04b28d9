#include "earscore/formats.h"
#include "fuzz.h"

/// A file that says everything is written without any network, so what it says reaches the writers as it is.
void fuzz(std::string_view bytes) {
    using namespace earscore;
    const Transcription read = from_json(bytes);
    if (!is_complete(read)) return;
    check_size(read);
    to_musicxml(notate(read, {.chord_symbols = true}));
    to_midi(read);
    to_midi(read, MidiTiming::written);
    to_json(read);
    to_tsv(read);
}
