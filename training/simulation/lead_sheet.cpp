#include "simulation/lead_sheet.h"

#include <cmath>

#include "numeric/quantile.h"
#include "numeric/rounding.h"
#include "numeric/steady_path.h"
#include "simulation/arranger.h"

namespace earscore {
namespace {

constexpr double tune_slack = 0.02;  // beats
constexpr int fewest_bars = 8;
constexpr int fewest_tune_notes = 24;

/// The first beat of the longest run of whole bars in one signature, and the beat after it.
std::pair<int, int> longest_regular_run(const BeatGrid& grid) {
    const auto is_whole_bar = [&](int start, TimeSignature signature) {
        const int end = start + signature.beats();
        for (int beat = start; beat < end; ++beat) {
            const Beat& here = grid.beat_at(beat);
            if (beat < count(grid.beats) && (here.signature != signature || here.downbeat != (beat == start)) &&
                (start > 0 || beat > 0))
                return false;
        }
        return start < count(grid.beats) - 1;
    };
    std::pair longest(0, 0);
    for (int from = 0, to = 0; from < count(grid.beats); from = to = std::max(to, from + 1)) {
        const TimeSignature signature = grid.beats[from].signature;
        while (grid.beats[from].downbeat && is_whole_bar(to, signature)) to += signature.beats();
        if (to - from > longest.second - longest.first) longest = {from, to};
    }
    return longest;
}

LabelledPiece between(const LabelledPiece& piece, int from, int to) {
    LabelledPiece part{.opens = piece.opens && from == 0, .closes = piece.closes && to >= count(piece.grid.beats) - 1};
    const TimeSignature signature = piece.grid.beats[from].signature;
    for (int beat = from; beat <= to; ++beat)
        part.grid.beats.push_back({piece.grid.time_at(beat), (beat - from) % signature.beats() == 0, signature});
    for (LabelledNote label : piece.notes) {
        if (*label.position < from - tune_slack || *label.position > to - tune_slack) continue;
        label.position = std::max(0.0, *label.position - from);
        part.notes.push_back(label);
    }
    return part;
}

/// The major or minor triads that explain most of what sounds, with a cost for each change.
std::vector<ChordSymbol> find_harmony(const LabelledPiece& score) {
    constexpr double change_cost = 0.45;
    constexpr double root_in_bass = 0.25;
    const auto triad = [](int index) { return ChordSymbol{.root = index % 12, .third = index < 12 ? 4 : 3}; };
    const std::vector<Sonority> beats = sonorities_of(score);
    Table fits(count(beats), 24);
    for (int beat = 0; beat < count(beats); ++beat) {
        for (int index = 0; index < fits.width(); ++index) {
            double inside = 0;
            double total = 0.01;
            for (int tone = 0; tone < 12; ++tone) {
                total += beats[beat].weights.at(tone);
                if (triad(index).holds(tone)) inside += beats[beat].weights.at(tone);
            }
            const bool on_root = beats[beat].top >= 0 && beats[beat].bass % 12 == index % 12;
            fits[beat][index] = static_cast<float>(inside / total + (on_root ? root_in_bass : 0));
        }
    }
    std::vector<ChordSymbol> chords;
    for (const int index : steady_path(fits, change_cost)) {
        const Sonority& heard = beats[chords.size()];
        ChordSymbol chord = triad(index);
        chord.seventh = chord.third == 3 || heard.weights.at((chord.root + 10) % 12) > 0 ? 10 : 11;
        chord.bass = heard.top >= 0 && chord.holds(heard.bass) ? heard.bass % 12 : chord.root;
        const bool goes_on = !chords.empty() && !score.grid.beats[chords.size()].downbeat &&
                             chords.back().root == chord.root && chords.back().third == chord.third;
        chords.push_back(goes_on ? chords.back() : chord);
    }
    return chords;
}

}  // namespace

bool ChordSymbol::holds(int pitch) const {
    const int interval = modulo(pitch - root, 12);
    return interval == 0 || interval == third || interval == fifth;
}

int ChordSymbol::next_from(int pitch, int direction) const {
    pitch += direction;
    while (!holds(pitch)) pitch += direction;
    return pitch;
}

const ChordSymbol& LeadSheet::chord_at(double position) const {
    return chords[std::clamp(static_cast<int>(position + tune_slack), 0, count(chords) - 1)];
}

int LeadSheet::first_full_bar() const {
    const int bar = signature().beats();
    return static_cast<int>(*tune.notes.front().position / bar + 0.55) * bar;
}

void LeadSheet::set_tempo(double tempo) {
    for (int beat = 0; beat <= beats(); ++beat) tune.grid.beats[beat].time = beat * 60 / tempo;
    tune.time_as_marked();
}

double LeadSheet::share_finer_than(int parts) const {
    const auto is_finer = [&](const LabelledNote& label) {
        return std::abs(std::remainder(*label.position, 1.0 / parts)) > tune_slack;
    };
    return static_cast<double>(std::ranges::count_if(tune.notes, is_finer)) / count(tune.notes);
}

std::optional<LeadSheet> lead_sheet_of(const LabelledPiece& score) {
    const auto [from, to] = longest_regular_run(score.grid);
    const int bar = score.grid.beats[from].signature.beats();
    if (bar < 2 || bar > 4 || to - from < fewest_bars * bar) return std::nullopt;
    LeadSheet sheet{between(score, from, to)};
    sheet.chords = find_harmony(sheet.tune);
    std::vector<LabelledNote>& notes = sheet.tune.notes;
    if (!std::ranges::all_of(notes, [](const LabelledNote& label) { return label.hand.has_value(); }))
        std::erase_if(notes, [](const LabelledNote& label) { return label.hand.has_value(); });
    keep_tune(sheet.tune);
    if (count(notes) < fewest_tune_notes) return std::nullopt;
    std::vector<double> pitches;
    for (const LabelledNote& label : notes) pitches.push_back(label.note.pitch);
    const int octaves = nearest((70 - median(pitches)) / 12);
    for (LabelledNote& label : notes) {
        label.note.pitch += 12 * octaves;
        label.hand = 0;
        label.marks = {};
    }
    return sheet;
}

LeadSheet draw_verse(const LeadSheet& sheet, int beats, Random& random) {
    const int bar = sheet.signature().beats();
    const auto bar_line_before = [&](const LabelledNote& label) {
        return static_cast<int>(*label.position / bar) * bar;
    };
    const int start = bar_line_before(sheet.tune.notes.front());
    const int end = std::min(sheet.beats(), bar_line_before(sheet.tune.notes.back()) + bar);
    const int length = std::min(end - start, beats / bar * bar);
    const int from = random.chance(0.4) ? start : start + bar * random.between(0, (end - start - length) / bar);
    LeadSheet verse{between(sheet.tune, from, from + length), {&sheet.chords[from], &sheet.chords[from + length] + 1}};
    verse.tune.opens = from == start;
    verse.tune.closes = from + length == end;
    return count(verse.tune.notes) < fewest_tune_notes / 2 ? sheet : verse;
}

void count_in_quarters(LeadSheet& sheet) {
    const TimeSignature written = sheet.signature();
    const bool doubles = written.numerator == 2 && sheet.share_finer_than(written.denominator > 2 ? 2 : 1) > 0.12;
    const int factor = doubles ? 2 : 1;
    lengthen_values(sheet, factor, {written.numerator * factor, written.is_compound() ? 8 : 4});
}

void lengthen_values(LeadSheet& sheet, int factor, TimeSignature plain) {
    const LeadSheet before = sheet;
    sheet.tune.grid.beats.clear();
    sheet.chords.clear();
    for (int beat = 0; beat <= before.beats() * factor; ++beat) {
        sheet.tune.grid.beats.push_back(
            {before.tune.grid.time_at(1.0 * beat / factor), beat % plain.beats() == 0, plain});
        sheet.chords.push_back(before.chords[beat / factor]);
    }
    for (LabelledNote& label : sheet.tune.notes) {
        *label.position *= factor;
        label.value *= factor;
    }
}

void simplify_tune(LeadSheet& sheet, int parts) {
    std::vector<LabelledNote> kept;
    for (LabelledNote label : sheet.tune.notes) {
        const double end = std::ceil((*label.position + label.value) * parts - tune_slack) / parts;
        if (std::abs(std::remainder(*label.position, 1.0 / parts)) < tune_slack) {
            label.value = end - *label.position;
            if (!kept.empty()) kept.back().value = std::min(kept.back().value, *label.position - *kept.back().position);
            if (label.value > tune_slack && (kept.empty() || kept.back().value > tune_slack)) kept.push_back(label);
        } else if (!kept.empty() && *kept.back().position + kept.back().value > *label.position - tune_slack) {
            kept.back().value = end - *kept.back().position;
        }
    }
    if (count(kept) >= fewest_tune_notes / 2) sheet.tune.notes = kept;
}

int pitch_from(int floor, int pitch_class) { return floor + modulo(pitch_class - floor, 12); }

LabelledNote arranged_note(int pitch, double position, double value, int hand) {
    return {.note = {.pitch = std::clamp(pitch, lowest_piano_key, lowest_piano_key + piano_keys - 1)},
            .position = position,
            .value = value,
            .role = Role::principal,
            .hand = hand};
}

}  // namespace earscore
