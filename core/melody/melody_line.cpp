// Notes that are struck or written together make a moment, which gives the tune one note or none. A note's gain is the
// log odds that it is the tune, and the states are the parts:
//     total[moment][part] = max(0, greatest gain of the part's notes) +
//                           max(total[moment - 1][part], best[moment - 1] - part_change_cost)
// Only a song leaves its interludes out. In other music whatever leads is the tune, and no long passage is without one.

#include "melody/melody_line.h"

#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "melody/melody_features.h"
#include "numeric/indices.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

constexpr double part_change_cost = 12;
constexpr double greatest_gain = 4;
constexpr Seconds longest_silence = 4;
constexpr double least_filling_probability = 0.05;

// Chosen on POP909's validation split, and on the amateurs and hymn players of the everyday set.
constexpr double least_probability = 0.45;
constexpr double least_covered_share = 0.08;    // of a song's tune
constexpr double least_clashing_share = 0.006;  // of a song's notes
constexpr Seconds clash_margin = 0.0505;

using Moment = std::vector<int>;  // its notes

std::vector<Moment> moments_of(const Transcription& transcription) {
    std::vector<Moment> moments;
    std::optional<Fraction> latest;  // written onset
    for (const Chord& chord : find_chords(transcription.performance.notes)) {
        bool joins = false;
        const std::optional<Fraction> before = latest;
        for (const int note : chord.notes) {
            const NoteRhythm& rhythm = transcription.notes[note].rhythm;
            if (rhythm.role != Role::principal) continue;
            joins = joins || rhythm.onset == before;
            latest = std::max(rhythm.onset, latest.value_or(rhythm.onset));
        }
        if (!joins) moments.emplace_back();
        moments.back().insert(moments.back().end(), chord.notes.begin(), chord.notes.end());
    }
    return moments;
}

double log_odds(double probability) { return std::log((probability + 1e-6) / (1 - probability + 1e-6)); }

std::vector<double> gains_of(const Table& prominence, bool with_interludes) {
    std::vector<double> gains;
    for (int note = 0; note < prominence.rows(); ++note) {
        const auto share = [&](Prominence kind) { return double{prominence[note][static_cast<int>(kind)]}; };
        const double probability = share(Prominence::tune) + (with_interludes ? share(Prominence::interlude) : 0);
        gains.push_back(log_odds(std::min(probability, 1.0)) - log_odds(least_probability));
    }
    return gains;
}

/// The note of each moment, or -1.
std::vector<int> likeliest_line(const Performance& performance, std::span<const Moment> moments,
                                const std::vector<double>& gains) {
    Table scores(count(moments), count(performance.parts));
    for (int moment = 0; moment < count(moments); ++moment) {
        for (const int note : moments[moment]) {
            float& score = scores[moment][performance.notes[note].part];
            score = std::max(score, static_cast<float>(std::min(gains[note], greatest_gain)));
        }
    }
    std::vector<int> line;
    for (const int part : steady_path(scores, part_change_cost)) {
        int best = -1;
        for (const int note : moments[line.size()]) {
            if (performance.notes[note].part == part && gains[note] > 0 && (best < 0 || gains[note] >= gains[best]))
                best = note;
        }
        line.push_back(best);
    }
    return line;
}

/// Whether the tune was laid over a piano part, and not played with it by two hands: it often lies within the chords,
/// or keys are struck that are already down.
bool is_song(const Performance& performance, const std::vector<Moment>& moments, const std::vector<int>& line) {
    const std::vector<Note>& notes = performance.notes;
    int sung = 0;
    int covered = 0;
    for (int moment = 0; moment < count(moments); ++moment) {
        if (line[moment] < 0) continue;
        const auto covers = [&](int other) { return notes[other].pitch > notes[line[moment]].pitch; };
        covered += std::ranges::any_of(moments[moment], covers) ? 1 : 0;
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
void fill_silences(const Performance& performance, const std::vector<Moment>& moments, std::vector<double> gains,
                   std::vector<int>& line) {
    for (double& gain : gains) gain += log_odds(least_probability) - log_odds(least_filling_probability);
    for (int from = 0, to = 0; from < count(line); from = to + 1) {
        for (to = from; to < count(line) && line[to] < 0;) ++to;
        if (to == from) continue;
        const Seconds start = std::max(performance.notes[moments[from].front()].onset,
                                       from > 0 ? performance.notes[line[from - 1]].offset : 0);
        const bool is_whole = to - from == count(line);
        if (!is_whole && performance.notes[moments[to - 1].front()].onset - start < longest_silence) continue;
        if (is_whole && std::ranges::max(gains) <= 0) std::ranges::fill(gains, 1);  // a tie goes to the top note
        std::ranges::copy(likeliest_line(performance, std::span(moments).subspan(from, to - from), gains),
                          line.begin() + from);
    }
}

}  // namespace

std::vector<bool> trace_melody(const Transcription& transcription, const Table& prominence) {
    const Performance& performance = transcription.performance;
    const std::vector<Moment> moments = moments_of(transcription);
    std::vector<int> line = likeliest_line(performance, moments, gains_of(prominence, false));
    if (!is_song(performance, moments, line)) {
        const std::vector<double> gains = gains_of(prominence, true);
        line = likeliest_line(performance, moments, gains);
        fill_silences(performance, moments, gains, line);
    }
    std::vector<bool> is_tune(performance.notes.size());
    for (const int note : line) {
        if (note >= 0) is_tune[note] = true;
    }
    return is_tune;
}

}  // namespace earscore
