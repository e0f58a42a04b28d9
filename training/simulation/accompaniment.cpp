#include "simulation/accompaniment.h"

#include <string_view>

namespace earscore {
namespace {

/// A bar of the left hand, in equal slots. B is the bass, F the fifth in its place, O the bass in octaves, C the chord,
/// and a digit one note of the chord, counted from the bass; - holds, and . rests. A guitar strums D down and U up.
using Pattern = std::string_view;

struct PatternBook {
    std::vector<Pattern> two, three, four, compound, slow_compound;
};

/// Sixteenths are for slow beats.
std::vector<Pattern> patterns_for(const LeadSheet& sheet, const PatternBook& book) {
    const TimeSignature signature = sheet.signature();
    if (signature.is_compound()) return sheet.tune.grid.tempo() < 56 ? book.slow_compound : book.compound;
    return signature.beats() == 2 ? book.two : signature.beats() == 3 ? book.three : book.four;
}

const PatternBook& easy_patterns() {
    static const PatternBook book{
        {"C-", "B-", "BC", "BF", "CC", "02", ".C", "BCFC", "0212", "B-C-"},
        {"C--", "C--", "B--", "B--", "BCC", "BCC", ".CC", ".CC", "012", "012", "021", "B-C", "CCC", "BC-", "BC.", "B-F",
         "021212"},
        {"C---", "C---", "C---", "B---", "B---", "C-C-", "C-C-", "C-C-", "B-F-", "B-B-", "CCCC",     "BCFC",
         "BCCC", "B-C-", "0121", "0212", "012-", ".CCC", "B--F", ".C.C", "..C-", "0-2-", "02120212", "0121"},
        {"C-----", "B-----", "C--C--", "B--F--", "B--C--", "012012", "B-CF-C", "BCCBCC", "012---"},
        {"012012", "021212021212", "B--F--", "012---"}};
    return book;
}

const PatternBook& wide_patterns() {
    static const PatternBook book{
        {"BF", "OC", "BCFC", "0121", "012-", "OO", "B-CC", "OCOC"},
        {"012", "012", "012", "01-", "O--", "BCC", "OCC", "O-O", "0123--", "012321", "012-1-", "0-1-21", "BBB", "O-1"},
        {"0121",     "012-",     "0101",     "012B",     "O-O-",     "O1O1",     "OOOO",     "BBBB",     "BCFC",
         "OCOC",     "O--O",     "O---",     "01230123", "0123-2-1", "012-012-", "B--BF--F", "0-1-2-12", "O--1O-1-",
         "01234---", "012-1-2-", "C--C--C-", "0121012-", "0-1-2--1", "B-B-",     "O-1-",     "0-2-"},
        {"012012", "012012", "012321", "0123--", "B--F--", "O-1O-1", "BCCFCC", "012-1-", "01-01-"},
        {"0-123-0-123-", "012321012321", "0123--0123--", "01232-01232-", "0121-10121-1", "012012"}};
    return book;
}

const PatternBook& strum_patterns() {
    static const PatternBook book{{"D-DU", "DUDU", "BDFD", "B-DU"},
                                  {"D-DUDU", "B-D-D-", "D-D-DU", "B-DUD-", "D--UD-"},
                                  {"D-DU-UDU", "D-DU-UDU", "D-D-D-DU", "D-DUD-DU", "DUDUDUDU", "D-D-D-D-", "D--U-UD-",
                                   "B-DUF-DU", "D-DU-UD-", "D---D--UD-DUD-DU"},
                                  {"D-UD-U", "DUUDUU", "BDDFDD"},
                                  {"D-D-DUD-D-DU", "D-DUDUD-DUDU"}};
    return book;
}

enum class Reach { close, wide, guitar };

std::vector<int> pitches_for(char slot, const ChordSymbol& chord, Reach reach, int floor) {
    const int bass = pitch_from(floor, reach == Reach::guitar ? chord.root : chord.bass);
    std::vector<int> ladder{bass};
    while (count(ladder) < 6)
        ladder.push_back(chord.next_from(ladder.back() + (reach != Reach::close && count(ladder) < 3 ? 4 : 0), 1));
    const int inner = chord.next_from(std::max(bass + 2, 50), 1);
    switch (slot) {
        case 'B': return {bass};
        case 'F': return {pitch_from(floor - 3, chord.root + chord.fifth)};
        case 'O': return {bass, bass + 12};
        case 'D': return ladder;
        case 'U': return {ladder.begin() + 2, ladder.end()};
        case 'C':
            if (reach == Reach::close) return {ladder.begin(), ladder.begin() + 3};
            return {inner, chord.next_from(inner, 1), chord.next_from(chord.next_from(inner, 1), 1)};
        default: return {ladder.at(slot - '0')};
    }
}

class Accompanist {
public:
    Accompanist(const LeadSheet& sheet, const PatternBook& book, Reach reach, Random& random)
        : sheet_(sheet),
          patterns_(patterns_for(sheet, book)),
          reach_(reach),
          random_(random),
          floor_(reach == Reach::close ? random.between(43, 49) : random.between(34, 42)),
          restlessness_(random.chance(0.4) ? 0 : random.uniform(0, 0.5)),
          follows_harmony_(random.chance(reach == Reach::wide ? 0.85 : 0.4)),
          drops_fifth_(reach == Reach::close && random.chance(0.3)) {}

