#include "pipeline/hear_players.h"

#include <fmt/format.h>

#include <cmath>

#include "earscore/settings.h"
#include "metre/true_grid.h"
#include "model/delay.h"
#include "model/linking.h"
#include "model/names.h"
#include "numeric/indices.h"
#include "pipeline/hear_file.h"
#include "players/band_beats.h"
#include "players/band_chords.h"
#include "players/lineup.h"
#include "players/player_listener.h"
#include "players/stray_pedal.h"

namespace earscore {
namespace {

bool sounds_like_a_piano(const Excerpts& excerpts, const Models& models) {
    const Table rows = excerpts.heard_by(models.players());
    EvidenceGatherer gatherer({});
    for (int row = 0; row < rows.rows(); ++row) gatherer.push(rows[row]);
    return rows.rows() == 0 || is_plainly_a_piano(gatherer.evidence());
}

/// A singer's notes are the tune. With a band, the page is a lead sheet unless another is asked for.
void suit_the_lineup(Transcription& transcription) {
    const Lineup lineup = transcription.lineup.value_or(Lineup::piano);
    if (lineup == Lineup::song || lineup == Lineup::band)
        transcription.style["arrangement"] = name_of(Arrangement::lead_sheet);
    if (lineup != Lineup::song && lineup != Lineup::singing) return;
    link_notes(transcription);
    for (WrittenNote& note : transcription.notes) note.melody = note.staff.part == 0;
}

}  // namespace

PlayerEvidence gather_evidence(const std::filesystem::path& path, std::span<const Note> notes, const Models& models,
                               const TranscribeOptions& options) {
    EvidenceGatherer gatherer(notes);
    PlayerListener listener(models.players(), options.hearing.threads,
                            [&](std::span<const float> row) { gatherer.push(row); });
    read_span(path, options, [&](std::span<const float> samples, double) {
        listener.push(samples);
        if (options.progress) options.progress(1);  // so that the work can still be cancelled
    });
    listener.finish();
    return gatherer.evidence();
}

HeardPlayers hear_players(const std::filesystem::path& path, const Models& models, const TranscribeOptions& options) {
    const bool is_sung = options.hints.instrument == voice_program;
    if (options.pitch_bends || (options.hints.instrument && !is_sung)) return {hear_file(path, models, options)};
    const std::vector<int> instruments = is_sung ? std::vector{voice_program} : options.instruments;

    Excerpts excerpts;
    HeardPlayers heard{
        hear_file(path, models, options, [&](std::span<const float> samples) { excerpts.push(samples); })};
    Transcription& transcription = heard.transcription;
    transcription.lineup = Lineup::piano;
    drop_stray_pedal(transcription.performance);
    if (instruments.empty() ? sounds_like_a_piano(excerpts, models) : instruments == std::vector{0}) return heard;

    heard.start = start_of_hearing(options);
    Performance& performance = transcription.performance;
    delay(performance, -heard.start);
    PlayerEvidence evidence = gather_evidence(path, performance.notes, models, options);
    Casting casting = cast_players(performance, evidence, instruments, options.hearing);
    if (casting.end_of_tuning_up && options.remark) {
        options.remark(fmt::format("the notes before {:.0f} s sound like tuning up, and are left out",
                                   std::floor(heard.start + *casting.end_of_tuning_up)));
    }
    performance = std::move(casting.performance);
    delay(performance, heard.start);
    transcription.lineup = casting.lineup;
    suit_the_lineup(transcription);
    if (casting.lineup == Lineup::song || casting.lineup == Lineup::band) heard.band = std::move(evidence);
    return heard;
}

Transcription complete_heard(HeardPlayers heard, const Models& models, Hints hints) {
    Transcription& transcription = heard.transcription;
    if (!heard.band || transcription.performance.notes.empty())
        return complete(std::move(transcription), models, hints);
    check_hints(hints);
    const Hints throughout = hints.bars ? Hints{} : hints;
    if (const std::optional<BeatGrid> grid = band_beats(heard.band->pulse, heard.start, throughout)) {
        transcription.grid = beats_under_sound(*grid, transcription.performance);
        transcription.grid.beats.front().locked = {.signature = throughout.time_signature.has_value(),
                                                   .tempo = throughout.tempo.has_value()};
        if (throughout.time_signature) hints.time_signature.reset();
        if (throughout.tempo) hints.tempo.reset();
    }
    const int first_pitch = transcription.performance.notes.front().pitch;
    Transcription whole = complete(std::move(transcription), models, hints);
    // Another reference pitch renames every note alike.
    whole.chords = band_chords(*heard.band, heard.start, whole, whole.performance.notes.front().pitch - first_pitch);
    return whole;
}

}  // namespace earscore
