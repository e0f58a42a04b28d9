#include "tonality/chord_features.h"

#include <algorithm>
#include <cmath>

#include "numeric/indices.h"

namespace earscore {
namespace {

// In beats.
constexpr double beat_lead = 0.14;      // a note so far ahead of a beat, or less, is on it
constexpr double on_beat_span = 0.32;   // from there
constexpr double least_sound = 0.3;     // a staccato note counts as this long
constexpr double finger_overlap = 0.2;  // a note that reaches no further into a beat is not heard in it
constexpr int longest_ring = 8;

constexpr Seconds struck_together = 0.0505;  // not a whole millisecond: see find_chords
constexpr int cover_reach = 16;              // notes on either side, among which a higher one is looked for
constexpr int lowest_tune_pitch = 55;

/// 1 for a deep bass, and little for a note that is only the lowest of a high chord.
float depth_of(int pitch) { return std::clamp(static_cast<float>(68 - pitch) / 24, 0.15F, 1.0F); }

void raise_to(Profile& profile, int pitch, double amount) {
    profile.at(pitch % 12) = std::max(profile.at(pitch % 12), static_cast<float>(amount));
}

bool is_top_line(const std::vector<Note>& notes, int index) {
    const Note& note = notes[index];
    for (int at = std::max(0, index - cover_reach); at < std::min(count(notes), index + cover_reach); ++at) {
        const Note& other = notes[at];
        if (other.pitch > note.pitch && other.onset < note.onset + struck_together &&
            std::max(other.offset, other.onset + 2 * struck_together) > note.onset + struck_together)
            return false;
    }
    return note.pitch >= lowest_tune_pitch;
}

/// Where a note lies, in beats from the first that is listened to.
struct NoteSpan {
    double onset = 0;
    double release = 0;
    double end = 0;  // under the pedal
};

void hear_note(std::vector<BeatSound>& sounds, int pitch, NoteSpan span, bool is_top) {
    const int first = static_cast<int>(std::floor(span.onset + beat_lead));
    const bool is_on_beat = span.onset + beat_lead - first < on_beat_span;
    const double onset = is_on_beat ? first : span.onset;
    const double release = std::max(span.release, onset + least_sound);
    const double end = std::max(release, std::min(span.end, onset + longest_ring));
    for (int beat = std::max(0, first); beat < count(sounds) && (beat == first || beat + finger_overlap < end);
         ++beat) {
        BeatSound& sound = sounds[beat];
        const auto share_until = [&](double limit) {
            return std::min(limit, beat + 1.0) - std::max(onset, 1.0 * beat);
        };
        const double held = beat == first || beat + finger_overlap < release ? share_until(release) : 0;
        // A note that is struck again adds to itself; its octaves add no more than a whole beat.
        raise_to(sound.held, pitch, std::min(1.0, held + 0.5 * sound.held.at(pitch % 12)));
        if (!is_top) raise_to(sound.inner, pitch, std::min(1.0, held + 0.5 * sound.inner.at(pitch % 12)));
        raise_to(sound.ringing, pitch, share_until(end) - held);
        if (beat > first || is_on_beat) sound.lowest_sounding = std::min(sound.lowest_sounding, pitch);
        if (beat > first) continue;
        sound.lowest_struck = std::min(sound.lowest_struck, pitch);
        sound.notes_on_beat += is_on_beat ? 1 : 0;
        sound.notes_under_top += is_top ? 0 : 1;
        if (is_on_beat || onset - beat > 0.5 - beat_lead)
            raise_to(is_on_beat ? sound.struck : sound.late, pitch, is_top ? 0.5 : 1);
    }
}

/// Of the beats from `from` up to `to`, as far as there are any.
Profile greatest(const std::vector<BeatSound>& sounds, Profile BeatSound::* member, int from, int to) {
    Profile result{};
    for (int beat = std::max(0, from); beat < std::min(count(sounds), to); ++beat) {
        for (int tone = 0; tone < 12; ++tone) result[tone] = std::max(result[tone], (sounds[beat].*member)[tone]);
    }
    return result;
}

Profile deepest(const std::vector<BeatSound>& sounds, int from, int to) {
    int pitch = BeatSound::no_pitch;
    for (int beat = from; beat < to; ++beat) pitch = std::min(pitch, sounds[beat].lowest_struck);
    Profile result{};
    if (pitch != BeatSound::no_pitch) raise_to(result, pitch, depth_of(pitch));
    return result;
}

}  // namespace

std::vector<BeatSound> sounds_by_beat(const Performance& performance, const BeatGrid& grid,
                                      const std::vector<BarSpan>& bars) {
    const int origin = bars.front().first_beat;
    std::vector<BeatSound> sounds(bars.back().end_beat() - origin);
    const Seconds from = grid.time_at(origin);
    const Seconds to = grid.time_at(bars.back().end_beat());
    const auto place = [&](Seconds time) { return grid.position_at(time) - origin; };
    std::vector<std::vector<Pedal>> pedals;
    for (int part = 0; part < count(performance.parts); ++part) pedals.push_back(pedal_of(performance, part));
    const Seconds earliest = grid.time_at(origin - longest_ring);
    for (int index = 0; index < count(performance.notes) && performance.notes[index].onset < to; ++index) {
        const Note& note = performance.notes[index];
        if (note.onset < earliest && note.offset < from) continue;
        const std::vector<Pedal>& pedal = pedals.at(note.part);
        const auto after = std::ranges::upper_bound(pedal, note.offset, {}, &Pedal::down);
        const Seconds end = after == pedal.begin() ? note.offset : std::max(note.offset, after[-1].up);
        hear_note(sounds, note.pitch, {place(note.onset), place(note.offset), place(end)},
                  is_top_line(performance.notes, index));
    }
    for (const Pedal& span : performance.pedal) {
        if (span.down < from || span.down > to) continue;
        if (const int beat = static_cast<int>(place(span.down) + beat_lead); beat < count(sounds))
            sounds[beat].pedal_changes = true;
    }
    for (BeatSound& sound : sounds) {
        if (sound.lowest_sounding != BeatSound::no_pitch)
            raise_to(sound.bass, sound.lowest_sounding, depth_of(sound.lowest_sounding));
        if (sound.lowest_struck != BeatSound::no_pitch)
            raise_to(sound.new_bass, sound.lowest_struck, depth_of(sound.lowest_struck));
    }
    return sounds;
}

std::vector<ChordFeatures> chord_features(const std::vector<BeatSound>& sounds, const BeatGrid& grid,
                                          const std::vector<BarSpan>& bars, const std::vector<KeyChange>& keys) {
    const auto flag = [](bool value) { return value ? 1.0F : 0.0F; };
    const auto amount = [](int notes) { return std::sqrt(static_cast<float>(std::min(notes, 6))) / 2; };
    std::vector<ChordFeatures> rows;
    rows.reserve(sounds.size());
    for (const BarSpan& bar : bars) {
        const int start = count(rows);
        const int end = start + bar.beats;
        const int middle = bar.beats >= 4 ? start + (bar.beats + 1) / 2 : end;
        const Seconds period = (grid.time_at(bar.end_beat()) - grid.time_at(bar.first_beat)) / bar.beats;
        const Profile in_bar = greatest(sounds, &BeatSound::inner, start, end);
        Profile tonic{};  // of the major key with this signature
        if (!keys.empty()) raise_to(tonic, pitch_class_of(key_at(keys, grid.time_at(bar.first_beat + 0.5)).fifths), 1);
        for (int beat = start; beat < end; ++beat) {
            const BeatSound& sound = sounds[beat];
            const auto [from, to] = beat < middle ? std::pair(start, middle) : std::pair(middle, end);
            const auto around = [&](Profile BeatSound::* member, int first, int last) {
                return greatest(sounds, member, beat + first, beat + last + 1);
            };
            rows.push_back({{sound.held, sound.inner, sound.ringing, sound.struck, sound.late, sound.bass,
                             sound.new_bass, around(&BeatSound::inner, -1, -1), around(&BeatSound::bass, -1, -1),
                             around(&BeatSound::held, 1, 1), around(&BeatSound::bass, 1, 1),
                             around(&BeatSound::inner, 2, 3), greatest(sounds, &BeatSound::inner, from, to),
                             deepest(sounds, from, to), in_bar, sounds[start].bass, tonic},
                            {flag(beat == start), flag(beat == middle), flag(beat + 1 == end), flag(bar.beats == 2),
                             flag(bar.beats == 3), static_cast<float>(std::clamp(std::log2(period / 0.6), -1.5, 1.5)),
                             flag(sound.pedal_changes), amount(sound.notes_on_beat), amount(sound.notes_under_top),
                             amount(beat + 1 < count(sounds) ? sounds[beat + 1].notes_on_beat : 0),
                             amount(beat > 0 ? sounds[beat - 1].notes_on_beat : 0), flag(sound.is_silent())}});
        }
    }
    return rows;
}

}  // namespace earscore