    void write(std::vector<LabelledNote>& notes) {
        const int bar = sheet_.signature().beats();
        Pattern usual = random_.pick(patterns_);
        for (int start = sheet_.first_full_bar(); start < sheet_.beats(); start += bar) {
            if (start % (8 * bar) == 0 && random_.chance(restlessness_ + 0.15)) usual = random_.pick(patterns_);
            const bool is_last = sheet_.tune.closes && start + bar >= sheet_.beats() && random_.chance(0.7);
            const Pattern closing = reach_ == Reach::guitar ? "D" : reach_ == Reach::close ? "C" : "O";
            write_bar(start,
                      is_last                         ? closing
                      : random_.chance(restlessness_) ? random_.pick(patterns_)
                                                      : usual,
                      notes);
        }
    }

private:
    void write_bar(int start, Pattern pattern, std::vector<LabelledNote>& notes) {
        const TimeSignature signature = sheet_.signature();
        const double slot_length =
            (signature.is_compound() && pattern.size() > 1 ? 2.0 : signature.beats()) / count(pattern);
        std::size_t sounding = notes.size();
        ChordSymbol chord = sheet_.chord_at(start);
        for (int slot = 0; slot * slot_length < signature.beats() - 0.01; ++slot) {
            const double position = start + slot * slot_length;
            char what = pattern[slot % count(pattern)];
            const bool may_change = follows_harmony_ || 2 * (position - start) == signature.beats();
            if (may_change && sheet_.chord_at(position) != chord) {
                chord = sheet_.chord_at(position);
                if (what == '-' || std::isdigit(what)) what = pattern.front();
            }
            if (what != '-') sounding = notes.size();
            for (LabelledNote& held : std::span(notes).subspan(sounding)) held.value += slot_length;
            if (what == '-' || what == '.') continue;
            std::vector<int> pitches = pitches_for(what, chord, reach_, floor_);
            if (drops_fifth_ && count(pitches) == 3) pitches.erase(pitches.begin() + (pattern.front() == 'C' ? 1 : 0));
            for (const int pitch : pitches) {
                notes.push_back(arranged_note(pitch, position, slot_length, 1));
                notes.back().marks.strum = what == 'D' ? 1 : what == 'U' ? -1 : 0;
            }
        }
    }

