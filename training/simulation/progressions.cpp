#include "simulation/progressions.h"

#include <bit>
#include <string_view>

#include "model/harmony.h"

namespace earscore {
namespace {

enum class Idiom { major, minor, blues, jazz };

/// Phrases with C or A minor as the tonic. They follow one another in any order.
std::vector<std::string_view> phrases_of(Idiom idiom) {
    switch (idiom) {
        case Idiom::major:
            return {"C G7",   "C F C",         "C G7 G7 C", "C F G7 C",   "C G C",     "F G C",          "C Am Dm G7",
                    "C D7 G", "C C7 F Fm",     "C E7 Am",   "C A7 Dm G7", "C G Am Em", "F C Dm G",       "C G",
                    "G7 C",   "F F#dim7 C G7", "C Am F G",  "Dm G7 C",    "C Caug F",  "C C#dim7 Dm G7", "C Bb F"};
        case Idiom::minor:
            return {"Am E7",      "Am Dm Am", "Am Dm E7 Am",  "Am G F E", "Am E Am", "Dm G7 C",  "Am Bdim E7",
                    "Am A7 Dm E", "Am G C",   "Am G#dim7 Am", "F Dm E",   "Am B7 E", "Am Em F C"};
        case Idiom::blues:
            return {"C7 F7 C7 C7 F7 F7 C7 C7 G7 F7 C7 G7", "C7 C7 C7 C7 F7 F7 C7 C7 G7 G7 C7 C7",
                    "C7 F7 C7 C7 F7 F#dim7 C7 A7 Dm7 G7 C7 G7", "Cm7 Cm7 Fm7 Fm7 Cm7 Cm7 Ab7 G7"};
        case Idiom::jazz: break;
    }
    return {"Dm7 G7 Cmaj7 Cmaj7", "Cmaj7 Am7 Dm7 G7", "Em7 A7 Dm7 G7",   "Bm7b5 E7 Am7",
            "Gm7 C7 Fmaj7",       "E7 A7 D7 G7",      "Fmaj7 Bb7 Cmaj7", "Dm7 Db7 Cmaj7",
            "Am7 D7 Dm7 G7",      "Cmaj7 C#dim7 Dm7", "Fm7 Bb7 Ebmaj7"};
}

/// A bar in equal slots. B is the bass, F the fifth in its place, W a step of a walking bass, C the chord, S the bass
/// with its third and seventh, G a boogie's fifth or sixth, and a digit one note of the chord; - holds, and . rests.
std::vector<std::string_view> left_hands_of(Idiom idiom, int beats) {
    if (beats == 3) return {"BCC", "BCC", "BC-", "S--", "012", "021212", "B-S", "SSS", "0--", "B.C"};
    if (beats == 2) return {"BC", "BCFC", "0212", "012012", "S-", "B-CF-C", "BCCFCC", "SS", "012321"};
    if (idiom == Idiom::major || idiom == Idiom::minor)
        return {"S---", "S-S-", "BCFC", "BCCC", "02120212", "0121", "0212", "B-C-", "01232121", "B-F-", "SSSS", "012-"};
    return {"S--S....",
            "S-.S----",
            "S---S---",
            "S-------",
            "S..S..S.",
            "S-...S..",
            "BCFC",
            "BWWW",
            "BWWW",
            "B-F-",
            "SSSS",
            "B--C----",
            idiom == Idiom::blues ? "GGGGGGGG" : "B-C-"};
}

class ProgressionPlayer {
public:
    explicit ProgressionPlayer(std::uint64_t seed)
        : random_(seed),
          idiom_(random_.pick(std::array{Idiom::major, Idiom::major, Idiom::major, Idiom::minor, Idiom::minor,
                                         Idiom::blues, Idiom::jazz})),
          bar_(is_jazzy() ? 4 : random_.pick(std::array{2, 3, 3, 4, 4})),
          period_(random_.log_uniform(0.36, 0.85)),
          swing_(is_jazzy() && random_.chance(0.75) ? random_.uniform(0.58, 0.7) : 0.5),
          legato_(random_.uniform(0.45, 1.05)),
          slips_(random_.chance(0.4) ? random_.uniform(0, 0.05) : 0),
          floor_(random_.between(34, 48)) {}

