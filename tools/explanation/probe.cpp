#include "explanation/probe.h"

#include <cmath>
#include <numeric>

#include "inference/beat_features.h"
#include "inference/network.h"
#include "inference/note_features.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int window_size = 256;
constexpr int feature_reach = 1500;  // notes: the widest feature has faded to a fiftieth by then

void write_log_odds(std::span<const float> probabilities, std::span<float> log_odds) {
    const int best = argmax(probabilities);
    float others = 0;  // summed apart, since 1 - p has no precision left when p is near 1
    for (int i = 0; i < count(probabilities); ++i) others += i == best ? 0 : probabilities[i];
    for (int i = 0; i < count(probabilities); ++i)
        log_odds[i] = std::log((probabilities[i] + 1e-9F) / ((i == best ? others : 1 - probabilities[i]) + 1e-9F));
}

/// The chords that hold a window's notes.
Window chords_of(const std::vector<Chord>& chords, Window notes) {
    const auto lowest_index = [](const Chord& chord) { return std::ranges::min(chord.notes); };
    const auto after = [&](int note) {
        return static_cast<int>(std::ranges::upper_bound(chords, note, {}, lowest_index) - chords.begin());
    };
    return {after(notes.first) - 1, after(notes.last - 1)};
}

void read_notes(const std::vector<Performance>& variants, Window window, const Models& models, const BeatGrid& grid,
                std::vector<Table>& results) {
    Table batch;
    std::vector<int> notes;  // of the batch's rows
    for (const Performance& variant : variants) {
        const std::vector<Chord> chords = find_chords(variant.notes);
        const Window held = chords_of(chords, window);
        const Table features = note_features(variant, chords, &grid, held.first, held.last);
        if (batch.rows() == 0) batch = Table(0, features.width());
        int row = 0;
        for (const int note : reading_order({chords.begin() + held.first, chords.begin() + held.last})) {
            if (note >= window.first && note < window.last) {
                batch.append(features[row]);
                notes.push_back(note);
            }
            ++row;
        }
    }
    const Table heads = models.notes().run(batch, count(variants));
    constexpr std::array sources{note_heads::hand, note_heads::key, note_heads::signature, note_heads::value};
    for (int row = 0; row < heads.rows(); ++row) {
        const auto result = results[row / window.size()][notes[row] - window.first];
        for (int aspect = 0; aspect < count(sources); ++aspect)
            write_log_odds(sources.at(aspect).of(heads[row]), aspect_heads.at(aspect).of(result));
    }
}

void read_beats(const std::vector<Performance>& variants, Window window, const Models& models,
                std::vector<Table>& results) {
    const std::vector<Chord> chords = find_chords(variants.front().notes);
    const Window held = chords_of(chords, window);
    Table batch;
    for (const Performance& variant : variants) {
        const Table features = beat_features(variant, chords, held.first, held.last);
        if (batch.rows() == 0) batch = Table(0, features.width());
        batch.append(features.values());
    }
    const Table heads = models.beats().run(batch, count(variants));
    for (int row = 0; row < heads.rows(); ++row) {
        for (const int note : chords[held.first + row % held.size()].notes) {
            if (note < window.first || note >= window.last) continue;
            write_log_odds(beat_heads::phase.of(heads[row]),
                           head_of(Aspect::beat).of(results[row / held.size()][note - window.first]));
        }
    }
}

}  // namespace

Window window_round(Window changed, int notes) {
    const int size = std::min(notes, std::max(window_size, changed.size()));
    const int first = std::clamp((changed.first + changed.last - size) / 2, 0, notes - size);
    return {first, first + size};
}

Probe probe_networks(const Models& models, const BeatGrid& grid, Beats beats) {
    return [&models, &grid, beats](const std::vector<Performance>& variants, Window window) {
        std::vector results(variants.size(), Table(window.size(), aspect_heads.back().end()));
        read_notes(variants, window, models, grid, results);
        if (beats == Beats::probed) read_beats(variants, window, models, results);
        return results;
    };
}

bool ignores_velocity(const Transcription& piece, const Models& models) {
    Window window = window_round({}, count(piece.performance.notes));
    const Performance played = surroundings(piece.performance, window);
    Performance scrambled = played;
    for (int note = 0; note < count(scrambled.notes); ++note)
        scrambled.notes[note].velocity = 1 + (played.notes[note].velocity + 40 + 37 * note) % 127;
    const Probe probe = probe_networks(models, piece.grid, Beats::probed);
    return std::ranges::equal(probe({played}, window).front().values(), probe({scrambled}, window).front().values());
}

Performance surroundings(const Performance& performance, Window& window) {
    const int from = std::max(0, window.first - feature_reach);
    const int to = std::min(count(performance.notes), window.last + feature_reach);
    Performance part = excerpt(performance, performance.notes[from].onset, performance.notes[to - 1].onset + 1);
    part.notes.assign(performance.notes.begin() + from, performance.notes.begin() + to);
    window = {window.first - from, window.last - from};
    return part;
}

}  // namespace earscore
