#include <earscore/transcribe.h>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const earscore::Models models;
    const earscore::Transcription take = earscore::transcribe(argv[1], models);
    const std::string pdf = earscore::Outputs(take).bytes(earscore::Format::pdf);
    earscore::write_files({{argv[2], pdf}}, earscore::Existing::keep);
}
