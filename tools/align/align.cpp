#include <set>

#include "align/read_evidence.h"
#include "alignment/marked_tempo.h"
#include "alignment/note_matching.h"
#include "hearing/filter_bank.h"
#include "midi/midi_reader.h"
#include "musicxml/printed_score.h"
#include "numeric/indices.h"
#include "pipeline/input_kind.h"
#include "posix/read_file.h"
#include "text/unicode.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

// Chosen on the training recordings and ASAP's validation split.
constexpr double least_share = 0.3;  // of the recording or of the score, that the two must have in common
constexpr double least_spectral_confidence = 0.85;
constexpr int neighbours = 12;  // on either side, by which a note's confidence is judged
constexpr Seconds grace_length = 0.07;

UnfoldedScore read_score(const fs::path& path) {
    const InputKind kind = kind_of(path);
    if (kind != InputKind::midi && kind != InputKind::musicxml)
        throw Error("not MusicXML or MIDI; give the recording first, and then the score");
    UnfoldedScore score =
        kind == InputKind::midi ? read_midi_score(read_file(path)) : unfold(read_musicxml(read_file(path)));
    if (score.notes.empty()) throw Error("the score has no pitched notes");
    return score;
}

/// The score at its marked tempo, note for note. Grace notes come just before their place.
Performance as_marked(const UnfoldedScore& score, const Curve& clock) {
    Performance performance{.notes = std::vector<Note>(score.notes.size()), .parts = score.parts};
    Seconds next = clock(score.notes.back().onset);
    for (int index = count(score.notes) - 1; index >= 0; --index) {
        const ScoreNote& note = score.notes[index];
        const Seconds onset = std::min(clock(note.onset), next - (note.length > 0 ? 0 : grace_length));
        // Notes of one chord get one time, whatever rounding did to their places.
        next = next - onset < 1e-3 ? next : onset;
        performance.notes[index] = {
            next, std::max(next + grace_length, clock(note.onset + note.length)), note.pitch, 72, 1, note.part};
    }
    if (performance.notes.back().onset > longest_input) throw too_long();
    return performance;
}

class Assembler {
public:
    Assembler(const UnfoldedScore& score, const Curve& clock, const Performance& marked, const Evidence& evidence,
              int transposition)
        : score_(score), clock_(clock), marked_(marked), evidence_(evidence), is_claimed_(evidence.heard.notes.size()) {
        alignment_ = {.parts = score.parts,
                      .pedal = evidence.heard.pedal,
                      .transposition = transposition,
                      .tuning = evidence.tuning};
        for (const ScoreNote& note : score.notes)
            alignment_.notes.push_back({note.onset, note.length, note.pitch, note.part, clean_text(note.id)});
    }

    void add(const MatchedStretch& matched) {
        const Stretch& stretch = matched.stretch;
        std::vector<double> sums{0};
        for (const auto& attack : matched.attacks) sums.push_back(sums.back() + support(attack, evidence_));
        Passage passage{.from = longest_input,
                        .score_from = score_.notes[stretch.first].onset,
                        .score_to = score_.notes[stretch.last - 1].onset};
        for (int i = 0; i < count(matched.attacks); ++i) {
            const int from = std::max(0, i - neighbours);
            const int to = std::min(count(matched.attacks), i + neighbours + 1);
            const std::optional<Note> played =
                playing_of(stretch, stretch.first + i, matched.attacks[i], (sums[to] - sums[from]) / (to - from));
            if (!played) continue;
            AlignedNote& note = alignment_.notes[stretch.first + i];
            (note.played ? alignment_.repeated.emplace_back(note) : note).played = played;
            passage.from = std::min(passage.from, played->onset);
            passage.to = std::max(passage.to, played->onset);
            passage.confidence += played->confidence / count(matched.attacks);
        }
        add_beats(stretch, passage);
        alignment_.passages.push_back(passage);
        alignment_.confidence += passage.confidence * count(matched.attacks);
        notes_ += count(matched.attacks);
    }

    Alignment finish() {
        for (int note = 0; note < count(is_claimed_); ++note) {
            if (!is_claimed_[note]) alignment_.added.push_back(evidence_.heard.notes[note]);
        }
        alignment_.confidence /= std::max(1, notes_);
        return std::move(alignment_);
    }

private:
    /// The heard note that begins with an attack.
    const Note* claim(Seconds time, int pitch) {
        const std::vector<Note>& heard = evidence_.heard.notes;
        const Seconds slack = evidence_.kind == Evidence::Kind::notes ? 0.02 : 0.005;
        const Note* claimed = nullptr;
        for (auto note = std::ranges::lower_bound(heard, time - slack, {}, &Note::onset);
             note != heard.end() && note->onset < time + slack; ++note) {
            if (note->pitch != pitch) continue;
            is_claimed_[note - heard.begin()] = true;
            claimed = &*note;
        }
        return claimed;
    }

