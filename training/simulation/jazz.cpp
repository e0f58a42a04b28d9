#include "simulation/jazz.h"

#include <string_view>

namespace earscore {
namespace {

enum class LeftHand { walking, in_two, stride, comping, four_to_the_bar, ballad, boogie };

void make_blues(LeadSheet& sheet) {
    constexpr std::array degrees{0, 5, 0, 0, 5, 5, 0, 0, 7, 5, 0, 7};
    const std::optional<int> key = sheet.tune.notes.front().key;
    const int tonic = key ? pitch_class_of(*key) : sheet.chords.front().root;
    for (int beat = 0; beat < count(sheet.chords); ++beat) {
        const int root = (tonic + degrees.at(beat / sheet.signature().beats() % degrees.size())) % 12;
        sheet.chords[beat] = {.root = root, .seventh = 10, .bass = root};
    }
}

/// Leads into some changes from a fifth or a semitone above.
void add_passing_chords(LeadSheet& sheet, Random& random) {
    const double share = random.uniform(0, 0.7);
    const int bar = sheet.signature().beats();
    for (ChordSymbol& chord : sheet.chords) chord.bass = chord.root;
    for (int line = bar; line < sheet.beats(); line += bar) {
        if (!random.chance(share)) continue;
        const int root = (sheet.chords[line].root + (random.chance(0.7) ? 7 : 1)) % 12;
        for (int back = bar == 4 && random.chance(0.8) ? 2 : 1; back > 0; --back)
            sheet.chords[line - back] = {.root = root, .seventh = 10, .bass = root};
    }
}

/// The nearest note of the chord's scale in a direction.
int step_from(int pitch, int direction, const ChordSymbol& chord) {
    const std::array scale{0, 2, chord.third, 5, chord.fifth, 9, chord.seventh};
    pitch += direction;
    while (std::ranges::count(scale, modulo(pitch - chord.root, 12)) == 0) pitch += direction;
    return pitch;
}

class JazzPianist {
public:
    JazzPianist(const LeadSheet& sheet, bool swings, Random& random)
        : sheet_(sheet),
          random_(random),
          bar_(sheet.signature().beats()),
          period_(60 / sheet.tune.grid.tempo()),
          swings_(swings),
          pushing_(random.uniform(0.05, period_ > 0.7 ? 0.25 : 0.55)) {}

    /// The tune, with some of its notes early or late by half a beat, and some with a chord under them.
    void state_tune(int from, int to) {
        const double thickening = random_.uniform(0, 1);
        const int thickness = random_.between(1, 4);
        std::vector<LabelledNote> line;
        for (LabelledNote label : sheet_.tune.notes) {
            double position = *label.position;
            if (position < from || position >= to) continue;
            const double end = position + label.value;
            if (label.role && position == std::floor(position) && position > from) {
                if (random_.chance(pushing_) && (line.empty() || *line.back().position < position - 0.6)) {
                    position -= 0.5;
                } else if (label.value >= 1 && random_.chance(pushing_ / 3)) {
                    position += 0.5;
                }
            }
            if (!line.empty()) line.back().value = std::min(line.back().value, position - *line.back().position);
            label.position = position;
            label.value = end - position;
            line.push_back(label);
        }
        for (const LabelledNote& label : line) {
            if (label.value < 0.02) continue;
            notes.push_back(label);
            if (label.role && random_.chance(label.value >= 1 ? thickening + 0.3 : thickening * thickening))
                voice_under(label, thickness);
        }
    }