    const LeadSheet& sheet_;
    std::vector<Pattern> patterns_;
    Reach reach_;
    Random& random_;
    int floor_;
    double restlessness_;
    bool follows_harmony_;  // at any beat, not only at half bars
    bool drops_fifth_;
};

/// Puts notes of the harmony under the tune, and strikes them again on some beats while it holds.
void fill_right_hand(const LeadSheet& sheet, std::vector<LabelledNote>& notes, Random& random) {
    const double on_beats = random.uniform(0.4, 1.2);
    const double between_beats = random.uniform(0, 0.7);
    const double filling = random.uniform(-0.2, 0.9);
    const int thickness = random.between(1, 3);
    const auto add_under = [&](int pitch, double position, double value) {
        for (int left = std::max(1, thickness - random.between(0, 1)); left > 0; --left) {
            pitch = sheet.chord_at(position).next_from(pitch - 2, -1);
            notes.push_back(arranged_note(pitch, position, value, 0));
        }
    };
    for (const LabelledNote& label : sheet.tune.notes) {
        const double position = *label.position;
        const bool is_on_beat = std::abs(std::remainder(position, 1)) < 0.01;
        if (random.chance(is_on_beat ? on_beats : between_beats))
            add_under(label.note.pitch, position, std::min(label.value, 2.0));
        for (int beat = static_cast<int>(position + 1.3); beat < position + label.value - 0.5; ++beat) {
            if (random.chance(filling)) add_under(label.note.pitch, beat, 1);
        }
    }
}

/// Easy editions avoid short values: they write a jig as a waltz, and a tune in eighths in quarters.
void write_plainly(LeadSheet& sheet, Random& random) {
    count_in_quarters(sheet);
    const TimeSignature signature = sheet.signature();
    if (signature.is_compound() && random.chance(0.6)) {
        lengthen_values(sheet, 3, {3, 4});
    } else if (signature.beats() % 2 == 0 && !signature.is_compound() && sheet.share_finer_than(2) < 0.1 &&
               random.chance(0.15 + sheet.share_finer_than(1))) {
        lengthen_values(sheet, 2, {4, 4});
    }
}

/// The busier the tune, the slower it goes; but never so slowly that a player would count its shorter notes.
void choose_tempo(LeadSheet& sheet, Random& random) {
    const TimeSignature signature = sheet.signature();
    if (signature.is_compound())
        return sheet.set_tempo(random.log_uniform(46, sheet.share_finer_than(3) > 0.1 ? 66 : 112));
    const double busyness = std::min(1.0, sheet.share_finer_than(1) + 3 * sheet.share_finer_than(2));
    const double slowest = signature.beats() == 3 ? 88 : 84;
    sheet.set_tempo(random.log_uniform(std::lerp(slowest, 72, busyness), std::lerp(175, 120, busyness)));
}

LabelledPiece finished(const LeadSheet& sheet, std::vector<LabelledNote> notes) {
    LabelledPiece score = sheet.tune;
    score.notes = std::move(notes);
    for (LabelledNote& label : score.notes) label.key = label.key ? label.key : sheet.tune.notes.front().key;
    score.time_as_marked();
    score.drop_unisons();
    return score;
}

}  // namespace

LabelledPiece arrange_easy(LeadSheet sheet, Random& random) {
    write_plainly(sheet, random);
    const bool is_compound = sheet.signature().is_compound();
    simplify_tune(sheet, is_compound ? 3 : random.chance(0.4) ? 1 : 2);
    choose_tempo(sheet, random);
    std::vector<LabelledNote> notes = sheet.tune.notes;
    if (random.chance(0.12)) fill_right_hand(sheet, notes, random);
    Accompanist(sheet, easy_patterns(), Reach::close, random).write(notes);
    return finished(sheet, std::move(notes));
}

LabelledPiece arrange_accompanied(LeadSheet sheet, Random& random) {
    write_plainly(sheet, random);
    if (random.chance(0.6)) simplify_tune(sheet, sheet.signature().is_compound() ? 3 : 2);
    choose_tempo(sheet, random);
    std::vector<LabelledNote> notes = sheet.tune.notes;
    if (random.chance(0.85)) fill_right_hand(sheet, notes, random);
    Accompanist(sheet, wide_patterns(), Reach::wide, random).write(notes);
    return finished(sheet, std::move(notes));
}

LabelledPiece arrange_line(LeadSheet sheet, Random& random) {
    count_in_quarters(sheet);
    choose_tempo(sheet, random);
    return finished(sheet, sheet.tune.notes);
}

LabelledPiece arrange_strummed(LeadSheet sheet, Random& random) {
    count_in_quarters(sheet);
    sheet.set_tempo(random.log_uniform(74, 140) * (sheet.signature().is_compound() ? 0.66 : 1));
    std::vector<LabelledNote> notes;
    Accompanist(sheet, strum_patterns(), Reach::guitar, random).write(notes);
    if (notes.empty() || random.chance(0.3))
        notes.insert(notes.end(), sheet.tune.notes.begin(), sheet.tune.notes.end());
    return finished(sheet, std::move(notes));
}

}  // namespace earscore
