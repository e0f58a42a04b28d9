#include "simulation/variation.h"

#include <cmath>

#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr TimeSignature unknown_bars{1, 4};
constexpr double quickest_plain_count = 135;  // a minute
constexpr double most_finer_notes = 0.06;     // share, in plain music

void rescale_labels(LabelledPiece& piece, double origin, double factor) {
    for (LabelledNote& label : piece.notes) {
        if (label.position) label.position = (*label.position - origin) * factor;
        label.value *= factor;
    }
}

double subdivide(LabelledPiece& piece, TimeSignature signature) {
    const int parts = signature.is_compound() ? 3 : 2;
    // Each old beat of a compound metre becomes a bar of three; 2 becomes 4; 4 becomes two bars of 4.
    const TimeSignature shorter = parts == 3                   ? TimeSignature{3, 8}
                                  : signature.beats() % 2 == 0 ? TimeSignature{4, 4}
                                                               : unknown_bars;
    BeatGrid grid;
    int place = 0;
    for (int beat = 0; beat < count(piece.grid.beats); ++beat) {
        place = piece.grid.beats[beat].downbeat ? 0 : place + 1;
        for (int part = 0; part < parts; ++part) {
            grid.beats.push_back(
                {piece.grid.time_at(beat + 1.0 * part / parts), part == 0 && (parts == 3 || place % 2 == 0), shorter});
        }
    }
    piece.grid = grid;
    rescale_labels(piece, 0, parts);
    return parts;
}

double merge(LabelledPiece& piece, TimeSignature signature) {
    const int parts = signature.beats() % 2 == 0 ? 2 : 3;
    const auto& beats = piece.grid.beats;
    const int first = static_cast<int>(std::ranges::find(beats, true, &Beat::downbeat) - beats.begin());
    BeatGrid grid;
    for (int beat = first; beat < count(beats); ++beat) {
        if ((beat - first) % parts == 0) {
            grid.beats.push_back({beats[beat].time, beats[beat].downbeat,
                                  signature == TimeSignature{4, 4} ? TimeSignature{2, 2} : unknown_bars});
        } else if (beats[beat].downbeat) {
            return 1;
        }
    }
    if (count(grid.beats) < 4) return 1;
    piece.grid = grid;
    rescale_labels(piece, first, 1.0 / parts);
    return 1.0 / parts;
}

void blur_releases(LabelledPiece& piece, double shortest, Random& random) {
    if (random.chance(0.4 * shortest)) {
        const std::vector<Note> sounding = sustained_notes(piece.performance());
        const double share = random.uniform(0.1, 1.3);
        for (int i = 0; i < count(sounding); ++i) {
            if (random.chance(share)) piece.notes[i].note.offset = sounding[i].offset;
        }
    }
    const double spread = random.uniform(0, 0.35 * shortest);
    for (LabelledNote& label : piece.notes) {
        Note& note = label.note;
        note.offset =
            note.onset + (note.offset - note.onset) * random.uniform(shortest, 1) * std::exp(random.normal(spread));
    }
}

}  // namespace

LabelledPiece draw_excerpt(const LabelledPiece& piece, int size, Random& random) {
    const int spare = std::max(0, count(piece.notes) - size);
    const int first = std::clamp(random.between(-size / 4 - spare / 16, spare + size / 8), 0, spare);
    LabelledPiece part{
        .opens = piece.opens && first == 0, .closes = piece.closes && first == spare, .swing = piece.swing};
    part.notes.assign(piece.notes.begin() + first, piece.notes.begin() + std::min(first + size, count(piece.notes)));
    const Seconds start = part.notes.front().note.onset;
    const Seconds end = part.notes.back().note.onset;
    const auto& beats = piece.grid.beats;
    int from = std::clamp(static_cast<int>(piece.grid.position_at(start)) - 1, 0, count(beats) - 2);
    while (from > 0 && !beats[from].downbeat) --from;
    const int to = std::clamp(static_cast<int>(piece.grid.position_at(end)) + 6, from + 2, count(beats));
    part.grid.beats.assign(beats.begin() + from, beats.begin() + to);
    std::ranges::copy_if(piece.pedal, std::back_inserter(part.pedal),
                         [&](const Pedal& span) { return span.up > start && span.down < end; });
    rescale_labels(part, from, 1);
    return part;
}

void transpose(LabelledPiece& piece, Random& random) {
    const int key = piece.notes[piece.notes.size() / 2].key.value_or(0);
    const int fifths = std::clamp(nearest(random.normal(3.3)), -6, 6) - key;
    const int semitones = modulo(7 * fifths + 6, 12) - 6;
    for (LabelledNote& label : piece.notes) {
        label.note.pitch = std::clamp(label.note.pitch + semitones, 0, 127);
        if (label.spelling) *label.spelling += fifths;
        if (!label.key) continue;
        *label.key += fifths;
        if (std::abs(*label.key) > 7) {
            const int respelling = *label.key > 0 ? -12 : 12;
            *label.key += respelling;
            if (label.spelling) *label.spelling += respelling;
        }
    }
}

