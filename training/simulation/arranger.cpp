#include "simulation/arranger.h"

#include <functional>

#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr double slack = 1e-4;  // beats

/// A pattern of rungs on a ladder of pitches that starts at the bass, or for the right hand at the tune.
struct Figure {
    int hand = 0;
    int parts = 4;           // notes a beat
    std::vector<int> rungs;  // below 0 is a rest
    int thickness = 1;       // rungs struck together
    bool by_steps = false;   // of the scale, not of the chord
    bool under_tune = false;
};

int draw_parts(const BeatGrid& grid, Random& random) {
    const bool compound = grid.beats.front().signature.is_compound();
    const Seconds period = 60 / grid.tempo();
    int parts = compound ? random.pick(std::array{3, 3, 6, 6, 6, 12}) : random.pick(std::array{2, 3, 3, 4, 4, 4, 6, 8});
    while (parts % 2 == 0 && period / parts < 0.075) parts /= 2;
    return period / parts < 0.06 ? 1 : parts;
}

Figure draw_figure(const BeatGrid& grid, int parts, Random& random) {
    const int bar = grid.beats.front().signature.beats();
    Figure figure{.hand = random.between(0, 1), .parts = parts};
    const int length = std::max(2, parts * random.pick(std::array{1, 1, 1, bar % 2 == 0 ? 2 : 1, bar}));
    const double shape = random.uniform(0, 1);
    int wanderer = 0;
    for (int i = 0; i < length; ++i) {
        figure.rungs.push_back(shape < 0.25   ? std::min(i, length - i) % 10
                               : shape < 0.4  ? i % (length > 9 ? parts : length)
                               : shape < 0.55 ? (i % 2 == 1 ? 2 : std::min(i, 1))
                               : shape < 0.7  ? std::min(i, 2)
                                              : wanderer);
        wanderer = std::abs(wanderer + random.pick(std::array{-2, -1, -1, 1, 1, 1, 2, 3})) % 9;
    }
    figure.thickness = shape >= 0.55 && shape < 0.7 ? random.between(1, 3) : random.chance(0.15) ? 2 : 1;
    figure.by_steps = shape >= 0.7 && random.chance(0.6);
    figure.under_tune = figure.hand == 0 && random.chance(0.4);
    if (random.chance(0.15)) std::ranges::rotate(figure.rungs, figure.rungs.begin() + random.between(1, length - 1));
    if (figure.under_tune || random.chance(0.12)) figure.rungs.front() = -1;
    return figure;
}

/// Notes of the harmony, going outwards from the bass or the tune. They have no place yet.
std::vector<LabelledNote> ladder_at(const std::vector<Sonority>& beats, int beat, const Figure& figure) {
    Sonority heard = beats[beat];
    const int reach = figure.by_steps ? 3 : 1;
    for (int other = std::max(0, beat - reach); other <= std::min(count(beats) - 1, beat + reach); ++other) {
        for (int tone = 0; tone < 12; ++tone) {
            heard.weights.at(tone) += (figure.by_steps ? 1 : 0.15) * beats[other].weights.at(tone);
            if (!heard.examples.at(tone)) heard.examples.at(tone) = beats[other].examples.at(tone);
        }
    }
    auto ranked = heard.weights;
    std::ranges::sort(ranked, std::greater{});
    const double least = std::max(slack, ranked.at(figure.by_steps ? 6 : ranked[3] > 0.4 * ranked[0] ? 3 : 2));
    std::vector<LabelledNote> ladder;
    for (int pitch = figure.hand == 1 ? heard.bass : heard.top; pitch >= 28 && pitch <= 103;
         pitch += 2 * figure.hand - 1) {
        const bool muddy =
            !figure.by_steps && !ladder.empty() && pitch < 48 && std::abs(pitch - ladder.back().note.pitch) < 5;
        if (muddy || (!ladder.empty() && heard.weights.at(pitch % 12) < least)) continue;
        const LabelledNote& example = *heard.examples.at(pitch % 12);
        ladder.push_back({.note = {.pitch = pitch},
                          .role = Role::principal,
                          .hand = figure.hand,
                          .spelling = example.spelling,
                          .key = example.key});
    }
    return ladder;
}

