#include <algorithm>
#include <array>
#include <span>

#include "notation/staff.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

double height(const StaffChord& chord) { return (chord.heads.front().pitch + chord.heads.back().pitch) / 2.0; }

/// `other`'s notes join `chord`, and take its value.
void absorb(StaffChord& chord, const StaffChord& other) {
    chord.heads.insert(chord.heads.end(), other.heads.begin(), other.heads.end());
    std::ranges::sort(chord.heads, {}, &NoteHead::pitch);
    chord.graces.insert(chord.graces.end(), other.graces.begin(), other.graces.end());
    if (other.articulation.ornament != Ornament::none) chord.articulation.ornament = other.articulation.ornament;
}

/// Gives each chord a voice that is free, without regard to which is the upper.
std::vector<StaffChord> deal_out(const std::vector<StaffChord>& chords) {
    std::vector<StaffChord> dealt;
    std::array<int, 2> latest{-1, -1};
    const auto end_of = [&](int voice) { return latest.at(voice) < 0 ? Fraction(-1) : dealt[latest.at(voice)].end; };
    for (const StaffChord& chord : chords) {
        const int voice = end_of(1) < end_of(0) ? 1 : 0;
        if (end_of(voice) > chord.onset) {
            StaffChord& sooner = dealt[latest.at(voice)];
            if (sooner.onset == chord.onset) {
                absorb(sooner, chord);
                continue;
            }
            sooner.end = chord.onset;
        }
        latest.at(voice) = count(dealt);
        dealt.push_back(chord);
        dealt.back().voice = voice;
    }
    return dealt;
}

/// In a passage of overlapping chords, the voice that is mostly the higher becomes the first.
void orient(std::span<StaffChord> passage) {
    double first_above = 0;
    std::array<const StaffChord*, 2> latest{};
    for (const StaffChord& chord : passage) {
        latest.at(chord.voice) = &chord;
        if (latest[0] && latest[1]) first_above += std::clamp(height(*latest[0]) - height(*latest[1]), -5.0, 5.0);
    }
    for (StaffChord& chord : passage) {
        if (first_above < 0) chord.voice = 1 - chord.voice;
        chord.stem = chord.voice == 0 ? Stem::up : Stem::down;
    }
}

bool is_on_a_beat(Fraction onset, const std::vector<BarSpan>& bars) {
    const BarSpan& bar = *std::prev(std::ranges::upper_bound(bars, onset, {}, &BarSpan::start));
    return ((onset - bar.start) / bar.beat_length).is_whole();
}

}  // namespace

void separate_voices(std::vector<StaffChord>& chords, const std::vector<BarSpan>& bars) {
    chords = deal_out(chords);
    std::array<const StaffChord*, 2> latest{};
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
            if (first->voice == 1) first->stem = Stem::down;
        }
        for (; first != last; ++first) latest.at(first->voice) = &*first;
    }
}

std::vector<int> voices_of(const Transcription& transcription, const std::vector<BarSpan>& bars) {
    std::vector<int> voices(transcription.rhythms.size());
    for (int staff = 0; staff < 2 * count(transcription.performance.parts); ++staff) {
        std::vector<StaffChord> chords = gather_chords(transcription, bars, staff / 2, static_cast<Hand>(staff % 2));
        separate_voices(chords, bars);
        for (const StaffChord& chord : chords) {
            for (const NoteHead& head : chord.heads) voices[head.note] = 2 * staff + chord.voice + 1;
        }
    }
    return voices;
}

}  // namespace earscore