void bend_time(LabelledPiece& piece, Random& random) {
    const BeatGrid played = piece.grid;
    const Seconds usual = 60 / played.tempo();
    const double pace = random.normal(0.1);
    const double exaggeration = random.chance(0.5) ? random.uniform(-0.4, 0.35) : 0;
    Drift drift(random.uniform(0, 0.08), random.log_uniform(2, 30), random);
    for (int beat = 1; beat < count(played.beats); ++beat) {
        const Seconds period = played.beats[beat].time - played.beats[beat - 1].time;
        const double rubato = std::clamp(std::log(period / usual), -0.5, 0.5);
        piece.grid.beats[beat].time =
            piece.grid.beats[beat - 1].time + period * std::exp(pace + exaggeration * rubato + drift.next(random));
    }
    const auto move = [&](Seconds& time) { time = piece.grid.time_at(played.position_at(time)); };
    for (LabelledNote& label : piece.notes) {
        move(label.note.onset);
        move(label.note.offset);
    }
    for (Pedal& span : piece.pedal) {
        move(span.down);
        move(span.up);
    }
}

void change_mode(LabelledPiece& piece, Random& random) {
    constexpr std::array scale{0, 2, 4, 5, 7, 9, 11};
    const int steps = random.between(1, 6);
    for (LabelledNote& label : piece.notes) {
        const int above_tonic = modulo(label.note.pitch - pitch_class_of(label.key.value_or(0)), 12);
        const int degree = static_cast<int>(std::ranges::upper_bound(scale, above_tonic) - scale.begin()) - 1;
        const int interval = modulo(scale.at((degree + steps) % 7) - scale.at(degree), 12) - (steps > 3 ? 12 : 0);
        label.note.pitch = std::clamp(label.note.pitch + interval, 0, 127);
    }
}

void change_texture(LabelledPiece& piece, Random& random) {
    const int hand = random.between(0, 1);
    const int from = random.between(-count(piece.notes) / 2, count(piece.notes) - 1);
    const int to = from + random.between(count(piece.notes) / 10, count(piece.notes));
    const double kind = random.uniform(0, 1);
    std::vector<LabelledNote> notes;
    for (int i = 0; i < count(piece.notes); ++i) {
        LabelledNote label = piece.notes[i];
        const bool chosen = i >= from && i < to && label.hand.value_or(label.note.pitch < 60 ? 1 : 0) == hand;
        if (!chosen || kind < 0.35) notes.push_back(label);
        if (!chosen || (kind > 0.7 && i < from + (to - from) / 3) || (kind > 0.7 && random.chance(0.25))) continue;
        label.note.pitch += kind > 0.7 ? 0 : hand == 0 ? 12 : -12;
        if (label.note.pitch >= lowest_piano_key && label.note.pitch < lowest_piano_key + piano_keys)
            notes.push_back(label);
    }
    if (count(notes) > 16) piece.notes = notes;
    piece.sort();
}

double change_level(LabelledPiece& piece, bool shorter) {
    const TimeSignature signature = piece.grid.beats.front().signature;
    const Seconds period = 60 / piece.grid.tempo();
    if (piece.swing > 0.5) return 1;
    if (std::ranges::count(piece.grid.beats, signature, &Beat::signature) != count(piece.grid.beats)) return 1;
    if (shorter) return period > 0.45 ? subdivide(piece, signature) : 1;
    return period < 0.9 && signature.beats() <= 4 ? merge(piece, signature) : 1;
}

void count_plain_music_quicker(LabelledPiece& piece) {
    const TimeSignature signature = piece.grid.beats.front().signature;
    if (std::ranges::count(piece.grid.beats, signature, &Beat::signature) != count(piece.grid.beats)) return;
    if (!signature.is_compound() && signature.beats() % 2 != 0) return;
    const int parts = signature.is_compound() ? 3 : 2;
    const auto is_finer = [&](const LabelledNote& label) {
        return label.position && std::abs(std::remainder(*label.position * parts, 1)) > 0.01;
    };
    if (parts * piece.grid.tempo() > quickest_plain_count ||
        std::ranges::count_if(piece.notes, is_finer) > most_finer_notes * count(piece.notes))
        return;
    subdivide(piece, signature);
    for (Beat& beat : piece.grid.beats) beat.signature.denominator = 4;
}

void cut_notes_short(LabelledPiece& piece, Random& random) { blur_releases(piece, random.uniform(0.1, 0.5), random); }

void blur(LabelledPiece& piece, Random& random) {
    const bool heard = random.chance(0.3);
    if (heard) blur_releases(piece, 1, random);
    if (random.chance(0.25)) piece.pedal.clear();
    const double missed = random.uniform(0, heard ? 0.1 : 0.02);
    const double added = random.uniform(0, heard ? 0.04 : 0.006);
    const double velocity_noise = random.chance(0.15) ? random.log_uniform(4, 64) : heard ? 6 : 0;
    const bool flat = random.chance(0.22);
    std::vector<LabelledNote> notes;
    for (LabelledNote label : piece.notes) {
        Note& note = label.note;
        if (heard) note.onset += random.normal(0.005);
        note.offset = std::max(note.offset, note.onset + 0.01);
        note.velocity = flat ? 64 : std::clamp(nearest(note.velocity + random.normal(velocity_noise)), 1, 127);
        if (notes.empty() || !random.chance(missed)) notes.push_back(label);
        if (!random.chance(added)) continue;
        const int interval =
            heard ? random.pick(std::array{12, 12, -12, 19, 24, 7}) : random.pick(std::array{-2, -1, 1, 2});
        const Seconds onset = note.onset + random.normal(0.01);
        notes.push_back({.note = {onset, onset + random.uniform(0.03, 0.2), std::clamp(note.pitch + interval, 0, 127),
                                  note.velocity * 2 / 3 + 1},
                         .key = label.key});
    }
    piece.notes = notes;
    piece.sort();
}

}  // namespace earscore
