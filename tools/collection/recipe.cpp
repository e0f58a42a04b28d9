#include "collection/recipe.h"

#include <fmt/format.h>

#include "collection/digest.h"
#include "inference/network.h"

namespace earscore {
namespace {

/// Writes values down, so that different ones give different text. Each struct is taken apart with a structured
/// binding: one that gains a member stops the build here, and the new option cannot be forgotten.
class Description {
public:
    std::string text;

    void add_all(const auto&... values) { (add(values), ...); }

private:
    template <class Number>
        requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
    void add(Number number) {
        text += fmt::format("{} ", static_cast<double>(number));
    }

    void add(const std::string& words) { text += fmt::format("{}:{} ", words.size(), words); }

    template <class Value>
    void add(const std::optional<Value>& value) {
        add(value.has_value());
        if (value) add(*value);
    }

    template <class Value>
    void add(const std::vector<Value>& values) {
        add(values.size());
        for (const Value& value : values) add(value);
    }

    void add(Fraction fraction) { add_all(fraction.numerator(), fraction.denominator()); }
    void add(TimeSignature signature) { add_all(signature.numerator, signature.denominator); }
    void add(Key key) { add_all(key.fifths, key.minor); }
    void add(BarRange bars) { add_all(bars.first, bars.last); }
    void add(Tap tap) { add_all(tap.time, tap.downbeat); }

    void add(const Hints& hints) {
        const auto& [time_signature, tempo, pickup, taps, key, shortest, tuplets, split, instrument, swing, bars,
                     reference] = hints;
        add_all(time_signature, tempo, pickup, taps, key, shortest, tuplets, split, instrument, swing, bars, reference);
    }

    void add(const HearingOptions& options) {
        const auto& [sensitivity, lowest_pitch, highest_pitch, shortest_note, threads, live] = options;
        add_all(sensitivity, lowest_pitch, highest_pitch, shortest_note, live);
    }

    void add(const TranscribeOptions& options) {
        const auto& [hints, hearing, from, to, title, pitch_bends, keep_frames, observer, progress, remark, style,
                     instruments] = options;
        add_all(hints, hearing, from, to, title, pitch_bends, instruments);
        for (const auto& [name, text] : style) add_all(name, text);
    }

    void add(const NotationOptions& options) {
        const auto& [chord_symbols, arrangement, tonic, semitones, fifths, composer, layout, bars_a_line, without,
                     fingering, tablature, tuning, capo, part, parts] = options;
        add_all(chord_symbols, arrangement, tonic, semitones, fifths, composer, layout.paper, layout.staff_size,
                bars_a_line, without, fingering, tablature, tuning, capo, part, parts);
    }

    void add(const Settings& settings) {
        const auto& [transcribe, output] = settings;
        const auto& [notation, timing] = output;
        add_all(transcribe, notation, timing);
    }
};

}  // namespace

std::string recipe_of(const Settings& settings, const Models& models) {
    Description description{EARSCORE_VERSION " "};
    description.add_all(settings, digest_of(models.hearing()), digest_of(models.players()), digest_of(models.beats()),
                        digest_of(models.notes()), digest_of(models.melody()));
    return digest_of(description.text);
}

std::string digest_of(const Network& network) {
    try {
        return digest_of_file(network.file());
    } catch (const Error&) {
        return {};
    }
}

}  // namespace earscore
