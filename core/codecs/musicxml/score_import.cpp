#include "musicxml/score_import.h"

#include <cmath>
#include <map>

#include "model/instruments.h"
#include "model/linking.h"
#include "model/names.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr double place_slack = 0.004;  // beats: files round their tuplets
constexpr double held_share = 0.98;    // of its value, for which a note is played
constexpr Seconds staccato_length = 0.05;
constexpr Seconds grace_length = 0.06;
constexpr Seconds roll_step = 0.045;  // from one note of a spread chord to the next
constexpr Seconds lead_in = 1;        // leaves room for grace notes

/// From quarters in a score to positions and times.
class ScoreClock {
public:
    explicit ScoreClock(const UnfoldedScore& score) : beats_(score.beats) {
        if (beats_.empty()) beats_.push_back({std::ceil(score.notes.back().onset)});
        const ScoreBeat last = beats_.back();
        beats_.push_back({last.onset + last.signature.beat_length().to_double(), "",
                          last.number % last.signature.beats() + 1, last.signature});
        Seconds time = lead_in + beats_.front().onset * score.tempi.front().quarter;
        auto tempo = score.tempi.begin();
        for (const ScoreBeat& beat : beats_) {
            while (tempo + 1 != score.tempi.end() &&
                   tempo[1].onset <= std::max(beat.onset, beats_.front().onset) + place_slack)
                ++tempo;
            grid_.beats.push_back({time, beat.number == 1, beat.signature});
            time += beat.signature.beat_length().to_double() * tempo->quarter;
        }
    }

    const BeatGrid& grid() const { return grid_; }

    /// The simplest fraction that is near enough.
    Fraction position_at(double quarters) const {
        const auto beat = std::prev(
            std::ranges::upper_bound(beats_.begin() + 1, beats_.end(), quarters + place_slack, {}, &ScoreBeat::onset));
        const double exact = static_cast<double>(beat - beats_.begin()) +
                             (quarters - beat->onset) / beat->signature.beat_length().to_double();
        int parts = 1;
        while (parts < 48 && std::abs(std::remainder(exact, 1.0 / parts)) > place_slack) ++parts;
        return {std::llround(exact * parts), parts};
    }

    Seconds time_at(double quarters) const { return std::max(0.0, grid_.time_at(position_at(quarters).to_double())); }

private:
    std::vector<ScoreBeat> beats_;
    BeatGrid grid_;
};

void add_notes(const UnfoldedScore& score, const ScoreClock& clock, Transcription& piece) {
    std::map<std::pair<int, int>, NoteId>
        slurs;  // the last notes of those that are open, going backwards, by part and voice
    int graces = 0;
    int rolled = 0;
    for (int index = count(score.notes) - 1; index >= 0; --index) {
        const ScoreNote& note = score.notes[index];
        graces = note.length > 0 ? 0 : graces + 1;
        rolled = !note.articulation.arpeggio                                                    ? 0
                 : index + 1 < count(score.notes) && score.notes[index + 1].onset == note.onset ? rolled + 1
                                                                                                : 1;
        const Seconds onset =
            std::max(0.0, clock.time_at(note.onset) - graces * grace_length - std::max(0, rolled - 1) * roll_step);
        const Seconds held = std::lerp(onset, clock.time_at(note.onset + note.length), held_share);
        piece.performance.notes.push_back(
            {onset, note.articulation.staccato || graces > 0 ? onset + staccato_length : std::max(onset, held),
             note.pitch, 64, 1, note.part, index});
        const Fraction position = clock.position_at(note.onset);
        const bool is_lower = note.staff > 0 && has_two_staves(piece.performance, note.part);
        piece.notes.push_back({.id = index,
                               .staff = {note.part, is_lower ? Hand::left : Hand::right},
                               .spelling = note.spelling.value_or(0),
                               .rhythm = {position, clock.position_at(note.onset + note.length) - position,
                                          graces > 0 ? Role::grace : Role::principal, note.articulation.ornament},
                               .fermata = note.articulation.fermata,
                               .undecided = {NoteField::voice}});
        if (!note.lyric.text.empty()) piece.lyrics.push_back({onset, note.lyric.text, note.lyric.goes_on});
        const std::pair line(note.part, note.voice);
        if (const auto end = slurs.find(line); note.articulation.slur_begins && end != slurs.end()) {
            piece.spanners.push_back({Spanner::Kind::slur, index, end->second});
            slurs.erase(end);
        }
        if (note.articulation.slur_ends) slurs[line] = index;
    }
    std::ranges::stable_sort(piece.lyrics, {}, &Syllable::time);
    const auto doubles = std::ranges::unique(piece.lyrics, {}, &Syllable::time);
    piece.lyrics.erase(doubles.begin(), doubles.end());
}

