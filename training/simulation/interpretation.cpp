#include "simulation/interpretation.h"

#include <cmath>
#include <map>

#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr int places_in_a_beat = 5040;
constexpr int section_reach = 20;  // beats on either side, whose median is a section's tempo

std::vector<Seconds> section_periods(const BeatGrid& grid) {
    std::vector<Seconds> played;
    for (int beat = 1; beat < count(grid.beats); ++beat)
        played.push_back(grid.beats[beat].time - grid.beats[beat - 1].time);
    std::vector<Seconds> periods;
    for (int beat = 0; beat < count(played); ++beat) {
        periods.push_back(median({played.begin() + std::max(0, beat - section_reach),
                                  played.begin() + std::min(count(played), beat + section_reach)}));
    }
    return periods;
}

bool is_whole(double beats) { return std::abs(std::remainder(beats, 1)) < 0.01; }

float bounded_log(double ratio, double bound) {
    return static_cast<float>(std::clamp(std::log(std::max(ratio, 1e-3)), -bound, bound));
}

}  // namespace

Interpretation::Interpretation(const LabelledPiece& piece, const std::vector<Seconds>& periods)
    : touches(piece.notes.size()), piece_(piece) {
    std::map<int, std::vector<int>> places;
    for (int note = 0; note < count(piece.notes); ++note) {
        const LabelledNote& label = piece.notes[note];
        if (label.position && label.value > 0) places[nearest(*label.position * places_in_a_beat)].push_back(note);
    }
    const auto beat_of = [&](const Step& step) {
        return std::clamp(static_cast<int>(step.position), 0, count(periods) - 1);
    };
    for (auto& [place, notes] : places) {
        std::ranges::stable_sort(notes, {}, [&](int note) { return piece.notes[note].note.pitch; });
        Step step{.position = 1.0 * place / places_in_a_beat, .beats = piece.notes[notes.back()].value, .notes = notes};
        int bar_line = beat_of(step);
        while (bar_line > 0 && !piece.grid.beats[bar_line].downbeat) --bar_line;
        step.in_bar = step.position - bar_line;
        if (!steps.empty()) steps.back().beats = step.position - steps.back().position;
        steps.push_back(std::move(step));
    }
    for (Step& step : steps) step.nominal = step.beats * periods[beat_of(step)];
}

Interpretation::Interpretation(const LabelledPiece& played) : Interpretation(played, section_periods(played.grid)) {
    if (count(steps) > 1) measure_touches(measure_steps());
}

/// Returns the steps' times.
std::vector<Seconds> Interpretation::measure_steps() {
    std::vector<Seconds> times;
    double mean_velocity = 0;
    for (Step& step : steps) {
        std::vector<Seconds> onsets;
        for (const int note : step.notes) {
            onsets.push_back(piece_.notes[note].note.onset);
            step.loudness += static_cast<float>(1.0 * piece_.notes[note].note.velocity / count(step.notes));
        }
        std::ranges::sort(onsets);
        times.push_back((onsets[onsets.size() / 2] + onsets[(onsets.size() - 1) / 2]) / 2);
        mean_velocity += 1.0 * step.loudness / count(steps);
    }
    times.push_back(times.back() + steps.back().nominal);
    std::vector<double> changes;
    for (int i = 0; i < count(steps); ++i) {
        Step& step = steps[i];
        const Seconds gap = std::max(0.0, times[i + 1] - times[i]);
        step.stretch = bounded_log((gap + step_floor) / (step.nominal + step_floor), 1.8);
        step.loudness = static_cast<float>((step.loudness - mean_velocity) / loudness_unit);
        const PedalState pedal(piece_.pedal, times[i] + gap - 0.01);
        step.pedal = pedal.since < gap ? 2 : pedal.down ? 1 : 0;
        changes.push_back(std::abs(step.stretch - step_at(i - 1).stretch));
        habits.freedom += std::abs(1.0 * step.stretch) / count(steps);
        habits.pedalling += std::min<double>(step.pedal, 1) / count(steps);
    }
    habits.roughness = median(changes);
    return times;
}

void Interpretation::measure_touches(const std::vector<Seconds>& times) {
    std::vector<double> holds;
    for (int i = 0; i < count(steps); ++i) {
        double mean_velocity = 0;
        for (const int note : steps[i].notes)
            mean_velocity += 1.0 * piece_.notes[note].note.velocity / count(steps[i].notes);
        for (const int index : steps[i].notes) {
            const LabelledNote& label = piece_.notes[index];
            const Seconds written =
                piece_.grid.time_at(*label.position + label.value) - piece_.grid.time_at(*label.position);
            touches[index] = {static_cast<float>(std::clamp((label.note.onset - times[i]) / delay_unit, -8.0, 8.0)),
                              bounded_log((label.note.offset - label.note.onset) / std::max(written, 0.02), 3),
                              static_cast<float>((label.note.velocity - mean_velocity) / loudness_unit)};
            holds.push_back(touches[index].hold);
            habits.spread += std::abs(touches[index].delay);
        }
    }
    habits.spread /= count(holds);
    habits.legato = median(holds);
}

