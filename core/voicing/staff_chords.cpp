#include "voicing/staff_chords.h"

#include <map>
#include <span>

#include "model/chords.h"
#include "model/instruments.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr Seconds least_roll = 0.08;  // from the first note of a chord to its last, for an arpeggio sign

// A staccato is played for less than both of these, where the value would last a while.
constexpr Seconds longest_staccato = 0.2;
constexpr double staccato_share = 0.33;
constexpr Seconds shortest_staccato_value = 0.22;

StaffChord::Claim claim_of(const WrittenNote& note) {
    using enum StaffChord::Claim;
    return note.locked.has(NoteField::voice) ? locked : note.undecided.has(NoteField::voice) ? proposed : decided;
}

class Gatherer {
public:
    Gatherer(const Transcription& transcription, const std::vector<BarSpan>& bars, int part, Voices voices)
        : transcription_(transcription),
          bars_(bars),
          pedal_(pedal_of(transcription.performance, part)),
          transposition_(style_of(transcription.performance.parts.at(part).program).transposition),
          voices_(voices) {}

    /// The chords of the notes that share an onset, given in the order played.
    void add(std::span<const int> notes, std::vector<StaffChord>& chords) const {
        if (notes.size() == 1 && rhythm(notes.front()).role == Role::principal)
            return chords.push_back(chord_of(notes));
        std::vector<int> graces;
        std::map<int, int> by_pitch;
        for (const int index : notes) {
            if (rhythm(index).role == Role::grace) {
                graces.push_back(index);
            } else if (const auto [earlier, is_new] = by_pitch.emplace(note(index).pitch, index); !is_new) {
                const bool repeated = note(index).onset - note(earlier->second).onset > unison_gap;
                if (repeated) graces.push_back(earlier->second);
                if (repeated || rhythm(index).value > rhythm(earlier->second).value) earlier->second = index;
            }
        }
        std::map<std::pair<Fraction, int>, std::vector<int>> by_value;  // and voice
        for (const auto& [pitch, index] : by_pitch)
            by_value[{rhythm(index).value, voices_ == Voices::apart ? transcription_.notes[index].voice : 0}].push_back(
                index);
        for (const auto& [value, members] : by_value) chords.push_back(chord_of(members));
        std::ranges::sort(graces);
        for (const int index : graces) chords[chords.size() - by_value.size()].graces.push_back(head_of(index));
    }

private:
    const Note& note(int index) const { return transcription_.performance.notes[index]; }
    const NoteRhythm& rhythm(int index) const { return transcription_.notes[index].rhythm; }

    NoteHead head_of(int index) const {
        const Transposition moved = transposition_in(key_at(transcription_.keys, note(index).onset), transposition_);
        NoteHead head{note(index).pitch - moved.semitones, transcription_.notes[index].spelling - moved.fifths, index};
        if (std::abs(alteration_of(head.spelling)) > 2) head.spelling = nearest_spelling(head.pitch, 2);
        // MusicXML knows the octaves 0 to 9.
        while (octave_of(head.pitch, head.spelling) < 0) head.pitch += 12;
        while (octave_of(head.pitch, head.spelling) > 9) head.pitch -= 12;
        return head;
    }

    StaffChord chord_of(std::span<const int> members) const {
        const NoteRhythm& written = rhythm(members.front());
        StaffChord chord{quarters_at(bars_, written.onset), quarters_at(bars_, written.onset + written.value)};
        chord.voice = transcription_.notes[members.front()].voice;
        chord.claim = StaffChord::Claim::proposed;
        chord.heads.reserve(members.size());
        for (const int index : members) {
            chord.claim = std::min(chord.claim, claim_of(transcription_.notes[index]));
            chord.articulation.fermata |= transcription_.notes[index].fermata;
            chord.heads.push_back(head_of(index));
            if (rhythm(index).ornament != Ornament::none) chord.articulation.ornament = rhythm(index).ornament;
        }
        const BeatGrid& grid = transcription_.grid;
        const double position = written.onset.to_double();
        const Seconds lasts = grid.time_at(position + written.value.to_double()) - grid.time_at(position);
        chord.articulation.staccato =
            chord.end - chord.onset <= 1 && chord.articulation.ornament == Ornament::none &&
            std::ranges::all_of(members, [&](int index) { return is_short(note(index), lasts); });
        const auto onset_of = [&](int index) { return note(index).onset; };
        chord.articulation.arpeggio = count(members) >= 3 && std::ranges::is_sorted(members, {}, onset_of) &&
                                      onset_of(members.back()) - onset_of(members.front()) > least_roll;
        return chord;
    }

    bool is_short(const Note& played, Seconds written) const {
        const auto span = std::ranges::upper_bound(pedal_, played.offset, {}, &Pedal::up);
        const bool pedalled = span != pedal_.end() && span->down < played.offset;
        return !pedalled && written > shortest_staccato_value &&
               played.offset - played.onset < std::min(longest_staccato, staccato_share * written);
    }

    const Transcription& transcription_;
    const std::vector<BarSpan>& bars_;
    std::vector<Pedal> pedal_;
    Transposition transposition_;
    Voices voices_;
};

}  // namespace

Transposition transposition_in(Key key, Transposition transposition) {
    if (key.fifths - transposition.fifths > 7) transposition.fifths += 12;
    return transposition;
}

std::vector<StaffChord> gather_chords(const Transcription& transcription, const std::vector<BarSpan>& bars, Staff staff,
                                      Voices voices) {
    std::vector<int> notes;
    for (int index = 0; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        if (note.staff == staff && note.rhythm.role != Role::ornament) notes.push_back(index);
    }
    const auto onset_of = [&](int index) { return transcription.notes[index].rhythm.onset; };
    std::ranges::stable_sort(notes, {}, onset_of);
    const Gatherer gatherer(transcription, bars, staff.part, voices);
    std::vector<StaffChord> chords;
    chords.reserve(notes.size());
    for (auto first = notes.begin(), last = first; first != notes.end(); first = last) {
        while (last != notes.end() && onset_of(*last) == onset_of(*first)) ++last;
        gatherer.add({first, last}, chords);
    }
    return chords;
}

std::vector<std::vector<const StaffChord*>> chords_by_bar(const std::vector<StaffChord>& chords,
                                                          const std::vector<BarSpan>& bars) {
    std::vector<std::vector<const StaffChord*>> by_bar(bars.size());
    for (const StaffChord& chord : chords) {
        auto bar = std::ranges::upper_bound(bars, chord.onset, {}, &BarSpan::start) - bars.begin() - 1;
        for (; bar < count(bars) && bars[bar].start < chord.end; ++bar) by_bar[bar].push_back(&chord);
    }
    return by_bar;
}

std::vector<Staff> staves_of(const Performance& performance) {
    std::vector<Staff> staves;
    for (int part = 0; part < count(performance.parts); ++part) {
        staves.push_back({part, Hand::right});
        if (has_two_staves(performance, part)) staves.push_back({part, Hand::left});
    }
    return staves;
}

}  // namespace earscore
