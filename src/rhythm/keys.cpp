#include "music/statistics.h"
#include "music/steady_path.h"
#include "rhythm/note_reading.h"

namespace earscore {
namespace {

// Chosen on ASAP's train and validation splits. Music leaves its key far more often than it changes its signature.
constexpr double key_change_cost = 90;        // nats, where a second of music weighs 1
constexpr double distant_change_share = 0.5;  // a distant key cannot be written with a few accidentals
constexpr double least_key_probability = 0.01;
constexpr double frame_weight = 3;  // of the first and last seconds, which are seldom away from home

constexpr Seconds frame_length = 8;
constexpr double home_bonus = 1.4;  // a second
constexpr double even_leaning =
    1.95;  // fifths from the major tonic to the mean note, in a piece that leans neither way
constexpr double spelling_spread = 9;  // fifths from the middle of the key

/// Moves each change to the nearest bar line. Of two that meet there, the later one stands.
std::vector<KeyChange> at_bar_lines(const std::vector<KeyChange>& changes, const BeatGrid& grid, Seconds first_note) {
    std::vector<Seconds> lines;
    for (const Beat& beat : grid.beats) {
        if (beat.downbeat && beat.time > first_note) lines.push_back(beat.time);
    }
    if (lines.empty()) return grid.beats.empty() ? changes : std::vector{changes.front()};
    std::vector moved{changes.front()};
    for (const auto& [time, key] : std::span(changes).subspan(1)) {
        const auto after = std::lower_bound(lines.begin(), lines.end() - 1, time);
        const Seconds line = after != lines.begin() && time - after[-1] < *after - time ? after[-1] : *after;
        if (moved.back().time == line) moved.pop_back();
        if (moved.back().key.fifths != key.fifths) moved.push_back({line, key});
    }
    return moved;
}

/// The pitch class of the lowest of the last few notes before a time.
int closing_bass(const std::vector<Note>& notes, Seconds end) {
    const auto last =
        std::max(notes.begin() + 1, std::ranges::lower_bound(notes, end - key_change_slack, {}, &Note::onset));
    return std::ranges::min(std::span(last - std::min<std::ptrdiff_t>(last - notes.begin(), 8), last), {}, &Note::pitch)
               .pitch %
           12;
}

/// The belief in a key by its sound: F-sharp major together with G-flat. Seven sharps or flats must earn their own.
double belief_in(std::span<const float> keys, int fifths) {
    const int twin = fifths + (fifths > 0 ? -12 : 12) - flattest_key;
    return keys[fifths - flattest_key] + (std::abs(fifths) == 5 || std::abs(fifths) == 6 ? keys[twin] : 0);
}

/// Six sharps or six flats, for the notes from one time to another. A later section follows the side of the opening
/// key. Otherwise composers mostly choose flats for music that leans sharpwards and sharps for music that leans
/// flatwards, which keeps double accidentals away.
int six_sharps_or_flats(const Performance& performance, int opening, bool minor, Seconds from, Seconds to) {
    if (std::abs(opening) >= 2) return opening > 0 ? 6 : -6;
    if (minor) return -6;  // E-flat minor is far commoner than D-sharp minor
    double leaning = 0;
    for (const Note& note : performance.notes) {
        const int fifths = nearest_spelling(note.pitch, 8) - 6;
        // The note opposite the middle of the key may be a raised fifth or a lowered sixth.
        if (note.onset >= from && note.onset < to && std::abs(fifths - 2) < 6) leaning += fifths - even_leaning;
    }
    return leaning > 0 ? -6 : 6;
}

/// The network hears only a stretch at a time, and so follows a piece into its dominant. But a piece that ends on
/// the tonic of a key that it may have begun in is, as a rule, written in that key throughout.
std::array<bool, note_heads::key.size> home_keys(const Performance& performance, const NoteReading& reading) {
    const std::vector<Note>& notes = performance.notes;
    const int final_bass = closing_bass(notes, notes.back().onset + 1);
    const auto opening =
        std::ranges::upper_bound(notes, notes.front().onset + frame_length, {}, &Note::onset) - notes.begin();
    std::array<bool, note_heads::key.size> homes{};
    for (int key = 0; key < count(homes); ++key) {
        double belief = 0;
        for (int note = 0; note < opening; ++note)
            belief += belief_in(reading.of(note, note_heads::key), key + flattest_key);
        const int fifths = key + flattest_key;
        homes.at(key) = belief > 0.05 * static_cast<double>(opening) &&
                        (pitch_class_of(fifths) == final_bass || pitch_class_of(fifths + 3) == final_bass);
    }
    return homes;
}

/// Weighs the two tonics' triads and the minor key's leading note; bass notes and the ends count most.
bool sounds_minor(const Performance& performance, const std::vector<Chord>& chords, int fifths, Seconds from,
                  Seconds to) {
    constexpr std::array<double, 12> for_minor{-0.5, 0,  0, 0, 0.5, 0,
                                               0,    -1, 2, 1, 0,   0};  // by semitones above the major tonic
    const auto first = std::ranges::lower_bound(chords, from, {}, &Chord::time);
    const auto last = std::ranges::lower_bound(chords, to, {}, &Chord::time);
    const auto degree = [&](int note) { return modulo(performance.notes[note].pitch - pitch_class_of(fifths), 12); };
    double evidence = 0;
    for (const Chord& chord : std::span(first, last)) {
        for (const int note : chord.notes) evidence += for_minor.at(degree(note)) / count(chord.notes);
    }
    if (first == last) return false;
    const int final_bass = modulo(closing_bass(performance.notes, to) - pitch_class_of(fifths), 12);
    return evidence / static_cast<double>(last - first) + (final_bass == 9 ? 0.15 : final_bass == 0 ? -0.15 : 0) > 0.08;
}

}  // namespace

std::vector<KeyChange> decide_keys(const Performance& performance, const BeatGrid& grid, const NoteReading& reading) {
    const auto& chords = reading.chords;
    const auto homes = home_keys(performance, reading);
    Table scores(count(chords), note_heads::key.size);
    for (int i = 0; i < count(chords); ++i) {
        const Seconds time = chords[i].time;

        const Seconds length = std::min(1.0, i + 1 < count(chords) ? chords[i + 1].time - time : 1);
        const double weight =
            length *
            (std::min(time - chords.front().time, chords.back().time - time) < frame_length ? frame_weight : 1);
        const auto keys = reading.of(chords[i].notes.front(), note_heads::key);
        for (int key = 0; key < count(keys); ++key) {
            const double belief = belief_in(keys, key + flattest_key);
            scores[i][key] = static_cast<float>(weight * std::log(belief + least_key_probability) +
                                                (homes.at(key) ? length * home_bonus : 0));
        }
    }
    // Where a few notes leave the key open, the plainest signature wins.
    for (int key = 0; key < scores.width(); ++key)
        scores[0][key] -= static_cast<float>(40.0 * std::abs(key + flattest_key) / count(performance.notes));
    std::vector<KeyChange> changes;
    const std::vector<int> path = steady_path(scores, [](int from, int to) {
        return key_change_cost * (std::abs(std::remainder(from - to, 12)) <= 2 ? 1 : distant_change_share);
    });
    for (int i = 0; i < count(path); ++i) {
        if (i == 0 || path[i] != path[i - 1])
            changes.push_back({i == 0 ? 0 : chords[i].time, {path[i] + flattest_key}});
    }
    for (int i = 0; i < count(changes); ++i) {
        const Seconds end = i + 1 < count(changes) ? changes[i + 1].time : chords.back().time + 1;
        Key& key = changes[i].key;
        key.minor = sounds_minor(performance, chords, key.fifths, changes[i].time, end);
        if (std::abs(key.fifths) != 6) continue;
        const Seconds start = changes[i].time;
        const bool opens_minor = sounds_minor(performance, chords, 6, start, std::min(end, start + frame_length));
        key.fifths = six_sharps_or_flats(performance, i == 0 ? 0 : changes.front().key.fifths, key.minor || opens_minor,
                                         start, end);
    }
    // An opening section may close anywhere; the end of the piece is the better witness.
    if (changes.front().key.fifths == changes.back().key.fifths) changes.front().key = changes.back().key;
    return at_bar_lines(changes, grid, performance.notes.front().onset);
}

std::vector<int> decide_spellings(const Performance& performance, const std::vector<KeyChange>& keys,
                                  const NoteReading& reading) {
    std::vector<int> spellings;
    for (int note = 0; note < count(performance.notes); ++note) {
        const int fifths = key_at(keys, performance.notes[note].onset).fifths;
        const auto believed_keys = reading.of(note, note_heads::spelling_key);
        const auto believed = reading.of(note, note_heads::spelling);
        // The network may be spelling in G-flat where the signature is F-sharp's.
        double enharmonic = 0;
        for (int key = 0; key < count(believed_keys); ++key) {
            if (std::abs(key + flattest_key - fifths) > 8) enharmonic += believed_keys[key];
        }
        const auto probability = [&](int spelling) {
            const int index = spelling - flattest_spelling;
            return index >= 0 && index < count(believed) ? believed[index] : 0.0;
        };
        const auto score = [&](int spelling) {
            if (std::abs(alteration_of(spelling)) > 2) return -1.0;
            const double belief =
                (1 - enharmonic) * probability(spelling) + enharmonic * probability(spelling + (fifths > 0 ? -12 : 12));
            return (belief + 1e-3) * std::exp(-std::pow((spelling - fifths - 2.5) / spelling_spread, 2) / 2);
        };
        const int plain = nearest_spelling(performance.notes[note].pitch, fifths + 2);
        spellings.push_back(std::ranges::max({plain, plain - 12, plain + 12}, {}, score));
    }
    return spellings;
}

}  // namespace earscore
