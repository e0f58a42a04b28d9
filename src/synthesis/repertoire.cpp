#include "synthesis/repertoire.h"

#include <utility>

#include "rhythm/chords.h"
#include "synthesis/arranger.h"
#include "synthesis/pianist.h"
#include "synthesis/variation.h"

namespace earscore {
namespace {

constexpr double margin = 1.15;  // of an excerpt over its lesson

void arrange(LabelledPiece& score, Subject subject, int notes, Random& random) {
    const double boldness = subject == Subject::beats ? 1 : 0.4;
    if (random.chance(0.35 * boldness)) add_figuration(score, random);
    if (random.chance(0.1 * boldness)) add_flourishes(score, random);
    if (random.chance(0.03)) keep_tune(score);
    for (int repeats = random.between(0, 5); repeats > 0 && count(score.notes) < notes; --repeats)
        repeat_bars(score, random);
    score = draw_excerpt(score, notes, random);
    if (random.chance(0.015)) make_metre_odd(score);
}

}  // namespace

void Repertoire::add(LabelledPiece piece, Source source, double weight) {
    if (source == Source::recital) recitals_.push_back(count(entries_));
    const double tempo = piece.grid.tempo();
    const double notes_a_chord = 1.0 * count(piece.notes) / count(find_chords(piece.performance().notes));
    entries_.push_back({std::move(piece), source, tempo, notes_a_chord});
    total_weights_.push_back(weight + (total_weights_.empty() ? 0 : total_weights_.back()));
}

LabelledPiece Repertoire::perform(const LabelledPiece& score, Random& random) const {
    Pianist pianist = Pianist::draw(random);
    const double tempo = score.grid.tempo();
    if (score.grid.beats.front().signature == TimeSignature{4, 4} && tempo > 95 && random.chance(0.04)) {
        pianist.swing = random.uniform(0.58, 0.68);
        pianist.rubato /= 4;
    } else if (pianist.rubato > 0.3 && !recitals_.empty() && random.chance(0.45)) {
        const auto unlikeness = [&](int entry) { return std::abs(std::log(entries_[entry].tempo / tempo)); };
        const int model = std::ranges::min({random.pick(recitals_), random.pick(recitals_)}, {}, unlikeness);
        pianist.model = &entries_[model].piece.grid;
    }
    return play(score, pianist, random);
}

Repertoire::Version Repertoire::draw(Subject subject, int rows, Random& random) const {
    const Entry& entry = entries_[std::ranges::lower_bound(total_weights_, random.uniform(0, total_weights_.back())) -
                                  total_weights_.begin()];
    const int notes = nearest(margin * rows * (subject == Subject::beats ? entry.notes_a_chord : 1));
    LabelledPiece piece = draw_excerpt(entry.piece, notes, random);
    if (entry.source == Source::score) arrange(piece, subject, notes, random);
    const double relative_tempo = piece.grid.tempo() / entry.tempo;
    if (entry.source == Source::score) {
        piece = perform(piece, random);
    } else {
        bend_time(piece, random);
    }
    if (random.chance(subject == Subject::beats ? 0.4 : 0.08)) change_texture(piece, random);
    if (subject == Subject::beats && random.chance(0.5)) change_mode(piece, random);
    transpose(piece, random);
    blur(piece, random);
    const Seconds overall_period = 60 / piece.grid.tempo() * relative_tempo;
    return {std::move(piece), overall_period};
}

}  // namespace earscore
