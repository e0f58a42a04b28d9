#include "earscore/transcribe.h"

#include <future>

#include "formats/audio_reader.h"
#include "formats/input_kind.h"
#include "formats/midi_reader.h"
#include "formats/text.h"
#include "music/statistics.h"
#include "network/network.h"
#include "rhythm/true_grid.h"

namespace earscore {
namespace {

void remark(const TranscribeOptions& options, const std::string& text) {
    if (options.remark) options.remark(text);
}

Transcription hear_file(const std::filesystem::path& path, const Models& models, const TranscribeOptions& options) {
    constexpr Seconds margin = 10;  // heard on either side of an excerpt, for the level and the last notes' ends
    const double first = std::floor(std::max(0.0, options.from - margin)) * hearing_rate;
    const double last = (options.to + margin) * hearing_rate;
    Listener listener(models, options.hearing);
    double position = 0;
    const AudioReport report = read_audio(path, hearing_rate, [&](std::span<const float> samples, double share) {
        const auto index = [&](double sample) {
            return static_cast<std::size_t>(std::clamp<double>(sample - position, 0, count(samples)));
        };
        listener.push(samples.first(index(last)).subspan(index(first)));
        position += count(samples);
        if (options.progress) options.progress(share);
    });
    if (report.damaged) remark(options, "some of the sound is damaged or cut off; the rest was transcribed");

    Transcription transcription{.performance = listener.finish()};
    transcription.tuning = listener.tuning();
    const Seconds start = first / hearing_rate;
    for (Note& note : transcription.performance.notes) {
        note.onset += start;
        note.offset += start;
    }
    for (Pedal& span : transcription.performance.pedal) span = {span.down + start, span.up + start};
    return transcription;
}

Transcription read_midi_file(const std::filesystem::path& path, const Models& models,
                             const TranscribeOptions& options) {
    MidiContents midi = read_midi(read_file(path));
    if (midi.damaged) remark(options, "a track is damaged or cut off; the notes before that were transcribed");
    Transcription transcription{.performance = std::move(midi.performance)};
    const Performance& performance = transcription.performance;
    if (performance.notes.empty() || !midi.grid || !notes_follow(*midi.grid, performance)) return transcription;
    if (keys_fit(midi.keys, performance)) transcription.keys = midi.keys;
    const BeatGrid grid = beats_under_notes(*midi.grid, performance);
    if (!options.hints.moves_beats() && bars_are_meant(grid, performance, models)) transcription.grid = grid;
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
    transcription.rhythms.clear();
    transcription.doubtful_beats.clear();
    if (!transcription.grid.beats.empty())
        transcription.grid = beats_under_notes(transcription.grid, transcription.performance);
}

std::string title_of(const std::filesystem::path& path) {
    std::string title = clean_text(path.stem().string());
    std::ranges::replace(title, '_', ' ');
    return title;
}

}  // namespace

Transcription transcribe(const std::filesystem::path& path, const Models& models, const TranscribeOptions& options) {
    const InputKind kind = kind_of(path);
    // Compiling a network takes as long as running it, so the last one is made ready meanwhile. If that fails, its
    // first use fails too, and reports it.
    [[maybe_unused]] const auto loading = std::async(
        kind == InputKind::json ? std::launch::deferred : std::launch::async, [&] { models.notes().load(); });
    Transcription transcription = kind == InputKind::json   ? from_json(read_file(path))
                                  : kind == InputKind::midi ? read_midi_file(path, models, options)
                                                            : hear_file(path, models, options);
    if (transcription.title.empty()) transcription.title = title_of(path);
    cut(transcription, options.from, options.to);
    return complete(std::move(transcription), models, options.hints);
}

}  // namespace earscore
