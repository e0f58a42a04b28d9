#include "simulation/gig.h"

#include <algorithm>
#include <cmath>

#include "hearing/activations.h"
#include "hearing/filter_bank.h"
#include "numeric/rounding.h"
#include "players/player_heads.h"

namespace earscore {
namespace {

constexpr Seconds example_start = frame_time(lead_in_frames);

/// Its number among the chords that are heard, or `unknown_target` for one of another kind.
float heard_chord(const BandPiece::Harmony& chord, int transposition) {
    if (chord.root < 0) return no_heard_chord;
    const auto has = [&](unsigned semitones) { return (chord.tones >> semitones & 1U) != 0; };
    const std::string_view kind = has(4) && has(7)   ? (has(10)   ? "7"
                                                        : has(11) ? "maj7"
                                                                  : "maj")
                                  : has(3) && has(7) ? (has(10) ? "min7" : "min")
                                  : has(3) && has(6) ? "dim"
                                  : has(5) && has(7) ? "sus4"
                                                     : "";
    const auto index = std::ranges::find(heard_chord_kinds, kind) - heard_chord_kinds.begin();
    if (index == count(heard_chord_kinds)) return unknown_target;
    return static_cast<float>(modulo(chord.root + transposition, 12) * count(heard_chord_kinds) + index);
}

}  // namespace

Gig::Gig(int frames, std::optional<Seconds> opening)
    : clip(frames), targets_(frames, player_targets::width, player_targets::nothing) {
    clip.opening = opening;
    for (const int column : {player_heads::sung_onset, player_heads::speech}) fill(column, 0, clip.length(), 0);
    for (const int column : {player_heads::beat, player_heads::downbeat, player_targets::lineup, player_targets::chord})
        fill(column, 0, clip.length(), unknown_target);
}

void Gig::fill(int column, Seconds from, Seconds to, float value) {
    const int end = std::min(targets_.rows(), static_cast<int>(std::ceil(frame_at(to - example_start))));
    for (int frame = std::max(0, static_cast<int>(std::ceil(frame_at(from - example_start)))); frame < end; ++frame)
        targets_[frame][column] = value;
}

void Gig::mark_peak(int column, Seconds time) {
    const double peak = frame_at(time - example_start);
    for (int frame = std::max(0, nearest(peak) - 2); frame <= std::min(targets_.rows() - 1, nearest(peak) + 2); ++frame)
        targets_[frame][column] =
            std::max(targets_[frame][column], static_cast<float>(1 - std::abs(frame - peak) / onset_reach));
}

void Gig::label_notes(std::span<const Note> notes, int program) {
    bool sounds = false;
    for (const Note& note : notes) {
        const int key = note.pitch - lowest_piano_key;
        if (key < 0 || key >= piano_keys || note.offset < example_start || note.onset > clip.length()) continue;
        fill(player_targets::timbre + key, note.onset, note.offset, static_cast<float>(timbre_of(program)));
        pitch_classes_.at(note.pitch % 12) += std::min(1.0, note.offset - note.onset);
        sounds = true;
    }
    if (sounds) players_.push_back(timbre_of(program));
}

void Gig::label_take(const Take& take, Seconds start, double shift, bool names_timbre) {
    const double speed = std::exp2(shift / 12);
    std::vector<Note> notes;
    for (const Take::TakenNote& taken : take.notes) {
        const Seconds onset = (taken.onset - start) / speed;
        const Seconds offset = (taken.offset - start) / speed;
        if (offset < std::max(example_start, opening()) || onset > clip.length()) continue;
        notes.push_back({std::max(onset, opening()), offset, nearest(taken.pitch + shift)});
        if (take.program != voice_program) continue;
        has_singer_ = true;
        mark_peak(player_heads::sung_onset, notes.back().onset);
        const double key = std::clamp(taken.pitch + shift - lowest_piano_key, 0.0, piano_keys - 2.0);
        fill(player_targets::sung_key, notes.back().onset, offset, static_cast<float>(key));
    }
    label_notes(notes, take.program);
    for (const Note& note : names_timbre ? std::vector<Note>{} : notes) {
        if (const int key = note.pitch - lowest_piano_key; key >= 0 && key < piano_keys)
            fill(player_targets::timbre + key, note.onset, note.offset, unknown_target);
    }
}

void Gig::label_beats_and_chords(const BandPiece& piece, const DrawnPassage& passage) {
    const auto in_clip = [&](Seconds time) { return std::clamp((time - passage.start) / passage.speed, -1e2, 1e2); };
    const Seconds end = in_clip(piece.performance.notes.back().onset);
    for (int index = 0; index < count(piece.chords); ++index) {
        fill(player_targets::chord, std::max(opening(), in_clip(piece.chords[index].time)),
             index + 1 < count(piece.chords) ? std::min(end, in_clip(piece.chords[index + 1].time)) : end,
             heard_chord(piece.chords[index], passage.transposition));
    }
    if (piece.beats.empty()) return;
    for (const int column : {player_heads::beat, player_heads::downbeat}) {
        fill(column, std::max(opening(), in_clip(piece.beats.front().time)),
             std::min(end, in_clip(piece.beats.back().time)), 0);
        for (const Tap& beat : piece.beats) {  // a frame that is not known stays so, since NaN is never less
            if (beat.downbeat || column == player_heads::beat) mark_peak(column, in_clip(beat.time));
        }
    }
}

void Gig::label_backing() { has_backing_ = has_rhythm_section = true; }

void Gig::label_speech(Seconds until) { fill(player_heads::speech, 0, until, 1); }

std::optional<Lineup> Gig::lineup() const {
    if (has_singer_) return has_backing_ || players_.size() > 1 ? Lineup::song : Lineup::singing;
    if (has_backing_) return Lineup::band;
    if (players_.empty()) return std::nullopt;
    if (std::ranges::count(players_, Timbre::piano) == count(players_)) return Lineup::piano;
    if (players_.size() == 1) return Lineup::solo;
    return has_rhythm_section ? Lineup::band : Lineup::ensemble;
}

Table Gig::finish_targets() {
    if (const auto heard = lineup()) fill(player_targets::lineup, opening(), clip.length(), static_cast<float>(*heard));
    for (int frame = 0; frame < targets_.rows() && has_backing_; ++frame)
        std::ranges::replace(targets_[frame].subspan(player_targets::timbre), player_targets::nothing, unknown_target);
    return targets_;
}

}  // namespace earscore