const Step& Interpretation::step_at(int index) const { return steps[std::clamp(index, 0, count(steps) - 1)]; }

const LabelledNote& Interpretation::note_of(const Step& step, int rank) const {
    return piece_.notes[step.notes[modulo(rank, count(step.notes))]];
}

void Interpretation::describe_place(FeatureRow& row, const Step& step) const {
    row.ratio(step.nominal, 0.25);
    row.flag(is_whole(step.position));
    row.flag(step.in_bar < 0.01);
    row.add(std::log(count(step.notes)));
    row.add((note_of(step, -1).note.pitch - note_of(step, 0).note.pitch) / 24.0);
    for (const int rank : {0, -1}) {
        row.add((note_of(step, rank).note.pitch - 62) / 18.0);
        row.ratio(note_of(step, rank).value, step.beats);
    }
}

void Interpretation::describe_history(FeatureRow& row, int step) const {
    constexpr int memory = 32;  // steps
    const Step none;
    const auto before = [&](int back) -> const Step& { return back > step ? none : steps[step - back]; };
    for (int back = 1; back <= 4; ++back) row.add(4 * before(back).stretch);
    for (const int span : {8, memory}) {
        double stretch = 0;
        double loudness = 0;
        for (int back = 1; back <= span; ++back) {
            stretch += before(back).stretch;
            loudness += before(back).loudness;
        }
        row.add(6 * stretch / span);
        row.add(loudness / span);
    }
    const int bar = piece_.grid.beat_at(steps[step].position).signature.beats();
    for (const int beats : {1, bar, 2 * bar}) {
        const auto same = std::ranges::lower_bound(steps, steps[step].position - beats - 0.01, {}, &Step::position);
        const Step& then = same - steps.begin() < step ? *same : none;
        row.add(4 * then.stretch);
        row.add(then.loudness);
        row.add(then.pedal - 1);
    }
    row.add(before(1).loudness);
    row.add(before(2).loudness);
    row.one_of(nearest(before(1).pedal), 3);
    Seconds since_press = 0;
    for (int back = 1; back <= memory && before(back).pedal < 2; ++back) since_press += before(back).nominal;
    row.ratio(since_press, 0.5);
}

void Interpretation::describe_step(FeatureRow& row, int step) const {
    const Step& here = steps[step];
    describe_place(row, here);
    describe_place(row, step_at(step + 1));
    describe_history(row, step);
    row.ratio(step_at(step - 1).nominal, here.nominal);
    row.ratio(here.beats, 0.5);
    row.angle(here.position);
    row.angle(here.in_bar / piece_.grid.beat_at(here.position).signature.beats());
    for (const int other : {-1, 1}) {
        for (const int rank : {0, -1}) {
            const int leap = note_of(here, rank).note.pitch - note_of(step_at(step + other), rank).note.pitch;
            row.add(std::sqrt(std::abs(leap)) / 3);
        }
    }
    const Seconds remaining = (steps.back().position - here.position) * here.nominal / here.beats;
    row.add(piece_.closes ? 2 * std::exp(-remaining / 3) : 0);
    row.add(10 * habits.roughness);
    row.add(8 * habits.freedom);
    row.add(2 * habits.pedalling);
}

void Interpretation::describe_note(FeatureRow& row, int step, int rank) const {
    const Step& here = steps[step];
    const LabelledNote& label = note_of(here, rank);
    describe_place(row, here);
    row.add(4 * step_at(step - 1).stretch);
    row.add(here.loudness);
    row.one_of(nearest(here.pedal), 3);
    row.add(step_at(step + 1).pedal - 1);
    row.flag(rank == 0);
    row.flag(rank + 1 == count(here.notes));
    row.flag(count(here.notes) == 1);
    row.flag(label.hand == 1);
    row.flag(rank > 0 && note_of(here, rank - 1).hand == label.hand);
    row.ratio(label.value * here.nominal / here.beats, 0.3);
    row.ratio(label.value, here.beats);
    int nearest_next = 12;
    for (const int other : step_at(step + 1).notes)
        nearest_next = std::min(nearest_next, std::abs(piece_.notes[other].note.pitch - label.note.pitch));
    row.scale(nearest_next, 0, 4, 3);
    const int edge = label.hand == 1 ? 0 : -1;
    const auto touch_before = [&](int back) {
        return back > step ? Touch{} : touches[steps[step - back].notes[modulo(edge, count(steps[step - back].notes))]];
    };
    for (const Touch touch : {rank > 0 ? touches[here.notes[rank - 1]] : Touch{}, touch_before(1), touch_before(2)}) {
        for (const float value : {touch.delay, touch.hold, touch.loudness}) row.add(value);
    }
    row.add(5 * habits.spread);
    row.add(2 * habits.legato);
}

}  // namespace earscore