/// The first of a part that begins at a place or after it; or if there is none, its last.
NoteId note_from(const UnfoldedScore& score, const ScoreSign& sign) {
    const auto is_own = [&](const ScoreNote& note) { return note.part == sign.part && note.length > 0; };
    const auto next =
        std::find_if(std::ranges::lower_bound(score.notes, sign.onset - place_slack, {}, &ScoreNote::onset),
                     score.notes.end(), is_own);
    return static_cast<NoteId>(
        (next != score.notes.end() ? next : std::find_if(score.notes.rbegin(), score.notes.rend(), is_own).base() - 1) -
        score.notes.begin());
}

void add_signs(const UnfoldedScore& score, const ScoreClock& clock, Transcription& piece) {
    constexpr Seconds foot_lag = 0.05;
    std::map<int, Seconds> pedals;    // that are down, by part
    std::map<int, Spanner> hairpins;  // likewise
    for (const ScoreSign& sign : score.signs) {
        const Seconds time = clock.time_at(sign.onset);
        switch (sign.kind) {
            using enum ScoreSign::Kind;
            case key:
                if (piece.keys.empty() || piece.keys.back().key != sign.key)
                    piece.keys.push_back({piece.keys.empty() ? 0 : time, sign.key});
                break;
            case dynamic: piece.dynamics.push_back({time, sign.part, named<Dynamic>(sign.text)}); break;
            case chord:
                if (piece.chords.empty() && time > clock.time_at(0)) piece.chords.push_back({0, "N", true});
                piece.chords.push_back({time, sign.text, true});
                piece.style["chord-symbols"] = "true";
                break;
            case pedal_down: pedals.emplace(sign.part, time + foot_lag); break;
            case pedal_up:
                if (const auto down = pedals.extract(sign.part); down && down.mapped() < time)
                    piece.performance.pedal.push_back({down.mapped(), time, sign.part});
                break;
            case crescendo:
            case diminuendo:
                hairpins[sign.part] = {sign.kind == crescendo ? Spanner::Kind::crescendo : Spanner::Kind::diminuendo,
                                       note_from(score, sign)};
                break;
            case hairpin_end:
                if (const auto open = hairpins.extract(sign.part))
                    piece.spanners.push_back({open.mapped().kind, open.mapped().first, note_from(score, sign)});
                break;
            case swing: piece.swing = true; break;
        }
    }
    std::ranges::stable_sort(piece.performance.pedal, {}, &Pedal::down);
    if (piece.keys.empty()) piece.keys.emplace_back();
}

}  // namespace

Transcription transcription_of(const PrintedScore& printed) {
    const UnfoldedScore score = unfold(printed);
    if (score.notes.empty()) throw Error("the score has no pitched notes");
    Transcription piece{.title = printed.title, .performance = {.parts = score.parts}};
    if (!printed.composer.empty()) piece.style["composer"] = printed.composer;
    // Two staves without a program that has two are a keyboard's.
    for (int part = 0; part < count(score.parts); ++part) {
        if (printed.has_two_staves.at(part) && !has_two_staves(piece.performance, part))
            piece.performance.parts[part].program = 0;
    }
    const ScoreClock clock(score);
    piece.grid = clock.grid();
    add_notes(score, clock, piece);
    add_signs(score, clock, piece);
    link_notes(piece);
    return piece;
}

}  // namespace earscore
