#include "synthesis/pianist.h"

#include <map>
#include <set>

namespace earscore {
namespace {

constexpr int resolution = 5040;  // places in a beat

int place_of(double position) { return nearest(position * resolution); }

/// A real pianist's rubato, bar for bar: how much longer each beat was than those round it, as a logarithm.
std::vector<double> borrow_tempo(const BeatGrid& grid, const BeatGrid& model, Random& random) {
    constexpr int reach = 24;  // beats
    const int size = count(model.beats) - 1;
    std::vector<double> sums{0};
    for (int beat = 0; beat < size; ++beat)
        sums.push_back(sums.back() + std::log(model.beats[beat + 1].time - model.beats[beat].time));
    std::vector<double> stretch;
    int at = random.between(0, size - 1);
    for (int beat = 0; beat < count(grid.beats); ++beat) {
        const bool ends_bar = grid.beat_at(beat + 1).downbeat;
        at = (at + 1) % size;
        while (ends_bar && at + 1 < size && !model.beats[at + 1].downbeat) ++at;
        const int from = std::max(0, at - reach);
        const int to = std::min(size, at + reach);
        stretch.push_back(std::clamp(sums[at + 1] - sums[at] - (sums[to] - sums[from]) / (to - from), -0.5, 0.9));
    }
    return stretch;
}

/// How much longer than marked each beat lasts, as a logarithm.
std::vector<double> shape_tempo(const BeatGrid& grid, const Pianist& pianist, Random& random) {
    if (pianist.model) return borrow_tempo(grid, *pianist.model, random);
    const double rubato = pianist.rubato;
    Drift section(0.07 * rubato, 40, random);
    Drift phrase(0.055 * rubato, 4, random);
    std::array<double, 4> lilt{};
    for (double& stress : lilt) stress = random.normal(0.025 * rubato);
    const int phrase_bars = random.pick(std::array{1, 2, 2, 4, 4, 4, 8});
    std::vector<double> stretch;
    int bar = random.between(0, 7);
    int place = 0;
    double new_tempo = 0;
    for (const Beat& beat : grid.beats) {
        place = beat.downbeat ? 0 : place + 1;
        if (beat.downbeat && ++bar % phrase_bars == 0) {
            if (random.chance(0.006 * phrase_bars)) new_tempo = random.normal(0.15 * std::min(1.3, rubato));
            const bool ritardando = random.chance(0.02 * phrase_bars);
            const double depth =
                ritardando ? random.uniform(0.2, 0.7) * std::min(1.3, rubato) : random.uniform(0, 0.18) * rubato;
            const int length = std::min(count(stretch), ritardando ? random.between(2, 8) : random.between(1, 3));
            for (int back = 0; back < length; ++back)
                stretch.rbegin()[back] += depth * std::pow(1 - 1.0 * back / length, 2);
        }
        stretch.push_back(new_tempo + section.next(random) + phrase.next(random) + lilt.at(place % 4) +
                          random.normal(0.025 * rubato));
    }
    return stretch;
}

/// When each onset and beat of the score comes; what lies between is interpolated.
class Timeline {
public:
    Timeline(const LabelledPiece& score, const Pianist& pianist, Random& random) {
        std::map<int, Seconds> fermatas;  // by the place where each ends
        for (int beat = 0; beat < count(score.grid.beats); ++beat) times_[beat * resolution];
        for (const LabelledNote& label : score.notes) {
            times_[place_of(*label.position)];
            if (label.marks.fermata)
                fermatas[place_of(*label.position + label.value)] =
                    random.uniform(0.2, 1.5) * std::min(1.0, pianist.rubato);
        }
        const std::vector<double> stretch = shape_tempo(score.grid, pianist, random);
        const auto marked = [&](int place) {
            const double beat = std::floor(1.0 * place / resolution);
            const double phase = 1.0 * place / resolution - beat;
            return score.grid.time_at(
                beat + (phase < 0.5 ? 2 * phase * pianist.swing : 1 - 2 * (1 - phase) * (1 - pianist.swing)));
        };
        const double levelling =
            random.uniform(0, 0.07) * pianist.rubato;  // long notes are hurried, short ones given time
        const double dwelling = random.uniform(0, 0.1) * pianist.rubato;
        const Seconds usual_gap = (marked(times_.rbegin()->first) - marked(0)) / count(times_) / pianist.pace;
        Drift flow(random.uniform(0, 0.06) * pianist.rubato, random.log_uniform(2, 8), random);
        const double foresight = random.uniform(0, 1);
        int before = times_.begin()->first;
        Seconds now = 1;
        for (auto& [place, time] : times_) {
            const int beat = std::clamp(before / resolution, 0, count(stretch) - 1);
            // Within a beat, the tempo comes from the last beat's and goes towards the next's.
            const double lateness = std::clamp((before + place) / 2.0 / resolution - beat - 0.5, -0.5, 0.5);
            const double neighbour = stretch[std::clamp(beat + (lateness > 0 ? 1 : -1), 0, count(stretch) - 1)];
            const double slowing = std::lerp(stretch[beat], neighbour, foresight * std::abs(lateness));
            Seconds gap = (marked(place) - marked(before)) / pianist.pace * std::exp(slowing + flow.next(random));
            if (gap > 0) {
                gap *= std::pow(usual_gap / gap, levelling) *
                       std::exp(random.normal(0.03 * (pianist.rubato + pianist.unevenness) *
                                              std::min(1.3, std::sqrt(0.25 / gap))));
                const bool on_beat = place % resolution == 0;
                if (before % resolution == 0 && !on_beat) gap *= 1 + dwelling;
                if (on_beat && score.grid.beat_at(1.0 * place / resolution).downbeat)
                    gap += random.uniform(0, 0.3) * dwelling;
                if (on_beat && random.chance(pianist.hesitancy + 0.004 * pianist.rubato))
                    gap += random.log_uniform(0.08, 0.7);
                if (const auto fermata = fermatas.upper_bound(before);
                    fermata != fermatas.end() && fermata->first <= place)
                    gap += fermata->second;
            }
            time = now += gap;
            before = place;
        }
    }

