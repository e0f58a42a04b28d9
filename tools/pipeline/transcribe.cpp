#include "earscore/transcribe.h"

#include <cmath>

#include "editing/complete.h"
#include "metre/true_grid.h"
#include "midi/midi_reader.h"
#include "midi/midi_track.h"
#include "model/changes.h"
#include "model/instruments.h"
#include "model/regrid.h"
#include "model/reopening.h"
#include "musicxml/score_import.h"
#include "numeric/indices.h"
#include "pipeline/hear_players.h"
#include "pipeline/input_kind.h"
#include "players/ensemble.h"
#include "posix/read_file.h"

namespace earscore {
namespace {

/// `claimed` gets the file's beats, if its notes lie on them.
Transcription read_midi_file(const std::filesystem::path& path, const TranscribeOptions& options,
                             std::optional<ClaimedGrid>& claimed) {
    const std::string bytes = read_file(path);
    const bool is_our_own =
        bytes.substr(0, 64).find(midi_maker) != std::string::npos;  // its bars were placed on purpose
    MidiContents midi = read_midi(bytes);
    if (midi.damaged && options.remark)
        options.remark("a track is damaged or cut off; the notes before that were transcribed");
    Transcription transcription{.performance = std::move(midi.performance), .lyrics = std::move(midi.lyrics)};
    const Performance& performance = transcription.performance;
    if (performance.notes.empty() || !midi.grid || !notes_follow(*midi.grid, performance)) return transcription;
    if (keys_fit(midi.keys, performance)) transcription.keys = midi.keys;
    const double start = midi.grid->position_at(performance.notes.front().onset);
    const bool starts_a_bar = std::abs(std::remainder(start, 1)) < 0.07 && midi.grid->beat_at(start + 0.5).downbeat;
    const bool may_be_out = starts_a_bar || !has_chosen_metre(*midi.grid);
    claimed = {std::move(*midi.grid), midi.states_pickup, may_be_out && !midi.states_pickup && !is_our_own};
    return transcription;
}

/// Keeps the notes of a span, with what has been decided about them.
void cut(Transcription& transcription, Seconds from, Seconds to) {
    const auto& notes = transcription.performance.notes;
    const auto first = std::ranges::lower_bound(notes, from, {}, &Note::onset) - notes.begin();
    const std::size_t before = notes.size();
    transcription.performance = excerpt(transcription.performance, from, to);
    if (notes.size() == before || notes.empty()) return;
    std::vector<WrittenNote>& written = transcription.notes;
    if (!written.empty()) written = {written.begin() + first, written.begin() + first + count(notes)};
    std::erase_if(transcription.bends,
                  [&](const Bend& bend) { return bend.time < notes.front().onset || bend.time > notes.back().offset; });
    if (std::vector<KeyChange>& keys = transcription.keys; !keys.empty()) {
        KeyChange opening = in_force(keys, notes.front().onset + key_change_slack);
        opening.time = 0;
        std::erase_if(keys, [&](const KeyChange& change) {
            return change.time <= notes.front().onset + key_change_slack ||
                   change.time > notes.back().onset + key_change_slack;
        });
        keys.insert(keys.begin(), opening);
    }
    if (!transcription.grid.beats.empty())
        replace_grid(transcription, beats_under_sound(transcription.grid, transcription.performance));
    for (WrittenNote& note : written) {
        note.reopen(rhythm_fields);
        note.reopen({NoteField::marks});
    }
}

/// The title, the style and the span.
void apply_options(Transcription& transcription, const std::filesystem::path& path, const TranscribeOptions& options) {
    transcription.title = options.title.value_or(transcription.title.empty() ? title_of(path) : transcription.title);
    for (const auto& [name, text] : options.style) transcription.style[name] = text;
    cut(transcription, options.from, options.to);
    if (transcription.performance.notes.empty() && (options.from > 0 || options.to < TranscribeOptions().to))
        throw Error("no pitched notes were found between \"from\" and \"to\"");
}

}  // namespace

Transcription transcribe(const std::filesystem::path& path, const Models& models, const TranscribeOptions& options) {
    const Input input(path);
    const InputKind kind = kind_of(input.path());
    if (kind != InputKind::audio && !options.instruments.empty())
        throw Error(
            "\"instruments\" says who plays in a recording; to write this for one instrument, use \"instrument\"");
    if (kind == InputKind::audio) {
        HeardPlayers heard = hear_players(input.path(), models, options);
        apply_options(heard.transcription, path, options);
        return complete_heard(std::move(heard), models, options.hints);
    }
    std::optional<ClaimedGrid> claimed;
    Transcription transcription = kind == InputKind::json ? from_json(read_file(input.path()))
                                  : kind == InputKind::musicxml
                                      ? transcription_of(read_musicxml(read_file(input.path())))
                                      : read_midi_file(input.path(), options, claimed);
    apply_options(transcription, path, options);
    return complete(std::move(transcription), claimed, models, options.hints);
}

Transcription transcribe_stems(const std::vector<std::filesystem::path>& paths, const Models& models,
                               const TranscribeOptions& options) {
    if (paths.empty()) throw Error("there are no stems");
    if (!options.instruments.empty() && options.instruments.size() != paths.size())
        throw Error("\"instruments\" must name one instrument for each stem");
    if (options.pitch_bends) throw Error("pitch bends cannot be heard in stems");
    Transcription score{.performance = {.parts = {}}, .lineup = Lineup::ensemble};
    for (int stem = 0; stem < count(paths); ++stem) {
        TranscribeOptions own = options;
        if (!options.instruments.empty()) own.instruments = {options.instruments[stem]};
        if (options.progress) own.progress = [&](double share) { options.progress((stem + share) / count(paths)); };
        const Transcription heard = naming(paths[stem], [&] {
            const Input input(paths[stem]);
            if (kind_of(input.path()) != InputKind::audio) throw Error("a stem must be a recording");
            return hear_players(input.path(), models, own).transcription;
        });
        if (stem == 0) score.tuning = heard.tuning;
        add_players(score.performance, heard.performance);
    }
    number_equal_parts(score.performance.parts);
    apply_options(score, paths.front(), options);
    return complete(std::move(score), models, options.hints);
}

}  // namespace earscore
