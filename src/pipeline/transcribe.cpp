#include "earscore/transcribe.h"

#include <future>

#include "formats/input_kind.h"
#include "formats/midi_reader.h"
#include "formats/text.h"
#include "hearing/hear_file.h"
#include "music/statistics.h"
#include "network/network.h"
#include "pipeline/complete.h"
#include "platform/parallel.h"
#include "rhythm/true_grid.h"

namespace earscore {
namespace {

/// `claimed` gets the file's beats, if its notes lie on them.
Transcription read_midi_file(const std::filesystem::path& path, const TranscribeOptions& options,
                             std::optional<BeatGrid>& claimed) {
    MidiContents midi = read_midi(read_file(path));
    if (midi.damaged && options.remark)
        options.remark("a track is damaged or cut off; the notes before that were transcribed");
    Transcription transcription{.performance = std::move(midi.performance)};
    const Performance& performance = transcription.performance;
    if (performance.notes.empty() || !midi.grid || !notes_follow(*midi.grid, performance)) return transcription;
    if (keys_fit(midi.keys, performance)) transcription.keys = midi.keys;
    claimed = std::move(midi.grid);
    return transcription;
}

/// Keeps the notes of a span, with what has been decided about them.
void cut(Transcription& transcription, Seconds from, Seconds to) {
    const auto& notes = transcription.performance.notes;
    const auto first = std::ranges::lower_bound(notes, from, {}, &Note::onset) - notes.begin();
    const std::size_t before = notes.size();
    transcription.performance = excerpt(transcription.performance, from, to);
    if (notes.size() == before || notes.empty()) return;
    const auto keep = [&](auto& list) {
        if (!list.empty()) list = std::vector(list.begin() + first, list.begin() + first + count(notes));
    };
    keep(transcription.hands);
    keep(transcription.spellings);
    std::erase_if(transcription.bends,
                  [&](const Bend& bend) { return bend.time < notes.front().onset || bend.time > notes.back().offset; });
    transcription.rhythms.clear();
    transcription.doubtful_beats.clear();
    if (!transcription.grid.beats.empty())
        transcription.grid = beats_under_notes(transcription.grid, transcription.performance);
}

}  // namespace

Transcription transcribe(const std::filesystem::path& path, const Models& models, const TranscribeOptions& options) {
    const Input input(path);
    const InputKind kind = kind_of(input.path());
    if (kind == InputKind::musicxml)
        throw Error("not audio, video, MIDI or earscore's JSON; a score can be given to `align`");
    // Compiling a network takes as long as running it, so the last one is made ready meanwhile. If that fails, its
    // first use fails too, and reports it.
    const bool has_a_spare_core = kind == InputKind::midi && thread_count(options.hearing.threads) > 1;
    [[maybe_unused]] const auto loading =
        std::async(has_a_spare_core ? std::launch::async : std::launch::deferred, [&] { models.notes().load(); });
    std::optional<BeatGrid> claimed;
    Transcription transcription = kind == InputKind::json   ? from_json(read_file(input.path()))
                                  : kind == InputKind::midi ? read_midi_file(input.path(), options, claimed)
                                                            : hear_file(input.path(), models, options);
    transcription.title = options.title.value_or(transcription.title.empty() ? title_of(path) : transcription.title);
    cut(transcription, options.from, options.to);
    if (transcription.performance.notes.empty() && (options.from > 0 || options.to < TranscribeOptions().to))
        throw Error("no pitched notes were found between \"from\" and \"to\"");
    return complete(std::move(transcription), claimed, models, options.hints);
}

}  // namespace earscore