void write_figure(const std::vector<Sonority>& beats, int from, int to, const Figure& figure,
                  std::vector<LabelledNote>& notes) {
    std::erase_if(notes, [&](const LabelledNote& label) {
        const int beat = static_cast<int>(*label.position + slack);
        return beat >= from && beat < to && label.hand.value_or(0) == figure.hand &&
               !(figure.under_tune && label.note.pitch == beats[beat].top);
    });
    for (int beat = from; beat < to; ++beat) {
        const std::vector<LabelledNote> ladder = ladder_at(beats, beat, figure);
        for (int part = 0; part < figure.parts; ++part) {
            const int rung = figure.rungs[((beat - from) * figure.parts + part) % count(figure.rungs)];
            for (int i = rung; rung >= 0 && i < std::min(rung + figure.thickness, count(ladder)); ++i) {
                notes.push_back(ladder[i]);
                notes.back().position = beat + 1.0 * part / figure.parts;
                notes.back().value = 1.0 / figure.parts;
            }
        }
    }
}

/// The beats at which bars begin, as far as there are notes.
std::vector<int> bar_lines(const LabelledPiece& score) {
    std::vector<int> lines;
    for (int beat = 0; beat < count(score.grid.beats) && beat < *score.notes.back().position + 1; ++beat) {
        if (score.grid.beats[beat].downbeat) lines.push_back(beat);
    }
    return lines;
}

/// Plays the beats from `from` up to `to`, and then goes on from `from`.
void go_back(LabelledPiece& score, int from, int to) {
    const std::vector<Beat> beats = score.grid.beats;
    score.grid.beats.resize(to);
    for (Beat beat : std::span(beats).subspan(from)) {
        beat.time += beats[to].time - beats[from].time;
        score.grid.beats.push_back(beat);
    }
    const std::vector<LabelledNote> notes = score.notes;
    std::erase_if(score.notes, [&](const LabelledNote& label) { return *label.position > to - slack; });
    for (LabelledNote label : notes) {
        if (*label.position < from - slack) continue;
        *label.position += to - from;
        score.notes.push_back(label);
    }
    score.time_as_marked();
}

}  // namespace

std::vector<Sonority> sonorities_of(const LabelledPiece& score) {
    std::vector<Sonority> beats(score.grid.beats.size());
    for (const LabelledNote& label : score.notes) {
        const double end = std::min<double>(*label.position + label.value, count(beats));
        for (int beat = std::max(0, static_cast<int>(*label.position + slack)); beat < end - slack; ++beat) {
            Sonority& sonority = beats[beat];
            const int pitch = label.note.pitch;
            sonority.weights.at(pitch % 12) += std::min(end, beat + 1.0) - std::max<double>(*label.position, beat);
            sonority.examples.at(pitch % 12) = &label;
            sonority.bass = std::min(sonority.bass, pitch);
            sonority.top = std::max(sonority.top, pitch);
        }
    }
    return beats;
}

void repeat_bars(LabelledPiece& score, Random& random) {
    const std::vector<int> lines = bar_lines(score);
    if (count(lines) < 6) return;
    const int bars = std::min(count(lines) - 2, random.pick(std::array{4, 8, 8, 16, 16, 32}));
    const int first = random.between(1, count(lines) - 1 - bars);
    go_back(score, lines[first], lines[first + bars]);
}

void start_again(LabelledPiece& score, Random& random) {
    const std::vector<int> lines = bar_lines(score);
    if (count(lines) < 6) return;
    const int bar = random.chance(0.3) ? 0 : random.between(0, count(lines) - 4);
    const int end =
        random.chance(0.6) ? lines[bar + random.between(1, 2)] : random.between(lines[bar] + 2, lines[bar + 2]);
    go_back(score, lines[bar], end);
    const auto is_before = [&](const LabelledNote& label) { return *label.position < end - slack; };
    const auto after = std::ranges::partition_point(score.notes, is_before);
    if (after != score.notes.begin()) std::prev(after)->marks.fermata = true;
}

