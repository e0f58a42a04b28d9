#include "voicing/voices.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr double widest_say = 5;  // semitones: a wider gap between two voices says no more about which is the upper
constexpr int extra_voice = 2;

/// For each voice, those to try in turn.
constexpr std::array<std::array<int, 4>, voices_a_staff> fall_backs{
    {{0, 1, 2, 3}, {1, 0, 3, 2}, {2, 3, 0, 1}, {3, 2, 1, 0}}};

double height(const StaffChord& chord) { return (chord.heads.front().pitch + chord.heads.back().pitch) / 2.0; }

bool is_on_a_beat(Fraction onset, const std::vector<BarSpan>& bars) {
    const BarSpan& bar = *std::prev(std::ranges::upper_bound(bars, onset, {}, &BarSpan::start));
    return ((onset - bar.start) / bar.beat_length).is_whole();
}

/// Gives each chord one of the two main voices if that is free, without regard to which is the upper.
void deal_out(std::vector<StaffChord>& chords) {
    std::array<Fraction, 2> ends{-1, -1};
    for (StaffChord& chord : chords) {
        chord.voice = ends[1] < ends[0] ? 1 : 0;
        if (ends.at(chord.voice) > chord.onset) {
            chord.voice = extra_voice;
        } else {
            ends.at(chord.voice) = chord.end;
        }
    }
}

/// In a passage of overlapping chords, the main voice that is mostly the higher becomes the first. An extra voice has
/// its stems up if it lies above their middle.
void orient(std::span<StaffChord> passage) {
    double first_above = 0;
    std::array<const StaffChord*, 2> latest{};
    for (StaffChord& chord : passage) {
        if (chord.voice == extra_voice) {
            if (2 * height(chord) < height(*latest[0]) + height(*latest[1])) ++chord.voice;
            continue;
        }
        latest.at(chord.voice) = &chord;
        if (latest[0] && latest[1])
            first_above += std::clamp(height(*latest[0]) - height(*latest[1]), -widest_say, widest_say);
    }
    for (StaffChord& chord : passage) {
        if (first_above < 0 && chord.voice < extra_voice) chord.voice = 1 - chord.voice;
    }
}

/// The top note of each chord apart from the rest.
std::vector<StaffChord> split_in_two(const std::vector<StaffChord>& chords) {
    std::vector<StaffChord> split;
    for (const StaffChord& chord : chords) {
        split.push_back(chord);
        if (chord.heads.size() < 2) continue;
        split.back().heads = {chord.heads.back()};
        split.push_back(chord);
        split.back().heads.pop_back();
    }
    return split;
}

/// Each chord is the first voice's if it is the higher of those that sound when it is struck.
void follow_two_lines(std::vector<StaffChord>& chords) {
    constexpr int lookout = 8;  // chords
    for (int index = 0; index < count(chords); ++index) {
        StaffChord& chord = chords[index];
        chord.voice = 0;
        for (int other = std::max(0, index - lookout); other < std::min(count(chords), index + lookout); ++other) {
            if (other == index || chords[other].onset > chord.onset || chords[other].end <= chord.onset) continue;
            const bool is_held = chords[other].onset < chord.onset;
            if (is_held ? chords[other].voice == 0 : height(chords[other]) > height(chord)) chord.voice = 1;
        }
    }
}

/// The voices that the chords would have if none were decided.
void propose_voices(std::vector<StaffChord>& chords, const std::vector<BarSpan>& bars, bool two_lines) {
    deal_out(chords);
    if (two_lines) return follow_two_lines(chords);
    std::array<const StaffChord*, voices_a_staff> latest{};
    for (auto first = chords.begin(); first != chords.end();) {
        auto last = first + 1;
        for (Fraction end = first->end; last != chords.end() && last->onset < end; ++last)
            end = std::max(end, last->end);
        if (last - first > 1) {
            orient({first, last});
        } else {
            // A note on its own is in the first voice, unless it finishes a beat of the second.
            const auto distance = [&](int voice) {
                return latest.at(voice) && latest.at(voice)->end == first->onset
                           ? std::abs(height(*latest.at(voice)) - height(*first))
                           : 1000;
            };
            first->voice =
                !is_on_a_beat(first->onset, bars) && distance(1) < distance(0) && latest[1]->end - latest[1]->onset < 1
                    ? 1
                    : 0;
        }
        for (; first != last; ++first) latest.at(first->voice) = &*first;
    }
}