    Seconds at(double position) const {
        const int place = place_of(position);
        const auto after = times_.lower_bound(place);
        if (after == times_.end()) return times_.rbegin()->second;
        if (after == times_.begin()) return after->second;
        const auto before = std::prev(after);
        return std::lerp(before->second, after->second, 1.0 * (place - before->first) / (after->first - before->first));
    }

private:
    std::map<int, Seconds> times_;
};

/// Returns the spans, and the beats that lie under them.
std::pair<std::vector<Pedal>, std::set<int>> plan_pedal(const BeatGrid& grid, const Pianist& pianist, Random& random) {
    std::vector<Pedal> spans;
    std::set<int> beats;
    const double eagerness = random.chance(0.4) ? 1 : random.uniform(0, 0.6);  // to change within a bar
    const double carelessness = random.uniform(0, 0.5);
    bool in_use = random.chance(pianist.pedalling);
    for (int beat = 0; beat + 1 < count(grid.beats); ++beat) {
        const Beat& here = grid.beats[beat];
        if (here.downbeat && random.chance(0.25)) in_use = random.chance(pianist.pedalling);
        if (!in_use) continue;
        const Seconds end = grid.beats[beat + 1].time;
        if (!beats.contains(beat - 1) ||
            random.chance(here.downbeat ? 0.85 : eagerness * std::min(1.0, end - here.time + 0.2))) {
            const Seconds lag = random.chance(carelessness) ? random.uniform(0.02, 0.9) * (end - here.time)
                                                            : random.uniform(0.05, 0.25);
            spans.push_back({here.time + std::min(lag, (end - here.time) * 0.9), 0});
        }
        spans.back().up = end + 0.01;
        beats.insert(beat);
    }
    return {spans, beats};
}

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

class Player {
public:
    Player(const LabelledPiece& score, const Pianist& pianist, Random& random)
        : pianist_(pianist),
          random_(random),
          timeline_(score, pianist, random),
          dynamics_(11, 40, random),
          touch_{Drift(0.35, 25, random), Drift(0.45, 25, random)},
          accent_(random.uniform(-0.5, 5)),
          lead_(random.uniform(0, 0.018) * pianist.unevenness),
          rolling_(random.log_uniform(0.002, 0.06) * std::min(1.0, pianist.rubato)) {
        result_.grid = score.grid;
        result_.opens = score.opens;
        result_.closes = score.closes;
        for (int beat = 0; beat < count(score.grid.beats); ++beat) result_.grid.beats[beat].time = timeline_.at(beat);
        std::tie(result_.pedal, pedalled_) = plan_pedal(result_.grid, pianist, random);
    }

