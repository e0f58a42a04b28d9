#include "simulation/pianist.h"

#include <cmath>
#include <map>

#include "numeric/curve.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr Seconds start_time = 1;
constexpr Seconds shortest_hold = 0.03;

/// Adds the notes of a trill or mordent, and shortens the written note to the first of them.
void ornament(LabelledNote& label, Seconds written_end, Random& random, std::vector<LabelledNote>& played) {
    const Seconds step = random.uniform(0.06, 0.11);
    const int room = static_cast<int>((written_end - label.note.onset) / step);
    const int strokes = std::min(room, label.marks.trill ? room : 3);
    if (strokes < 3) return;
    const int interval = random.between(1, 2) * (label.marks.mordent && random.chance(0.5) ? -1 : 1);
    const int from_above = label.marks.trill && random.chance(0.3) ? 1 : 0;
    const Note written = label.note;
    for (int stroke = 0; stroke < strokes; ++stroke) {
        const Seconds onset = written.onset + stroke * step + random.normal(0.007);
        Note note{onset, onset + step * random.uniform(0.6, 1.1), written.pitch + (stroke + from_above) % 2 * interval,
                  written.velocity - random.between(0, 15)};
        if (stroke + 1 == strokes) note.offset = std::max(note.offset, written.offset);
        if (stroke == from_above) {
            label.note = note;
        } else {
            played.push_back({.note = note, .role = Role::ornament, .hand = label.hand, .key = label.key});
        }
    }
}

std::vector<Seconds> intended_periods(const BeatGrid& grid, const Pianist& pianist, Random& random) {
    constexpr double memory = 60;  // beats
    Drift section(pianist.wandering, memory, random);
    std::vector<Seconds> periods;
    for (int beat = 0; beat < count(grid.beats); ++beat)
        periods.push_back((grid.time_at(beat + 1) - grid.time_at(beat)) / pianist.pace *
                          std::exp(section.next(random)));
    return periods;
}

class Player {
public:
    Player(const LabelledPiece& score, const Pianist& pianist, const PianistModel& model, Random& random)
        : score_(score),
          pianist_(pianist),
          model_(model),
          random_(random),
          periods_(intended_periods(score.grid, pianist, random)),
          interpretation_(score, periods_),
          mean_velocity_(random.uniform(50, 80)),
          result_{.grid = score.grid, .opens = score.opens, .closes = score.closes, .swing = score.swing} {
        interpretation_.habits = pianist.habits;
    }

    LabelledPiece play() {
        draw_steps();
        pianist_.timing == Timing::free ? time_freely() : time_by_the_beat();
        for (int beat = 0; beat < count(result_.grid.beats); ++beat) result_.grid.beats[beat].time = clock_(beat);
        const Seconds looseness = pianist_.timing == Timing::steady ? random_.uniform(0.006, 0.028) : 0;
        Drift lag(looseness * 0.7, 4, random_);
        for (int step = 0; step < count(interpretation_.steps); ++step) {
            const Seconds time = time_at(interpretation_.steps[step].position);
            strike(step, time + lag.next(random_) + random_.normal(looseness * 0.7));
            move_pedal(interpretation_.steps[step], time);
        }
        play_graces();
        for (LabelledNote& label : result_.notes) label.note.velocity = std::clamp(label.note.velocity, 5, 127);
        result_.sort();
        return std::move(result_);
    }

private:
    Seconds time_at(double position) const { return clock_(score_.swung(position)); }

    Seconds release_at(double position) const {
        constexpr double slack = 0.01;  // beats
        const auto silence = silences_.lower_bound(position - slack);
        return time_at(position) -
               (silence != silences_.end() && silence->first < position + slack ? silence->second : 0);
    }

    void draw_steps() {
        for (int index = 0; index < count(interpretation_.steps); ++index) {
            interpretation_.describe_step(row_, index);
            const auto [stretch, pedal, loudness] = model_.steps.draw(row_.take(), random_);
            Step& step = interpretation_.steps[index];
            step.stretch = pianist_.timing == Timing::free ? std::clamp(stretch, -0.9F, 1.5F) : 0;
            step.pedal = pianist_.habits.pedalling > 0 ? std::clamp(std::round(pedal), 0.0F, 2.0F) : 0;
            step.loudness = std::clamp(loudness, -3.5F, 3.5F);
        }
    }

    void time_by_the_beat() {
        clock_ = {{{0, start_time}}, periods_.back()};
        for (int beat = 0; beat < count(periods_); ++beat) clock_.add(beat + 1, clock_(beat) + periods_[beat]);
    }

    void time_freely() {
        const std::vector<Step>& steps = interpretation_.steps;
        clock_ = {{{-1, start_time}}, periods_.back()};
        Seconds now = start_time + periods_.front() * (score_.swung(steps.front().position) + 1);
        for (int index = 0; index < count(steps); ++index) {
            const Step& step = steps[index];
            const double position = score_.swung(step.position);
            clock_.add(position, now);
            const double share = (score_.swung(step.position + step.beats) - position) / step.beats;
            now +=
                share * std::max(0.3 * step.nominal, (step.nominal + step_floor) * std::exp(step.stretch) - step_floor);
            if (step.beats >= 2) now -= step.nominal * random_.uniform(0, pianist_.impatience);
            if (index + 1 == count(steps)) break;
            const Seconds pause = pause_between(step, steps[index + 1]);
            if (pause > 0 && random_.chance(pianist_.letting_go)) silences_[steps[index + 1].position] = pause;
            now += pause;
        }
    }

