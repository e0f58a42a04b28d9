// Each movement's signatures are a Viterbi path (numeric/steady_path.h) with a step for each chord and a state for
// each number of fifths. A chord gains the log of the note network's belief in that key, times its length, and
// `home_bonus` in a key that the movement closes in and may have opened in. A change costs `key_change_cost`, or less
// to a distant key. The changes then move to bar lines, and each section's mode is judged from its notes.

#include "tonality/keys.h"

#include <cmath>

#include "model/movements.h"
#include "numeric/indices.h"
#include "numeric/steady_path.h"
#include "tonality/key_signatures.h"

namespace earscore {
namespace {

// Chosen on ASAP's train and validation splits. Music leaves its key far more often than it changes its signature.
constexpr double key_change_cost = 90;        // nats, where a second of music weighs 1
constexpr double distant_change_share = 0.5;  // a distant key cannot be written with a few accidentals
constexpr double least_key_probability = 0.01;
constexpr double frame_weight = 3;  // of the first and last seconds, which are seldom away from home

constexpr int middle_c = 60;
constexpr Seconds frame_length = 8;
constexpr double home_bonus = 1.4;          // a second
constexpr double least_home_belief = 0.05;  // the mean over the opening's notes
constexpr Seconds longest_weighed_harmony = 1;
constexpr double signature_size_cost = 40;  // nats for each sharp or flat, divided by the number of notes
/// Fifths from the major tonic to the mean note, in a piece that leans neither way.
constexpr double even_leaning = 1.95;

// A section is minor if the mean of its chords' evidence, with that of its last bass note, is above the threshold.
constexpr std::array<double, 12> minor_evidence{-0.5, 0, 0, 0, 0.5, 0, 0, -1, 2, 1, 0, 0};  // from the major tonic up
constexpr double final_tonic_evidence = 0.15;
constexpr double minor_threshold = 0.08;

/// The pitch class of the lowest of the last few notes before a time.
int closing_bass(const std::vector<Note>& notes, Seconds end, int few = 8) {
    const auto last =
        std::max(notes.begin() + 1, std::ranges::lower_bound(notes, end - key_change_slack, {}, &Note::onset));
    return std::ranges::min(std::span(last - std::min<std::ptrdiff_t>(last - notes.begin(), few), last), {},
                            &Note::pitch)
               .pitch %
           12;
}

/// The belief in a key by its sound: F-sharp major together with G-flat. Seven sharps or flats must earn their own.
double belief_in(std::span<const float> keys, int fifths) {
    const int enharmonic = fifths + (fifths > 0 ? -12 : 12) - flattest_key;
    return keys[fifths - flattest_key] + (std::abs(fifths) == 5 || std::abs(fifths) == 6 ? keys[enharmonic] : 0);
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
std::array<bool, note_heads::key.size> home_keys(const std::vector<Note>& notes, const NoteReading& reading, int first,
                                                 int last) {
    const int final_bass = closing_bass(notes, notes[last - 1].onset + 1);
    int opening = 0;
    while (first + opening < last && notes[first + opening].onset <= notes[first].onset + frame_length) ++opening;
    std::array<bool, note_heads::key.size> homes{};
    for (int key = 0; key < count(homes); ++key) {
        double belief = 0;
        for (int note = first; note < first + opening; ++note)
            belief += belief_in(reading.of(note, note_heads::key), key + flattest_key);
        const int fifths = key + flattest_key;
        homes.at(key) = belief > least_home_belief * opening &&
                        (pitch_class_of(fifths) == final_bass || pitch_class_of(fifths + 3) == final_bass);
    }
    return homes;
}

/// Weighs the two tonics' triads and the minor key's leading note; bass notes and the ends count most.
bool sounds_minor(const Performance& performance, const std::vector<Chord>& chords, int fifths, Seconds from,
                  Seconds to) {
    const auto first = std::ranges::lower_bound(chords, from, {}, &Chord::time);
    const auto last = std::ranges::lower_bound(chords, to, {}, &Chord::time);
    const auto degree = [&](int note) { return modulo(performance.notes[note].pitch - pitch_class_of(fifths), 12); };
    double evidence = 0;
    for (const Chord& chord : std::span(first, last)) {
        for (const int note : chord.notes) evidence += minor_evidence.at(degree(note)) / count(chord.notes);
    }
    if (first == last) return false;
    const int final_bass = modulo(closing_bass(performance.notes, to) - pitch_class_of(fifths), 12);
    const double ending = final_bass == 9 ? final_tonic_evidence : final_bass == 0 ? -final_tonic_evidence : 0;
    return evidence / static_cast<double>(last - first) + ending > minor_threshold;
}

/// A blues or a tune in the Mixolydian mode has the notes of the key a fifth below, but its bass opens and closes on
/// its own tonic, and keeps coming back to it.
bool rests_on_the_dominant(const std::vector<Note>& notes, const std::vector<Chord>& chords, Key key) {
    const int dominant = pitch_class_of(key.fifths + 1);
    std::array<int, 12> basses{};
    for (const Chord& chord : chords) {
        if (const int pitch = notes[chord.notes.front()].pitch; pitch < middle_c) ++basses.at(pitch % 12);
    }
    const auto first = notes.begin() + chords.front().notes.front();
    const Note& opening = *std::ranges::min_element(first, first + std::min(4, count(chords)), {}, &Note::pitch);
    return !key.minor && opening.pitch % 12 == dominant && closing_bass(notes, chords.back().time + 1, 4) == dominant &&
           basses.at(dominant) > basses.at(pitch_class_of(key.fifths));
}

/// The key of a blues, whose chords on the tonic and on the fourth both have a minor seventh. Its notes alone suggest
/// two flats more.
std::optional<Key> blues_key(const std::vector<Note>& notes, const std::vector<Chord>& chords) {
    constexpr int fewest_sevenths = 3;
    std::array<int, 12> basses{};
    std::array<int, 12> sevenths{};  // the chords on each bass that are dominant sevenths
    for (const Chord& chord : chords) {
        const int bass = notes[chord.notes.front()].pitch;
        if (bass >= middle_c || count(chord.notes) < 3) continue;
        const auto has = [&](int semitones) {
            return std::ranges::any_of(chord.notes,
                                       [&](int note) { return (notes[note].pitch - bass) % 12 == semitones; });
        };
        ++basses.at(bass % 12);
        sevenths.at(bass % 12) += has(4) && has(10) ? 1 : 0;
    }
    const auto tonic = static_cast<int>(std::ranges::max_element(basses) - basses.begin());
    const auto is_a_seventh = [&](int root) {
        return sevenths.at(root) >= std::max(fewest_sevenths, (basses.at(root) + 1) / 2);
    };
    if (!is_a_seventh(tonic) || !is_a_seventh((tonic + 5) % 12)) return std::nullopt;
    return Key{nearest_spelling(tonic, 0)};
}

/// Of the movement that has the notes from `first` up to `last`.
std::vector<KeyChange> keys_of_movement(const Performance& performance, const BeatGrid& grid,
                                        const NoteReading& reading, int first, int last) {
    const std::vector<Note>& notes = performance.notes;
    const auto chord_of = [&](int note) {
        return note == count(notes)
                   ? reading.chords.end()
                   : std::ranges::lower_bound(reading.chords, notes[note].onset - key_change_slack, {}, &Chord::time);
    };
    const std::vector<Chord> chords(chord_of(first), chord_of(last));
    const auto homes = home_keys(notes, reading, first, last);
    Table scores(count(chords), note_heads::key.size);
    for (int i = 0; i < count(chords); ++i) {
        const Seconds time = chords[i].time;
        const Seconds length = i + 1 < count(chords) ? std::min(longest_weighed_harmony, chords[i + 1].time - time)
                                                     : longest_weighed_harmony;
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
        scores[0][key] -= static_cast<float>(signature_size_cost * std::abs(key + flattest_key) / (last - first));
    std::vector<KeyChange> changes;
    const std::vector<int> path = steady_path(scores, [](int from, int to) {
        return key_change_cost * (std::abs(std::remainder(from - to, 12)) <= 2 ? 1 : distant_change_share);
    });
    for (int i = 0; i < count(path); ++i) {
        if (i == 0 || path[i] != path[i - 1]) changes.push_back({chords[i].time, {path[i] + flattest_key}});
    }
    // Now, since a section's signature and mode are judged from the notes between its bar lines.
    changes = at_bar_lines(changes, grid, notes);
    for (int i = 0; i < count(changes); ++i) {
        const Seconds end = i + 1 < count(changes) ? changes[i + 1].time : chords.back().time + 1;
        Key& key = changes[i].key;
        key.fifths = fifths_that_fit(notes, changes[i].time - key_change_slack, end - key_change_slack, key.fifths);
        key.minor = sounds_minor(performance, chords, key.fifths, changes[i].time, end);
        if (std::abs(key.fifths) != 6) continue;
        const Seconds start = changes[i].time;
        const bool opens_minor = sounds_minor(performance, chords, 6, start, std::min(end, start + frame_length));
        key.fifths = six_sharps_or_flats(performance, i == 0 ? 0 : changes.front().key.fifths, key.minor || opens_minor,
                                         start, end);
    }
    if (Key& key = changes.front().key;
        changes.size() == 1 && key.fifths < 6 && rests_on_the_dominant(notes, chords, key))
        ++key.fifths;
    if (const std::optional<Key> blues = blues_key(notes, chords); blues && changes.size() == 1)
        changes.front().key = *blues;
    // An opening section may close anywhere; the end of the piece says more.
    if (changes.front().key.fifths == changes.back().key.fifths) changes.front().key = changes.back().key;
    return changes;
}

}  // namespace

std::vector<KeyChange> decide_keys(const Performance& performance, const BeatGrid& grid, const NoteReading& reading) {
    const std::vector<int> bounds = movement_bounds(performance.notes);
    std::vector<KeyChange> changes;
    for (int i = 1; i < count(bounds); ++i)
        std::ranges::copy(keys_of_movement(performance, grid, reading, bounds[i - 1], bounds[i]),
                          std::back_inserter(changes));
    changes.front().time = 0;
    // Once more, for the movements' openings and for the signatures that were refitted, which may now equal the one
    // before.
    return at_bar_lines(changes, grid, performance.notes);
}

}  // namespace earscore