    std::optional<Note> playing_of(const Stretch& stretch, int index, const std::optional<Attack>& attack,
                                   double surroundings) {
        // The network gives even a note that it misses some faint attack; the spectra may not.
        if (!attack && evidence_.kind != Evidence::Kind::spectra) return std::nullopt;
        const double own = support(attack, evidence_);
        Note note = marked_.notes[index];
        note.pitch = std::clamp(note.pitch + alignment_.transposition, 0, 127);
        note.onset = std::max(0.0, own > 0.1 ? attack->time : stretch.times(note.onset));
        note.offset = std::max(note.onset + 0.03, stretch.times(note.offset));
        note.confidence = surroundings * (0.4 + 0.6 * own);
        if (const Note* heard = attack ? claim(attack->time, note.pitch) : nullptr) {
            note.offset = heard->offset;
            note.velocity = heard->velocity;
        } else if (evidence_.kind == Evidence::Kind::network) {
            note.velocity = 40;
        }
        return note;
    }

    void add_beats(const Stretch& stretch, const Passage& passage) {
        const auto first = std::ranges::lower_bound(score_.beats, passage.score_from - 1e-3, {}, &ScoreBeat::onset);
        for (auto beat = first; beat != score_.beats.end() && beat->onset < passage.score_to + 1e-3; ++beat) {
            const Seconds time = std::max(0.0, stretch.times(clock_(beat->onset)));
            if (beat != first && time > alignment_.beats.back().time)
                alignment_.beats.back().tempo = 60 / (time - alignment_.beats.back().time);
            alignment_.beats.push_back({time, beat->onset, beat->bar, beat->number});
        }
    }

    const UnfoldedScore& score_;
    const Curve& clock_;
    const Performance& marked_;
    const Evidence& evidence_;
    std::vector<bool> is_claimed_;
    Alignment alignment_;
    int notes_ = 0;
};

/// A few bars of any piece resemble a few of any other; the right score accounts for much of one or the other.
bool is_this_piece(const Alignment& alignment, const Evidence& evidence) {
    // Spectra show an attack at many pitches that are not played.
    if (evidence.kind == Evidence::Kind::spectra && alignment.confidence < least_spectral_confidence) return false;
    double found = 0;
    for (const AlignedNote& note : alignment.notes) found += note.played ? note.played->confidence : 0;
    double covered = 0;
    for (const Passage& passage : alignment.passages) covered += (passage.to - passage.from) * passage.confidence;
    const double of_recording = evidence.heard.notes.empty()
                                    ? covered / frame_time(count(evidence.profiles.rows))
                                    : 1 - 1.0 * count(alignment.added) / count(evidence.heard.notes);
    return std::max(found / count(alignment.notes), of_recording) > least_share;
}

}  // namespace

Alignment align(const fs::path& recording, const fs::path& score_path, const Models& models,
                const AlignOptions& options) {
    const UnfoldedScore score = naming(score_path, [&] { return read_score(Input(score_path).path()); });
    const Curve clock = clock_of(score);
    const Performance marked = naming(score_path, [&] { return as_marked(score, clock); });
    const Evidence evidence =
        naming(recording, [&] { return read_evidence(Input(recording).path(), models, options); });

    const Overview overview = find_stretches(marked, evidence);
    Assembler assembler(score, clock, marked, evidence, overview.transposition);
    for (const MatchedStretch& matched : match_notes(overview, marked, evidence)) assembler.add(matched);
    Alignment alignment = assembler.finish();
    if (!is_this_piece(alignment, evidence))
        throw Error(score_path.string() + ": is not the piece that is played in " + recording.string());
    alignment.title = title_of(recording);
    alignment.recording = recording;
    return alignment;
}

Performance performance_of(const Alignment& alignment) {
    Performance performance{.pedal = alignment.pedal, .parts = alignment.parts};
    for (const auto* notes : {&alignment.notes, &alignment.repeated}) {
        for (const AlignedNote& note : *notes) {
            if (note.played) performance.notes.push_back(*note.played);
        }
    }
    sort_notes(performance.notes);
    return performance;
}

}  // namespace earscore