    HarmonisedPiece play() {
        constexpr int fewest_beats = 64;
        const int fifths = random_.between(-5, 6);
        piece_.keys = {{0, {fifths - (idiom_ == Idiom::blues ? random_.between(0, 3) : 0)}}};
        while (count(harmonies_) < fewest_beats) add_phrase(random_.pick(phrases_of(idiom_)), fifths);
        while (count(harmonies_) % bar_ != 0) harmonies_.push_back(harmonies_.back());
        const bool pedals = !is_jazzy() && random_.chance(0.3);
        for (int beat = 0; beat <= count(harmonies_); ++beat) {
            piece_.grid.beats.push_back({time_of(beat), beat % bar_ == 0, {bar_, 4}});
            if (beat == count(harmonies_) || (beat % bar_ != 0 && !changes_at(beat))) continue;
            piece_.chords.push_back({time_of(beat), label_of(harmonies_[beat])});
            if (!pedals) continue;
            if (beat > 0) piece_.performance.pedal.back().up = time_of(beat);
            piece_.performance.pedal.push_back({time_of(beat + 0.25), time_of(beat + bar_)});
        }
        play_tune();
        const std::vector<std::string_view> patterns = left_hands_of(idiom_, bar_);
        std::string_view pattern = random_.pick(patterns);
        const bool is_alone = random_.chance(0.05);
        for (int start = 0; start < count(harmonies_) && !is_alone; start += bar_) {
            if (random_.chance(0.12)) pattern = random_.pick(patterns);
            accompany(start, pattern);
        }
        sort_notes(piece_.performance.notes);
        return std::move(piece_);
    }

private:
    bool is_jazzy() const { return idiom_ == Idiom::blues || idiom_ == Idiom::jazz; }
    bool changes_at(int beat) const {
        return beat == 0 || label_of(harmonies_[beat]) != label_of(harmonies_[beat - 1]);
    }
    const Harmony& harmony_at(double position) const {
        return harmonies_[std::min(static_cast<int>(position), count(harmonies_) - 1)];
    }
    static int root_of(const Harmony& harmony) { return pitch_class_of(harmony.root); }
    static bool holds(const Harmony& harmony, int pitch) {
        return harmony.kind->has(modulo(pitch - root_of(harmony), 12));
    }
    static int next_tone(const Harmony& harmony, int pitch, int direction) {
        for (pitch += direction; !holds(harmony, pitch);) pitch += direction;
        return pitch;
    }

    Seconds time_of(double position) const {
        const double beat = std::floor(position);
        return 1 + period_ * (position - beat == 0.5 ? beat + swing_ : position);
    }

    void strike(int pitch, double position, double value) {
        if (random_.chance(slips_)) return;
        if (random_.chance(slips_ / 2)) pitch += random_.pick(std::array{-2, -1, 1, 2});
        const Seconds onset = time_of(position) + random_.normal(0.012);
        piece_.performance.notes.push_back(
            {onset, onset + value * period_ * legato_ * random_.uniform(0.85, 1.1), pitch});
    }

    void add_phrase(std::string_view phrase, int fifths) {
        const bool is_quick = bar_ == 4 && idiom_ != Idiom::blues && random_.chance(0.3);
        for (std::size_t at = 0, end = 0; at < phrase.size(); at = end + 1) {
            end = std::min(phrase.size(), phrase.find(' ', at));
            Harmony harmony = parse_harmony(phrase.substr(at, end - at)).value_or(Harmony{});
            harmony.root += fifths;
            const int length = is_quick ? 2 : bar_ - count(harmonies_) % bar_ + (random_.chance(0.12) ? bar_ : 0);
            harmonies_.insert(harmonies_.end(), length, harmony);
        }
    }

    /// A note of the key, unless the chord has altered it; in a blues, one of the blues scale.
    int scale_step(const Harmony& harmony, int pitch, int direction) const {
        const int tonic = pitch_class_of(harmonies_.front().root);
        const int signature = pitch_class_of(piece_.keys.front().key.fifths);
        const auto fits = [&](int note) {
            if (idiom_ == Idiom::blues)
                return (0b010011101001U >> static_cast<unsigned>(modulo(note - tonic, 12)) & 1U) != 0;
            const auto is_in_key = [&](int one) {
                return (0b101010110101U >> static_cast<unsigned>(modulo(one - signature, 12)) & 1U) != 0;
            };
            const auto alters = [&](int one) { return holds(harmony, one) && !is_in_key(one); };
            return is_in_key(note) && !alters(note + 1);
        };
        for (pitch += direction; !holds(harmony, pitch) && !fits(pitch);) pitch += direction;
        return pitch;
    }

    void play_tune() {
        const double busyness = random_.uniform(0, 1);
        const double freedom = random_.uniform(0.05, is_jazzy() ? 0.75 : 0.35);  // of the notes on beats
        const double thickening = random_.chance(0.3) ? random_.uniform(0, 1) : 0;
        int pitch = 72;
        for (int beat = 0, length = 1; beat < count(harmonies_); beat += length) {
            const int parts = !random_.chance(busyness) ? 1 : random_.pick(std::array{2, 2, 2, 3, 4});
            length = parts == 1 && beat % bar_ + 1 < bar_ && !changes_at(beat + 1) && random_.chance(0.3) ? 2 : 1;
            const Harmony& harmony = harmonies_[beat];
            for (int part = 0; part < parts && !random_.chance(0.08); ++part) {
                const int direction = pitch < 66 ? 1 : pitch > 83 ? -1 : random_.pick(std::array{-1, 1});
                pitch = random_.chance(is_jazzy() ? 0.08 : 0.02)    ? pitch + direction
                        : random_.chance(part == 0 ? freedom : 0.7) ? scale_step(harmony, pitch, direction)
                                                                    : next_tone(harmony, pitch, direction);
                strike(pitch, beat + 1.0 * part / parts, 1.0 * length / parts);
                if (part == 0 && random_.chance(thickening)) strike(next_tone(harmony, pitch - 2, -1), beat, length);
            }
        }
    }