    void improvise(int from, int to) {
        constexpr Seconds quickest = 0.07;
        const double busyness = random_.uniform(0, 1);
        const double thickening = random_.chance(0.3) ? random_.uniform(0.2, 1) : 0.04;
        for (int beat = from + random_.between(0, 2); beat < to; beat += random_.between(1, 3)) {
            const int end = std::min(to, beat + random_.between(2, 12));
            const int first = beat;
            int parts = 2;
            for (; beat < end; ++beat) {
                if (beat == first || random_.chance(0.35)) parts = draw_parts(busyness);
                while (period_ / parts < quickest) --parts;
                for (int part = beat == first ? random_.between(0, parts - 1) : 0; part < parts; ++part) {
                    if (parts <= 4 && random_.chance(part == 0 ? 0.17 : 0.1)) continue;
                    const double position = beat + 1.0 * part / parts;
                    notes.push_back(arranged_note(wander(sheet_.chord_at(position)), position, 1.0 / parts, 0));
                    if (parts <= 3 && random_.chance(thickening)) voice_under(notes.back(), random_.between(1, 3));
                }
            }
        }
    }

    void accompany(int from, int to, LeftHand style, bool with_chords) {
        for (int start = from; start < to; start += bar_) {
            switch (style) {
                case LeftHand::walking: walk(start, 1); break;
                case LeftHand::in_two: walk(start, bar_ == 4 ? 2 : bar_); break;
                case LeftHand::stride: stride(start); break;
                case LeftHand::comping: comp(start, 1); break;
                case LeftHand::four_to_the_bar:
                    for (int beat = start; beat < start + bar_; ++beat) add_chord(beat, 0.7, 1);
                    break;
                case LeftHand::ballad: spread(start); break;
                case LeftHand::boogie: boogie(start); break;
            }
            if (with_chords && (style == LeftHand::walking || style == LeftHand::in_two)) comp(start, 0);
        }
    }

    std::vector<LabelledNote> notes;

private:
    int draw_parts(double busyness) {
        if (period_ > 0.65 && random_.chance(0.15 * busyness)) return random_.between(5, 9);
        if (random_.chance(swings_ ? 0.18 : 0.1)) return 3;
        return random_.chance(busyness * std::min(0.8, period_ * period_)) ? 4 : random_.chance(0.15) ? 1 : 2;
    }

    int wander(const ChordSymbol& chord) {
        if (random_.chance(0.3)) direction_ = -direction_;
        if (line_ > 92 || line_ < 60) direction_ = line_ > 92 ? -1 : 1;
        const double move = random_.uniform(0, 1);
        return line_ = move < 0.15  ? line_ + direction_
                       : move < 0.6 ? step_from(line_, direction_, chord)
                                    : chord.next_from(line_ + (move < 0.9 ? 1 : 5) * direction_, direction_);
    }

    void voice_under(LabelledNote top, int thickness) {
        const ChordSymbol& chord = sheet_.chord_at(*top.position + 0.5);
        for (int voice = 0, pitch = top.note.pitch; voice < thickness; ++voice) {
            pitch = step_from(pitch - random_.between(1, 3), -1, chord);
            notes.push_back(arranged_note(voice == 3 ? top.note.pitch - 12 : pitch, *top.position, top.value, 0));
        }
    }

    void add_bass(int pitch, double position, double value) {
        notes.push_back(arranged_note(bass_ = pitch, position, value, 1));
    }

    /// Thirds and sevenths, with a colour or two. One that is struck on the last half beat is the next chord's.
    void add_chord(double position, double value, int hand) {
        const ChordSymbol& chord = sheet_.chord_at(position + 0.5);
        const std::array intervals{chord.third, chord.seventh, chord.root % 2 == 0 ? 2 : 9, chord.fifth};
        for (const int interval : std::span(intervals).first(random_.between(2, 4))) {
            notes.push_back(
                arranged_note(pitch_from(hand == 1 ? 51 : 55, chord.root + interval), position, value, hand));
            notes.back().marks.comping = true;
        }
    }