void add_figuration(LabelledPiece& score, Random& random) {
    const std::vector<Sonority> beats = sonorities_of(score);
    const std::vector<int> lines = bar_lines(score);
    const double share = random.uniform(0.3, 1.3);
    const double restlessness = random.uniform(0, 1);
    Figure figure = draw_figure(score.grid, draw_parts(score.grid, random), random);
    std::vector<LabelledNote> notes = score.notes;
    for (int bar = 0; bar + 1 < count(lines);) {
        const int end = std::min(count(lines) - 1, bar + random.pick(std::array{2, 4, 4, 8, 8, 16}));
        if (random.chance(share)) write_figure(beats, lines[bar], lines[end], figure, notes);
        if (random.chance(restlessness))
            figure =
                draw_figure(score.grid, random.chance(0.7) ? figure.parts : draw_parts(score.grid, random), random);
        bar = end;
    }
    if (count(notes) > 16) score.notes = notes;
    score.time_as_marked();
}

void add_flourishes(LabelledPiece& score, Random& random) {
    const std::vector<Sonority> beats = sonorities_of(score);
    const double share = random.log_uniform(0.03, 0.3);
    std::vector<LabelledNote> notes;
    for (const LabelledNote& label : score.notes) {
        const int beat = nearest(*label.position);
        const bool leads = label.hand != 1 && label.value >= 1 && std::abs(*label.position - beat) < slack &&
                           beat + 1 < count(beats) && label.note.pitch == beats[beat].top;
        notes.push_back(label);
        if (!leads || !random.chance(share)) continue;
        const Seconds period = score.grid.time_at(beat + 1) - score.grid.time_at(beat);
        const int parts = std::clamp(nearest(period / random.uniform(0.07, 0.16)), 3, 9);
        const std::vector<LabelledNote> ladder = ladder_at(beats, beat, {.by_steps = true});
        if (count(ladder) < parts) continue;
        const bool falls = random.chance(0.5);
        notes.back().value = 1.0 / parts;
        for (int part = 1; part < parts; ++part) {
            notes.push_back(ladder[falls ? part : parts - part]);
            notes.back().position = beat + 1.0 * part / parts;
            notes.back().value = 1.0 / parts;
        }
    }
    score.notes = notes;
    score.time_as_marked();
}

void keep_tune(LabelledPiece& score) {
    std::vector<LabelledNote> tune;
    for (const LabelledNote& label : score.notes) {
        if (label.hand == 1 || label.value == 0) continue;
        const bool overlaps = !tune.empty() && label.note.onset < tune.back().note.offset - 0.01;
        if (overlaps && label.note.pitch < tune.back().note.pitch) continue;
        if (overlaps && label.position == tune.back().position) tune.pop_back();
        tune.push_back(label);
    }
    if (count(tune) > 16) score.notes = tune;
}

void make_metre_odd(LabelledPiece& score) {
    const TimeSignature signature = score.grid.beats.front().signature;
    const int beats = signature.beats();
    const int cycle = 2 * beats;
    if ((beats != 3 && beats != 4) || signature.is_compound()) return;
    for (int beat = 0; beat < count(score.grid.beats); ++beat) {
        if (score.grid.beats[beat].downbeat != (beat % beats == 0)) return;
    }
    const auto moved = [&](double position) {
        const double cycles = std::floor(position / cycle + 1e-6);
        return cycles * (cycle - 1) + std::min(position - cycles * cycle, cycle - 1.0);
    };
    std::erase_if(score.notes,
                  [&](const LabelledNote& label) { return std::fmod(*label.position + 1e-6, cycle) >= cycle - 1; });
    for (LabelledNote& label : score.notes) {
        label.value = moved(*label.position + label.value) - moved(*label.position);
        label.position = moved(*label.position);
    }
    const TimeSignature odd{cycle - 1, score.grid.tempo() > 170 ? 8 : 4};
    for (int beat = 0; beat < count(score.grid.beats); ++beat) {
        score.grid.beats[beat].downbeat = beat % odd.numerator == 0;
        score.grid.beats[beat].signature = odd;
    }
}

}  // namespace earscore