    std::vector<int> chord_over(const Harmony& harmony, int lowest, bool drops_fifth) {
        std::vector<int> pitches;
        for (int pitch = lowest; pitch < lowest + 12; ++pitch) {
            const int interval = modulo(pitch - root_of(harmony), 12);
            if (holds(harmony, pitch) && !(interval == 7 && drops_fifth) && !(interval == 0 && is_jazzy()))
                pitches.push_back(pitch);
        }
        if (is_jazzy() && random_.chance(0.2)) pitches.push_back(pitch_from(lowest + 2, root_of(harmony) + 2));
        return pitches;
    }

    std::vector<int> pitches_of(char slot, double position, int bass, bool drops_fifth) {
        const Harmony& harmony = harmony_at(position);
        const int direction = random_.pick(std::array{-1, 1});
        switch (slot) {
            case 'B': return {walker_ = bass};
            case 'F': return {pitch_from(floor_ - 3, next_tone(harmony, root_of(harmony) + 5, 1))};
            case 'G': return {bass, bass + (static_cast<int>(position) % 2 == 0 ? 7 : 9)};
            case 'C': return chord_over(harmony, std::max(52, bass + 1), drops_fifth);
            case 'W':
                if (random_.chance(0.5) && static_cast<int>(position + 1) % bar_ == 0)
                    return {pitch_from(floor_, root_of(harmony_at(position + 1))) + direction};
                return {walker_ = random_.chance(0.5) ? next_tone(harmony, walker_, direction)
                                                      : scale_step(harmony, walker_, direction)};
            case 'S': {
                std::vector<int> pitches = chord_over(harmony, std::max(is_jazzy() ? 52 : 47, bass + 1), drops_fifth);
                if (!is_jazzy() || floor_ < 45) pitches.push_back(bass);  // or the voicing is rootless
                return pitches;
            }
            default: break;
        }
        std::vector<int> ladder = chord_over(harmony, bass + 1, drops_fifth);
        ladder.insert(ladder.begin(), bass);
        return {ladder[std::min(slot - '0', count(ladder) - 1)]};
    }

    void accompany(int start, std::string_view pattern) {
        const double step = 1.0 * bar_ / count(pattern);
        const bool comps = pattern.ends_with('W') || (is_jazzy() && pattern == "B-F-");
        int bass = 0;
        bool drops_fifth = false;
        for (int slot = 0, from = 0; slot < count(pattern); ++slot) {
            const double position = start + slot * step;
            const Harmony& harmony = harmony_at(position);
            if (slot == 0 || (2 * slot == count(pattern) && changes_at(start + bar_ / 2))) {
                from = slot;
                const int root = root_of(harmony);
                const double inversion = random_.uniform(0, is_jazzy() ? 8 : floor_ > 43 ? 0.7 : 1.3);
                bass = pitch_from(floor_, inversion < 0.17  ? next_tone(harmony, root, 1)
                                          : inversion < 0.3 ? next_tone(harmony, root + 5, 1)
                                                            : root);
                drops_fifth = std::popcount(harmony.kind->tones) > 3 && random_.chance(0.55);
                const double late = random_.pick(std::array{0.0, 0.0, 0.5, 1.5});
                for (const int pitch : comps ? chord_over(harmony, 55, drops_fifth) : std::vector<int>{})
                    strike(pitch, position + late, random_.uniform(0.7, 1.5));
            }
            const char what = pattern[slot - from];
            if (what == '-' || what == '.') continue;
            int slots = 1;
            while (slot + slots < count(pattern) && pattern[slot - from + slots] == '-' &&
                   (2 * (slot + slots) != count(pattern) || !changes_at(start + bar_ / 2)))
                ++slots;
            for (const int pitch : pitches_of(what, position, bass, drops_fifth)) strike(pitch, position, slots * step);
        }
    }

    Random random_;
    Idiom idiom_;
    int bar_;
    Seconds period_;
    double swing_;
    double legato_;
    double slips_;  // the chance that a note is missed, and that one is wrong
    int floor_;     // of the bass
    int walker_ = 40;
    std::vector<Harmony> harmonies_;  // one a beat
    HarmonisedPiece piece_;
};

}  // namespace

HarmonisedPiece invent_progression(std::uint64_t seed) { return ProgressionPlayer(seed).play(); }

}  // namespace earscore
