#include "simulation/repertoire.h"

#include <utility>

#include "model/chords.h"
#include "numeric/rounding.h"
#include "simulation/accompaniment.h"
#include "simulation/arranger.h"
#include "simulation/jazz.h"
#include "simulation/variation.h"

namespace earscore {
namespace {

constexpr double margin = 1.15;  // of an excerpt over its example

void arrange(LabelledPiece& score, TrainedNetwork network, int notes, Random& random) {
    const double boldness = network == TrainedNetwork::beats ? 1 : 0.4;
    if (random.chance(0.25 * boldness)) add_figuration(score, random);
    if (random.chance(0.1 * boldness)) add_flourishes(score, random);
    if (random.chance(0.02)) keep_tune(score);
    for (int repeats = random.between(0, 3); repeats > 0 && count(score.notes) < notes; --repeats)
        repeat_bars(score, random);
    score = draw_excerpt(score, notes, random);
    if (random.chance(0.015)) make_metre_odd(score);
}

/// Some are steady; the rest are shared between amateurs and concert pianists.
Pianist draw_pianist(const PianistModel& model, double steady, double amateur, Random& random) {
    const double kind = random.uniform(0, 1);
    return kind < steady             ? Pianist::steady(model, random)
           : kind < steady + amateur ? Pianist::amateur(model, random)
                                     : Pianist::concert(model, random);
}

}  // namespace

void Repertoire::add(const LabelledPiece& piece, Style style, double weight) {
    const bool is_arranged = style != Style::as_played && style != Style::as_written;
    std::optional<LeadSheet> music = is_arranged ? lead_sheet_of(piece) : LeadSheet{piece};
    if (!music) return;
    if (style == Style::jazz && (music->signature().is_compound() || music->signature().beats() == 2)) return;
    const double notes_a_chord = 1.0 * count(piece.notes) / count(find_chords(piece.performance().notes));
    entries_.push_back({std::move(*music), style, notes_a_chord});
    total_weights_.push_back(weight + (total_weights_.empty() ? 0 : total_weights_.back()));
}

Repertoire::Version Repertoire::play_excerpt(const Entry& entry, TrainedNetwork network, int rows,
                                             Random& random) const {
    const LabelledPiece& whole = entry.music.tune;
    const int notes = nearest(margin * rows * (network == TrainedNetwork::beats ? entry.notes_a_chord : 1));
    LabelledPiece piece = draw_excerpt(whole, notes, random);
    if (entry.style == Style::as_written) arrange(piece, network, notes, random);
    const double relative_tempo = piece.grid.tempo() / whole.grid.tempo();
    if (entry.style == Style::as_written) {
        Pianist pianist = draw_pianist(model_, 0.1, 0.15, random);
        if (pianist.hesitancy > 0) pianist.pace = random.uniform(0.75, 1);
        pianist.hesitancy /= 3;
        piece = play(piece, pianist, model_, random);
        count_plain_music_quicker(piece);
    } else {
        bend_time(piece, random);
    }
    if (random.chance(network == TrainedNetwork::beats ? 0.3 : 0.08)) change_texture(piece, random);
    const Seconds overall_period = 60 / piece.grid.tempo() * relative_tempo;
    return {std::move(piece), overall_period};
}

LabelledPiece Repertoire::play_arrangement(const Entry& entry, int rows, Random& random) const {
    const int beats = entry.style == Style::jazz ? rows / 2 : random.between(rows / 8, rows / 2);
    const LeadSheet verse = draw_verse(entry.music, std::max(32, beats), random);
    LabelledPiece score = entry.style == Style::easy          ? arrange_easy(verse, random)
                          : entry.style == Style::accompanied ? arrange_accompanied(verse, random)
                          : entry.style == Style::line        ? arrange_line(verse, random)
                          : entry.style == Style::strummed    ? arrange_strummed(verse, random)
                                                              : arrange_jazz(verse, random);
    const double steady = entry.style == Style::easy          ? 0.15
                          : entry.style == Style::line        ? 0.35
                          : entry.style == Style::accompanied ? 0.5
                                                              : 0.9;
    Pianist pianist = draw_pianist(model_, steady, entry.style == Style::accompanied ? 0.4 : 1, random);
    if (entry.style == Style::jazz) {
        pianist = Pianist::steady(model_, random);
    } else if (!verse.signature().is_compound() && score.grid.tempo() > 85 && random.chance(0.07)) {
        score.swing = random.uniform(0.6, 0.72);
    }
    if (pianist.hesitancy > 0 && random.chance(0.3)) start_again(score, random);
    return play(score, pianist, model_, random);
}

Repertoire::Version Repertoire::perform(TrainedNetwork network, int rows, Random& random) const {
    const Entry& entry = entries_[std::ranges::lower_bound(total_weights_, random.uniform(0, total_weights_.back())) -
                                  total_weights_.begin()];
    if (entry.music.chords.empty()) return play_excerpt(entry, network, rows, random);
    LabelledPiece piece = play_arrangement(entry, network == TrainedNetwork::beats ? rows : rows / 2, random);
    const Seconds period = 60 / piece.grid.tempo();
    return {std::move(piece), period};
}

Repertoire::Version Repertoire::draw(TrainedNetwork network, int rows, Random& random) const {
    Version version = perform(network, rows, random);
    if (network == TrainedNetwork::beats && random.chance(0.3)) change_mode(version.piece, random);
    transpose(version.piece, random);
    if (random.chance(0.12)) cut_notes_short(version.piece, random);
    blur(version.piece, random);
    return version;
}

}  // namespace earscore