    void walk(int start, int stride) {
        for (int beat = start; beat < start + bar_; beat += stride) {
            const ChordSymbol& chord = sheet_.chord_at(beat);
            const ChordSymbol& next = sheet_.chord_at(beat + stride);
            const auto near = [&](const ChordSymbol& goal) {
                return pitch_from(std::clamp(bass_ - 6, 28, 42), goal.root);
            };
            const int direction = bass_ < 34 ? 1 : bass_ > 50 ? -1 : random_.pick(std::array{-1, 1});
            const bool lands = (beat == start || chord != sheet_.chord_at(beat - 1)) && random_.chance(0.85);
            add_bass(lands                                  ? near(chord)
                     : next != chord && random_.chance(0.6) ? near(next) + direction
                     : random_.chance(0.4 * stride)         ? chord.next_from(bass_, direction)
                                                            : step_from(bass_, direction, chord),
                     beat, stride);
            if (!random_.chance(0.12 * stride)) continue;
            notes.back().value -= 0.5;
            add_bass(near(next) + direction, beat + stride - 0.5, 0.5);
        }
    }

    void stride(int start) {
        for (int beat = start; beat < start + bar_; ++beat) {
            const ChordSymbol& chord = sheet_.chord_at(beat);
            if (beat > start && (bar_ == 3 || (beat - start) % 2 == 1)) {
                if (random_.chance(0.88)) add_chord(beat, 0.6, 1);
                continue;
            }
            const bool is_new = beat == start || chord != sheet_.chord_at(beat - 1);
            add_bass(pitch_from(35, chord.root + (is_new ? 0 : chord.fifth)), beat, 0.9);
            if (random_.chance(0.3))
                notes.push_back(arranged_note(bass_ + 12 + (is_new ? chord.third : 0), beat, 0.9, 1));
        }
    }

    void comp(int start, int hand) {
        // In eighths: x strikes, - holds, and . rests.
        static constexpr auto rhythms = std::to_array<std::string_view>(
            {"x--x....", "x-.x----", "x---x---", "x-------", "...x...x", ".x...x..", "x..x..x.", "..x...x.", "x--x---x",
             "...x----", "x---...x", "....x--x", ".x--x---", "x-x-.x--", "x---.x--", "........"});
        if (start % (4 * bar_) == 0 || random_.chance(0.6)) rhythm_ = random_.pick(rhythms);
        for (int slot = 0; slot < 2 * bar_; ++slot) {
            if (rhythm_[slot] != 'x' || (slot == 0 && latest_chord_ == start - 0.5)) continue;
            const auto held = std::min(rhythm_.find_first_not_of('-', slot + 1), rhythm_.size()) - slot;
            latest_chord_ = start + slot / 2.0;
            const double value = slot + 1 == 2 * bar_ && random_.chance(0.6) ? 1.5 : 0.45 * static_cast<double>(held);
            add_chord(latest_chord_, value, hand);
            if (hand == 1 && random_.chance(0.3))
                add_bass(pitch_from(36, sheet_.chord_at(latest_chord_ + 0.5).root), latest_chord_, value);
        }
    }

    /// A bass note under each change, and then the chord, struck or broken.
    void spread(int start) {
        for (int beat = start, length = 0; beat < start + bar_; beat += length) {
            const ChordSymbol& chord = sheet_.chord_at(beat);
            length = 1;
            while (beat + length < start + bar_ && sheet_.chord_at(beat + length) == chord) ++length;
            add_bass(pitch_from(34, chord.root), random_.chance(pushing_ / 2) && beat > 0 ? beat - 0.5 : beat, length);
            const double choice = random_.uniform(0, 1);
            if (choice < 0.35 || length == 1) add_chord(beat, length, 1);
            if (length == 1 || choice < 0.2) continue;
            if (choice < 0.7) {
                add_chord(beat + random_.pick(std::array{0.5, 1.0, 1.0, 1.5}), 1, 1);
                continue;
            }
            for (int slot = 1, pitch = bass_, slots = random_.between(2, 2 * length); slot < slots; ++slot)
                notes.push_back(arranged_note(pitch = chord.next_from(pitch + (pitch < 55 ? 3 : -9), 1),
                                              beat + slot / 2.0, 0.5, 1));
        }
    }

