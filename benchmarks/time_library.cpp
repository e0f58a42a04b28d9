// time-library SHORT INPUT: prints the seconds that the library takes from INPUT to MusicXML, once SHORT has had
// the models loaded.

#include <chrono>
#include <iostream>

#include "earscore/transcribe.h"

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const earscore::Models models;
    const auto seconds = [&](const char* input) {
        const auto began = std::chrono::steady_clock::now();
        const earscore::Transcription take = earscore::transcribe(input, models);
        earscore::Outputs(take).bytes(earscore::Format::musicxml);
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    };
    seconds(argv[1]);
    std::cout << seconds(argv[2]) << '\n';
}