/// `other`'s notes join `chord`, and take its value.
void absorb(StaffChord& chord, const StaffChord& other) {
    chord.heads.insert(chord.heads.end(), other.heads.begin(), other.heads.end());
    std::ranges::sort(chord.heads, {}, &NoteHead::pitch);
    chord.graces.insert(chord.graces.end(), other.graces.begin(), other.graces.end());
    if (other.articulation.ornament != Ornament::none) chord.articulation.ornament = other.articulation.ornament;
}

/// The chords that one voice has taken.
class VoiceLine {
public:
    bool has_room_for(const StaffChord& chord) const {
        const auto next = chords_.lower_bound(chord.onset);
        return (next == chords_.end() || next->first >= chord.end) &&
               (next == chords_.begin() || std::prev(next)->second->end <= chord.onset);
    }

    /// Makes room if it must. A chord that joins another is left without heads.
    void take(StaffChord& chord) {
        const auto [place, is_new] = chords_.emplace(chord.onset, &chord);
        if (!is_new) {
            absorb(*place->second, chord);
            chord.heads.clear();
            return;
        }
        if (place != chords_.begin())
            std::prev(place)->second->end = std::min(std::prev(place)->second->end, chord.onset);
        if (std::next(place) != chords_.end()) chord.end = std::min(chord.end, std::next(place)->first);
    }

private:
    std::map<Fraction, StaffChord*> chords_;  // by onset
};

}  // namespace

void decide_voices(Transcription& transcription, const std::vector<BarSpan>& bars, Staff staff, bool two_lines) {
    std::vector<WrittenNote>& notes = transcription.notes;
    const auto is_open = [&](const NoteHead& head) { return notes[head.note].undecided.has(NoteField::voice); };
    const auto give = [&](const StaffChord& chord, int voice) {
        for (const NoteHead& head : chord.heads) {
            if (is_open(head)) notes[head.note].voice = voice;
        }
    };
    std::vector<StaffChord> chords = gather_chords(transcription, bars, staff, Voices::together);
    if (two_lines) chords = split_in_two(chords);
    propose_voices(chords, bars, two_lines);
    for (const StaffChord& chord : chords) {
        const auto decided = std::ranges::find_if(chord.heads, [&](const NoteHead& head) {
            return !is_open(head) && !notes[head.note].locked.has(NoteField::voice);
        });
        give(chord, decided == chord.heads.end() ? chord.voice : notes[decided->note].voice);
    }
    chords = gather_chords(transcription, bars, staff);
    clear_overlaps(chords);
    for (const StaffChord& chord : chords) give(chord, chord.voice);
}

void clear_overlaps(std::vector<StaffChord>& chords) {
    std::array<VoiceLine, voices_a_staff> voices;
    using enum StaffChord::Claim;
    for (const StaffChord::Claim claim : {locked, decided, proposed}) {
        for (StaffChord& chord : chords) {
            if (chord.claim != claim) continue;
            const auto& order = fall_backs.at(chord.voice);
            const auto free =
                std::ranges::find_if(order, [&](int voice) { return voices.at(voice).has_room_for(chord); });
            chord.voice = free == order.end() ? chord.voice | 2 : *free;
            voices.at(chord.voice).take(chord);
        }
    }
    std::erase_if(chords, [](const StaffChord& chord) { return chord.heads.empty(); });
}

}  // namespace earscore
