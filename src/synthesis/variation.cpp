#include "synthesis/variation.h"

namespace earscore {
namespace {

constexpr TimeSignature unknown_bars{1, 4};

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

void blur_releases(LabelledPiece& piece, Random& random) {
    if (random.chance(0.4)) {
        const std::vector<Note> sounding = sustained_notes(piece.performance());
        const double share = random.uniform(0.1, 1.3);
        for (int i = 0; i < count(sounding); ++i) {
            if (random.chance(share)) piece.notes[i].note.offset = sounding[i].offset;
        }
    }
    const double shortest = random.chance(0.25) ? random.uniform(0.2, 1) : 1;
    const double spread = random.uniform(0, 0.35);
    for (LabelledNote& label : piece.notes) {
        Note& note = label.note;
        note.offset =
            note.onset + (note.offset - note.onset) * random.uniform(shortest, 1) * std::exp(random.normal(spread));
    }
}

}  // namespace

LabelledPiece draw_excerpt(const LabelledPiece& piece, int size, Random& random) {
    const int spare = std::max(0, count(piece.notes) - size);
    const int first = std::clamp(random.between(-size / 8, spare + size / 8), 0, spare);
    LabelledPiece part;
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
    const int fifths = std::clamp(nearest(random.normal(3.2) - 0.3), -6, 6) - key;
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

void stretch(LabelledPiece& piece, double factor) {
    for (LabelledNote& label : piece.notes) {
        label.note.onset *= factor;
        label.note.offset *= factor;
    }
    for (Pedal& span : piece.pedal) span = {span.down * factor, span.up * factor};
    for (Beat& beat : piece.grid.beats) beat.time *= factor;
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

double change_level(LabelledPiece& piece, bool shorter) {
    const TimeSignature signature = piece.grid.beats.front().signature;
    const Seconds period = 60 / piece.grid.tempo();
    if (std::ranges::count(piece.grid.beats, signature, &Beat::signature) != count(piece.grid.beats)) return 1;
    if (shorter) return period > 0.45 ? subdivide(piece, signature) : 1;
    return period < 0.9 && signature.beats() <= 4 ? merge(piece, signature) : 1;
}

void blur(LabelledPiece& piece, Random& random) {
    const bool heard = random.chance(0.3);
    if (heard) blur_releases(piece, random);
    if (random.chance(0.25)) piece.pedal.clear();
    const double missed = random.uniform(0, heard ? 0.1 : 0.02);
    const double added = random.uniform(0, heard ? 0.04 : 0.006);
    const double velocity_noise = random.chance(0.15) ? random.log_uniform(4, 64) : heard ? 6 : 0;
    const bool flat = random.chance(0.1);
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