    void boogie(int start) {
        const bool in_eighths = sheet_.chords.front().root % 3 > 0;
        for (int beat = 0; beat < bar_; ++beat) {
            const int root = pitch_from(36, sheet_.chord_at(start + beat).root);
            if (!in_eighths)
                add_bass(root + std::array{0, 4, 7, 9, 10, 9, 7, 4}.at((start + beat) % 8), start + beat, 1);
            for (int half = 0; in_eighths && half < 2; ++half) {
                for (const int interval : {0, beat % 2 == 0 ? 7 : 9})
                    add_bass(root + interval, start + beat + half / 2.0, 0.5);
            }
        }
    }

    const LeadSheet& sheet_;
    Random& random_;
    int bar_;
    Seconds period_;
    bool swings_;
    double pushing_;  // the chance that a note on the beat comes half a beat early
    int line_ = 72;
    int direction_ = 1;
    int bass_ = 40;
    std::string_view rhythm_ = "x--x....";
    double latest_chord_ = -1;
};

LeftHand draw_left_hand(double tempo, bool is_blues, Random& random) {
    using enum LeftHand;
    if (is_blues && tempo > 85 && random.chance(0.5)) return boogie;
    if (tempo < 90)
        return random.pick(std::array{ballad, ballad, ballad, ballad, stride, in_two, comping, four_to_the_bar});
    return random.pick(std::array{walking, walking, walking, in_two, in_two, stride, comping, comping, comping, ballad,
                                  four_to_the_bar});
}

}  // namespace

LabelledPiece arrange_jazz(LeadSheet sheet, Random& random) {
    const bool is_real_solo = !sheet.tune.notes.front().role;
    const bool is_blues = !is_real_solo && random.chance(0.16);
    const double kind = random.uniform(0, 1);
    const double drawn = kind < 0.27   ? random.uniform(54, 90)
                         : kind < 0.88 ? random.uniform(90, 160)
                                       : random.uniform(160, 230);
    const double tempo = is_real_solo ? std::min(240.0, sheet.tune.grid.tempo() * random.uniform(0.75, 1.05)) : drawn;
    if (!is_real_solo) {
        count_in_quarters(sheet);
        if (tempo > 85 || random.chance(0.5)) simplify_tune(sheet, 2);
        is_blues ? make_blues(sheet) : add_passing_chords(sheet, random);
    }
    sheet.set_tempo(tempo);
    const bool swings = random.chance(tempo < 90 ? 0.25 : is_real_solo || is_blues ? 1 : 0.7);
    const bool is_bass_alone = !is_real_solo && tempo > 90 && random.chance(0.05);
    JazzPianist pianist(sheet, swings, random);
    LeftHand style = draw_left_hand(tempo, is_blues, random);
    const double restlessness = random.uniform(0, 0.8);
    const double improvising = is_blues ? 0.8 : random.uniform(0, 0.9);
    const bool with_chords = !is_bass_alone && random.chance(0.6);
    for (int from = 0, to = 0; from < sheet.beats(); from = to) {
        to = std::min(sheet.beats(), from + sheet.signature().beats() * random.pick(std::array{2, 4, 4, 8}));
        if (random.chance(restlessness)) style = draw_left_hand(tempo, is_blues, random);
        pianist.accompany(std::max(from, sheet.first_full_bar()), to, is_bass_alone ? LeftHand::walking : style,
                          with_chords);
        if (is_bass_alone) continue;
        !is_real_solo&& random.chance(improvising) ? pianist.improvise(from, to) : pianist.state_tune(from, to);
    }
    LabelledPiece score = sheet.tune;
    if (!pianist.notes.empty()) score.notes = std::move(pianist.notes);
    for (LabelledNote& label : score.notes) {
        label.key = sheet.tune.notes.front().key;
        label.spelling.reset();
    }
    score.swing = swings ? random.uniform(0.58, tempo > 170 ? 0.66 : 0.74) : 0.5;
    score.time_as_marked();
    score.drop_unisons();
    return score;
}

}  // namespace earscore
