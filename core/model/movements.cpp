#include "model/movements.h"

#include <functional>

#include "numeric/indices.h"

namespace earscore {
namespace {

// A general pause or a beginner's stop is shorter, or comes sooner.
constexpr Seconds silence_between_pieces = 5;
constexpr int fewest_notes = 40;  // of a piece
constexpr Seconds silence_that_ends_anything = 20;

/// How many beats of its bar come before a beat.
int place_in_bar(const BeatGrid& grid, int beat) {
    const auto& beats = grid.beats;
    for (int back = 0; back <= beat; ++back) {
        if (beats[beat - back].downbeat) return back;
    }
    const auto bar_line = static_cast<int>(std::ranges::find(beats, true, &Beat::downbeat) - beats.begin());
    return modulo(beat - bar_line, beats[beat].signature.beats());
}

}  // namespace

std::vector<int> movement_bounds(const std::vector<Note>& notes) {
    std::vector<int> bounds{0};
    Seconds sounding_until = notes.front().offset;
    for (int note = 1; note < count(notes); ++note) {
        const Seconds silence = notes[note].onset - sounding_until;
        const bool are_pieces = std::min(note - bounds.back(), count(notes) - note) >= fewest_notes;
        if (silence > (are_pieces ? silence_between_pieces : silence_that_ends_anything)) bounds.push_back(note);
        sounding_until = std::max(sounding_until, notes[note].offset);
    }
    bounds.push_back(count(notes));
    return bounds;
}

std::vector<Performance> split_movements(const Performance& performance) {
    const std::vector<Note>& notes = performance.notes;
    const std::vector<int> bounds = movement_bounds(notes);
    if (count(bounds) == 2) return {performance};
    std::vector<Performance> movements;
    for (int i = 1; i < count(bounds); ++i)
        movements.push_back(excerpt(performance, notes[bounds[i - 1]].onset, notes[bounds[i] - 1].onset + 1));
    return movements;
}

void append_movement(BeatGrid& grid, BeatGrid next) {
    if (grid.beats.empty()) {
        grid = std::move(next);
        return;
    }
    std::erase_if(grid.beats, [&](const Beat& beat) { return beat.time >= next.beats.front().time; });
    const Beat last = grid.beats.back();
    const Beat first = next.beats.front();
    const int to_close = std::max(0, last.signature.beats() - 1 - place_in_bar(grid, count(grid.beats) - 1));
    const int to_open = place_in_bar(next, 0);
    const Seconds room = (first.time - last.time) / (to_close + to_open + 1);
    const Seconds closing_period = std::min(room, grid.time_at(count(grid.beats)) - last.time);
    const Seconds opening_period = std::min(room, first.time - next.time_at(-1));
    for (int beat = 1; beat <= to_close; ++beat)
        grid.beats.push_back({last.time + beat * closing_period, false, last.signature});
    for (int beat = to_open; beat > 0; --beat)
        grid.beats.push_back({first.time - beat * opening_period, beat == to_open, first.signature});
    grid.beats.insert(grid.beats.end(), next.beats.begin(), next.beats.end());
}

}  // namespace earscore