    /// Plays the notes that one hand has at one place in the score.
    void play(std::vector<LabelledNote> notes, int hand) {
        const double position = *notes.front().position;
        Seconds time = timeline_.at(position) + random_.normal(0.007 * pianist_.unevenness);
        const double loudness = 62 - 6 * hand + dynamics_.next(random_) + stress(position);
        const auto graces =
            std::ranges::stable_partition(notes, [](const LabelledNote& label) { return label.value > 0; });
        const std::span chord(notes.begin(), graces.begin());
        time += play_graces(graces, time, loudness);
        if (chord.empty()) return;
        std::ranges::sort(chord, {}, [](const LabelledNote& label) { return label.note.pitch; });
        const bool rolled =
            chord.front().marks.arpeggio || random_.chance(rolling_) ||
            (chord.back().note.pitch - chord.front().note.pitch > 14 && pianist_.unevenness > 0 && random_.chance(0.6));
        const Seconds roll = rolled ? random_.uniform(0.02, 0.07) : 0;
        time -= roll * (count(chord) - 1) * random_.uniform(0.2, 1);
        if (hand == 1 && random_.chance(rolling_)) time -= random_.uniform(0.03, 0.1);
        const double touch = touch_.at(hand).next(random_) * std::min(1.0, pianist_.unevenness + 0.1);
        for (LabelledNote& label : chord) {
            const bool tune = hand == 0 && &label == &chord.back();
            label.note.onset = time + random_.normal(0.005 * pianist_.unevenness) - (tune ? lead_ : 0);
            label.note.velocity =
                nearest(loudness + (tune ? 8 : -3) + 4 * std::log(std::min(2.0, label.value)) + random_.normal(6));
            const Seconds end = timeline_.at(position + label.value);
            label.note.offset = label.note.onset + held_for(label, std::max(0.03, end - label.note.onset), touch);
            if (label.marks.trill || label.marks.mordent) ornament(label, end, random_, result_.notes);
            result_.notes.push_back(label);
            time += roll;
        }
    }

    LabelledPiece finish() {
        for (LabelledNote& label : result_.notes) label.note.velocity = std::clamp(label.note.velocity, 5, 127);
        result_.sort();
        return std::move(result_);
    }

private:
    double stress(double position) const {
        if (place_of(position) % resolution != 0) return 0;
        return result_.grid.beat_at(position + 0.01).downbeat ? accent_ : accent_ / 2;
    }

    /// Returns how much they delay their principal note.
    Seconds play_graces(std::span<LabelledNote> graces, Seconds time, double loudness) {
        const Seconds step = std::min(random_.uniform(0.05, 0.11), 0.5 / std::max(1, count(graces)));
        const Seconds delay = count(graces) <= 2 && random_.chance(0.25) ? step * count(graces) : 0;
        time += delay - step * count(graces);
        for (LabelledNote& label : graces) {
            label.note = {time, time + step * random_.uniform(0.7, 1.3), label.note.pitch,
                          nearest(loudness + random_.normal(7))};
            result_.notes.push_back(label);
            time += step;
        }
        return delay;
    }

    Seconds held_for(const LabelledNote& label, Seconds written, double touch) {
        if (label.marks.staccato) return std::min(written * random_.uniform(0.3, 0.7), random_.uniform(0.05, 0.18));
        const double spread = std::min(1.0, pianist_.unevenness);
        double share = std::min(1.05, pianist_.legato * std::exp(touch + random_.normal(0.15 * spread)));
        if (pedalled_.contains(static_cast<int>(*label.position))) {
            if (random_.chance(0.3 * spread)) share *= random_.uniform(0.25, 1);
            if (written < 0.4 && random_.chance(0.15 * spread)) share *= random_.uniform(1, 2.5);
        }
        if (written > 0.8) share = std::lerp(share, 0.92, random_.uniform(0, 1));
        return std::max(0.03, written * share + random_.normal(0.015 * spread));
    }

    const Pianist& pianist_;
    Random& random_;
    Timeline timeline_;
    Drift dynamics_;
    std::array<Drift, 2> touch_;
    double accent_;
    Seconds lead_;
    double rolling_;
    std::set<int> pedalled_;
    LabelledPiece result_;
};

}  // namespace

Pianist Pianist::draw(Random& random) {
    Pianist pianist{.pace = std::exp(random.normal(0.17) + 0.05),
                    .rubato = random.log_uniform(0.4, 2.2),
                    .unevenness = random.log_uniform(0.6, 1.8),
                    .legato = random.uniform(0.6, 1.1),
                    .pedalling = random.chance(0.3) ? 0 : random.uniform(0.3, 1.2)};
    if (const double kind = random.uniform(0, 1); kind < 0.04) {  // a sequencer
        pianist.rubato = pianist.unevenness = 0;
    } else if (kind < 0.1) {  // to a click
        pianist.rubato = random.uniform(0, 0.2);
    } else if (kind < 0.18) {  // an amateur
        pianist.pace *= random.uniform(0.65, 1);
        pianist.unevenness = random.uniform(1.5, 2.5);
        pianist.hesitancy = random.uniform(0, 0.05);
    }
    return pianist;
}

LabelledPiece play(const LabelledPiece& score, const Pianist& pianist, Random& random) {
    std::map<std::pair<int, int>, std::vector<LabelledNote>> chords;
    for (const LabelledNote& label : score.notes)
        chords[{place_of(*label.position), label.hand.value_or(0)}].push_back(label);
    Player player(score, pianist, random);
    for (auto& [where, notes] : chords) player.play(std::move(notes), where.second);
    return player.finish();
}

}  // namespace earscore
