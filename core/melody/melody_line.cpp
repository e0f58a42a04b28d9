// Each chord gives the tune one note or none. A note's gain is the log odds that it is the tune, and the states are
// the parts:
//     total[chord][part] = max(0, greatest gain of the part's notes in the chord) +
//                          max(total[chord - 1][part], best[chord - 1] - part_change_cost)
// Only a song leaves its interludes out. In other music whatever leads is the tune, and no long passage is without one.

#include "melody/melody_line.h"

#include <array>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "melody/melody_features.h"
#include "melody/song_habits.h"
#include "numeric/indices.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

constexpr double part_change_cost = 12;
constexpr double greatest_gain = 4;  // so that a part must lead for several notes to take the tune
constexpr Seconds longest_silence = 4;
constexpr double least_filling_probability = 0.05;

// Chosen on POP909's validation split, and on the amateurs and hymn players of the everyday set.
constexpr double least_sung_probability = 0.45;
constexpr double least_probability = 0.2;
constexpr double least_covered_share = 0.08;    // of a song's tune
constexpr double least_clashing_share = 0.006;  // of a song's notes
constexpr Seconds clash_margin = 0.0505;

double log_odds(double probability) { return std::log((probability + 1e-6) / (1 - probability + 1e-6)); }

/// Above zero for the probabilities that are above the least.
std::vector<double> gains_of(std::vector<double> probabilities, double least) {
    for (double& value : probabilities) value = log_odds(std::min(value, 1.0)) - log_odds(least);
    return probabilities;
}

/// The note of each chord, or -1.
std::vector<int> likeliest_line(const Performance& performance, std::span<const Chord> chords,
                                const std::vector<double>& gains) {
    Table scores(count(chords), count(performance.parts));
    for (int chord = 0; chord < count(chords); ++chord) {
        for (const int note : chords[chord].notes) {
            float& score = scores[chord][performance.notes[note].part];
            score = std::max(score, static_cast<float>(std::min(gains[note], greatest_gain)));
        }
    }
    std::vector<int> line;
    for (const int part : steady_path(scores, part_change_cost)) {
        int best = -1;
        for (const int note : chords[line.size()].notes) {
            if (performance.notes[note].part == part && gains[note] > 0 && (best < 0 || gains[note] >= gains[best]))
                best = note;
        }
        line.push_back(best);
    }
    return line;
}

/// Whether the tune was laid over a piano part, and not played with it by two hands: it often lies within the chords,
/// or keys are struck that are already down.
bool is_song(const Performance& performance, const std::vector<Chord>& chords, const std::vector<int>& line) {
    const std::vector<Note>& notes = performance.notes;
    int sung = 0;
    int covered = 0;
    for (int chord = 0; chord < count(chords); ++chord) {
        if (line[chord] < 0) continue;
        const auto covers = [&](int other) { return notes[other].pitch > notes[line[chord]].pitch; };
        covered += std::ranges::any_of(chords[chord].notes, covers) ? 1 : 0;
        ++sung;
    }
    std::array<const Note*, 128> latest{};
    int clashes = 0;
    for (const Note& note : notes) {
        const Note* before = std::exchange(latest.at(note.pitch), &note);
        if (before && note.onset > before->onset + clash_margin && note.onset < before->offset - clash_margin)
            ++clashes;
    }
    return performance.parts.size() == 1 &&
           (covered > least_covered_share * sung || clashes > least_clashing_share * count(notes));
}

/// Gives each long passage that has no tune the line that comes nearest to being one.
void fill_silences(const Performance& performance, const std::vector<Chord>& chords, std::vector<double> gains,
                   std::vector<int>& line) {
    for (int from = 0, to = 0; from < count(line); from = to + 1) {
        for (to = from; to < count(line) && line[to] < 0;) ++to;
        if (to == from) continue;
        const Seconds start = std::max(chords[from].time, from > 0 ? performance.notes[line[from - 1]].offset : 0);
        const bool is_whole = to - from == count(line);
        if (!is_whole && chords[to - 1].time - start < longest_silence) continue;
        if (is_whole && std::ranges::max(gains) <= 0) std::ranges::fill(gains, 1);  // a tie goes to the top note
        std::ranges::copy(likeliest_line(performance, std::span(chords).subspan(from, to - from), gains),
                          line.begin() + from);
    }
}

/// Of a unison the note that is written first stays, and of a spread chord the likeliest.
std::vector<bool> one_note_a_written_chord(const Transcription& transcription, const std::vector<Chord>& chords,
                                           const std::vector<int>& line, const std::vector<double>& gains) {
    const std::vector<Note>& played = transcription.performance.notes;
    const auto onset_of = [&](int note) { return transcription.notes[note].rhythm.onset; };
    std::vector<bool> is_tune(played.size());
    std::map<Fraction, int> principals;
    for (int chord = 0; chord < count(chords); ++chord) {
        int note = line[chord];
        if (note < 0) continue;
        for (const int other : chords[chord].notes) {
            const bool doubles = played[other].pitch == played[note].pitch && played[other].part == played[note].part;
            if (doubles && onset_of(other) < onset_of(note)) note = other;
        }
        if (transcription.notes[note].rhythm.role != Role::principal) {
            is_tune[note] = true;
        } else if (int& rival = principals.try_emplace(onset_of(note), note).first->second;
                   gains[note] >= gains[rival]) {
            rival = note;
        }
    }
    for (const auto& [onset, note] : principals) is_tune[note] = true;
    return is_tune;
}

}  // namespace

std::vector<bool> trace_melody(const Transcription& transcription, const Table& prominence) {
    const Performance& performance = transcription.performance;
    const std::vector<Chord> chords = find_chords(performance.notes);
    std::vector<double> sung;
    std::vector<double> leading;
    for (int note = 0; note < prominence.rows(); ++note) {
        sung.push_back(prominence[note][static_cast<int>(Prominence::tune)]);
        leading.push_back(sung.back() + prominence[note][static_cast<int>(Prominence::interlude)]);
    }
    const bool has_singer =
        is_song(performance, chords, likeliest_line(performance, chords, gains_of(sung, least_sung_probability)));
    const std::vector<double> gains =
        has_singer ? gains_of(weigh_by_song(performance.notes, chords, sung, leading), least_sung_probability)
                   : gains_of(leading, least_probability);
    std::vector<int> line = likeliest_line(performance, chords, gains);
    if (!has_singer || std::ranges::max(line) < 0)
        fill_silences(performance, chords, gains_of(leading, least_filling_probability), line);
    return one_note_a_written_chord(transcription, chords, line, gains);
}

}  // namespace earscore
