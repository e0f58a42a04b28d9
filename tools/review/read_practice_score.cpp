#include "review/read_practice_score.h"

#include "earscore/transcribe.h"
#include "pipeline/input_kind.h"
#include "posix/read_file.h"

namespace earscore {

PracticeScore read_practice_score(const std::filesystem::path& path, const Models& models) {
    PracticeScore score = naming(path, [&] {
        const Input input(path);
        const InputKind kind = kind_of(input.path());
        if (kind == InputKind::musicxml) return practice_score_of(read_file(input.path()));
        if (kind == InputKind::audio) throw Error("not MusicXML or MIDI; give the take first, and then the score");
        // A MIDI file's bars keep their numbers only if its repeats stay written out.
        TranscribeOptions options;
        if (kind == InputKind::midi) options = {.title = title_of(path), .style = {{"without", "repeats"}}};
        const Transcription piece = transcribe(input.path(), models, options);
        PracticeScore written = practice_score_of(Outputs(piece).bytes(Format::musicxml));
        written.has_written_out_repeats = kind == InputKind::midi;
        return written;
    });
    if (score.title.empty()) score.title = title_of(path);
    return score;
}

}  // namespace earscore
