#include "melody/find_melody.h"

#include <cmath>

#include "inference/sequence_run.h"
#include "melody/melody_features.h"
#include "melody/melody_line.h"
#include "model/instruments.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr double line_share = 0.9;    // of a single line's notes, at least so many are struck alone and not held over
constexpr double legato_share = 0.5;  // a note is held over if it lasts for so much of the next one
constexpr double least_sung_share = 0.03;  // of all notes: a singer with fewer has no tune

bool is_single_line(const std::vector<Note>& notes) {
    int alone = 1;
    for (int index = 1; index < count(notes); ++index) {
        const Note& note = notes[index];
        alone += notes[index - 1].offset < std::lerp(note.onset, note.offset, legato_share) ? 1 : 0;
    }
    return alone >= line_share * count(notes);
}

/// The part whose every note is the tune: the only one, if it plays a single line, or the only one that sings one.
std::optional<int> soloist_of(const Performance& performance) {
    std::vector<std::vector<Note>> parts(performance.parts.size());
    for (const Note& note : performance.notes) parts.at(note.part).push_back(note);
    std::vector<int> soloists;
    for (int part = 0; part < count(parts); ++part) {
        const Part& player = performance.parts[part];
        const bool sings = style_of(player.program).is_sung() || clef_of_singer(player.name);
        const double share = 1.0 * count(parts[part]) / count(performance.notes);
        if (share < 1 && (!sings || share < least_sung_share)) continue;
        if (!style_of(player.program).plays_chords && share == 1) return part;
        if (is_single_line(parts[part])) soloists.push_back(part);
    }
    return count(soloists) == 1 ? std::optional(soloists.front()) : std::nullopt;
}

}  // namespace

std::vector<bool> find_melody(const Transcription& transcription, const Models& models) {
    check_complete(transcription);
    const Performance& performance = transcription.performance;
    Table prominence(count(performance.notes), prominences);
    if (const std::optional<int> soloist = soloist_of(performance)) {
        for (int note = 0; note < prominence.rows(); ++note) {
            const bool leads = performance.notes[note].part == *soloist;
            prominence[note][static_cast<int>(leads ? Prominence::tune : Prominence::accompaniment)] = 1;
        }
    } else {
        const std::vector<Chord> chords = find_chords(performance.notes);
        const Table rows = run_sequence(models.melody(), melody_features(performance, chords));
        int row = 0;
        for (const int note : reading_order(chords)) std::ranges::copy(rows[row++], prominence[note].begin());
    }
    return trace_melody(transcription, prominence);
}

}  // namespace earscore