    Seconds pause_between(const Step& step, const Step& next) {
        const auto has_fermata = [&](int note) { return score_.notes[note].marks.fermata; };
        if (std::ranges::any_of(step.notes, has_fermata)) return random_.uniform(0.2, 1.5);
        // Beginners stop where the hands must move: before a chord, and most of all at a bar line.
        const double difficulty = (count(next.notes) > 1 ? 1 : 0.3) * (next.in_bar < 0.01 ? 2 : 0.7);
        return random_.chance(pianist_.hesitancy * difficulty) ? random_.log_uniform(0.15, 2) : 0;
    }

    /// From the lowest note to the highest, in a chord that is rolled or strummed.
    Seconds roll_of(const Step& step) {
        const ScoreMarks& marks = score_.notes[step.notes.front()].marks;
        if (marks.strum != 0) return marks.strum * random_.uniform(0.015, 0.08);
        return marks.arpeggio ? random_.uniform(0.02, 0.06) * (count(step.notes) - 1) : 0;
    }

    void strike(int index, Seconds time) {
        const Step& step = interpretation_.steps[index];
        const Seconds roll = roll_of(step);
        for (int rank = 0; rank < count(step.notes); ++rank) {
            Touch& touch = interpretation_.touches[step.notes[rank]];
            if (pianist_.timing == Timing::sequenced) {
                touch.hold = static_cast<float>(std::clamp(pianist_.habits.legato, -0.2, 0.0));
            } else {
                interpretation_.describe_note(row_, index, rank);
                const auto [delay, hold, loudness] = model_.touches.draw(row_.take(), random_);
                touch = {std::clamp(delay, -6.0F, 6.0F), std::clamp(hold, -3.0F, 1.5F),
                         std::clamp(loudness, -3.0F, 3.0F)};
            }
            LabelledNote label = score_.notes[step.notes[rank]];
            const Seconds end = std::max(time_at(step.position), release_at(step.position + label.value));
            const Seconds written = end - time_at(step.position);
            const Seconds held = label.marks.staccato ? std::min(written / 2, random_.uniform(0.05, 0.18))
                                                      : written * std::exp(touch.hold);
            label.note.onset = time + touch.delay * delay_unit + roll * ((rank + 0.5) / count(step.notes) - 0.5);
            label.note.offset = label.note.onset + std::max(shortest_hold, held);
            label.note.velocity =
                nearest(mean_velocity_ + (step.loudness + touch.loudness) * loudness_unit + accent_of(step));
            if (label.marks.trill || label.marks.mordent) ornament(label, end, random_, result_.notes);
            result_.notes.push_back(label);
        }
    }

    /// Swung off-beats are leant on, where a concert pianist would lighten them.
    double accent_of(const Step& step) {
        const bool is_off_beat = std::abs(step.position - std::floor(step.position) - 0.5) < 0.01;
        return score_.swing > 0.5 && is_off_beat ? random_.uniform(0, 12) : 0;
    }

    void move_pedal(const Step& step, Seconds time) {
        if (step.pedal == 0) return;
        const Seconds end = time_at(step.position + step.beats);
        std::vector<Pedal>& spans = result_.pedal;
        if (step.pedal == 2 || spans.empty() || spans.back().up < time - 0.001)
            spans.push_back({time + std::min(random_.log_uniform(0.04, 0.3), 0.8 * (end - time)), end});
        spans.back().up = end;
    }

    /// They lead up to their principal note's time.
    void play_graces() {
        double position = -1;
        Seconds time = 0;
        for (int index = count(score_.notes) - 1; index >= 0; --index) {
            LabelledNote label = score_.notes[index];
            if (label.value > 0) continue;
            if (*label.position != position) time = time_at(position = *label.position);
            const Seconds length = random_.uniform(0.05, 0.11);
            time -= length;
            label.note = {time, time + length * random_.uniform(0.7, 1.3), label.note.pitch,
                          nearest(mean_velocity_ + random_.normal(9))};
            result_.notes.push_back(label);
        }
    }

    const LabelledPiece& score_;
    const Pianist& pianist_;
    const PianistModel& model_;
    Random& random_;
    std::vector<Seconds> periods_;
    Interpretation interpretation_;
    double mean_velocity_;
    Curve clock_;                         // from swung positions to times
    std::map<double, Seconds> silences_;  // pauses with the keys up, by the position that follows
    FeatureRow row_;
    LabelledPiece result_;
};

}  // namespace

Pianist Pianist::concert(const PianistModel& model, Random& random) {
    return {.habits = random.pick(model.habits), .pace = std::exp(random.normal(0.15)), .wandering = 0.06};
}

Pianist Pianist::amateur(const PianistModel& model, Random& random) {
    Pianist pianist{.habits = random.pick(model.habits), .wandering = random.uniform(0.01, 0.08)};
    pianist.habits.roughness = random.uniform(0.025, 0.09);
    pianist.habits.freedom = pianist.habits.roughness * random.uniform(0.8, 1.3);
    pianist.habits.legato = random.uniform(-0.5, 0.05);
    if (random.chance(0.5)) pianist.habits.pedalling = 0;
    if (random.chance(0.55)) pianist.hesitancy = random.log_uniform(0.015, 0.25);
    pianist.letting_go = random.uniform(0, 1.3);
    if (random.chance(0.35)) pianist.impatience = random.uniform(0, 0.3);
    return pianist;
}

Pianist Pianist::steady(const PianistModel& model, Random& random) {
    Pianist pianist{.habits = random.pick(model.habits),
                    .timing = random.chance(0.1) ? Timing::sequenced : Timing::steady};
    pianist.habits.legato = random.uniform(-0.45, 0.05);
    if (pianist.timing == Timing::steady && random.chance(0.4)) pianist.wandering = random.uniform(0, 0.05);
    return pianist;
}

LabelledPiece play(const LabelledPiece& score, const Pianist& pianist, const PianistModel& model, Random& random) {
    return Player(score, pianist, model, random).play();
}

}  // namespace earscore
