#include <map>

#include "model/instruments.h"
#include "notation/staff.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr Seconds doubling = 0.03;  // two strikes of a key that are nearer than this are one note, doubled

class Gatherer {
public:
    Gatherer(const Transcription& transcription, const std::vector<BarSpan>& bars, int part)
        : transcription_(transcription),
          bars_(bars),
          pedal_(pedal_of(transcription.performance, part)),
          transposition_(style_of(transcription.performance.parts.at(part).program).transposition) {}

    /// The chords of the notes that share an onset, given in the order played.
    void add(const std::vector<int>& notes, std::vector<StaffChord>& chords) const {
        std::vector<int> graces;
        std::map<int, int> by_pitch;
        for (const int index : notes) {
            if (rhythm(index).role == Role::grace) {
                graces.push_back(index);
            } else if (const auto [earlier, is_new] = by_pitch.emplace(note(index).pitch, index); !is_new) {
                const bool repeated = note(index).onset - note(earlier->second).onset > doubling;
                if (repeated) graces.push_back(earlier->second);
                if (repeated || rhythm(index).value > rhythm(earlier->second).value) earlier->second = index;
            }
        }
        std::map<Fraction, std::vector<int>> by_value;
        for (const auto& [pitch, index] : by_pitch) by_value[rhythm(index).value].push_back(index);
        for (const auto& [value, members] : by_value) chords.push_back(chord_of(members));
        std::ranges::sort(graces);
        for (const int index : graces) chords[chords.size() - by_value.size()].graces.push_back(head_of(index));
    }

private:
    const Note& note(int index) const { return transcription_.performance.notes[index]; }
    const NoteRhythm& rhythm(int index) const { return transcription_.rhythms[index]; }

    NoteHead head_of(int index) const {
        const Transposition moved = transposition_in(key_at(transcription_.keys, note(index).onset), transposition_);
        NoteHead head{note(index).pitch - moved.semitones, transcription_.spellings[index] - moved.fifths, index};
        if (std::abs(alteration_of(head.spelling)) > 2) head.spelling = nearest_spelling(head.pitch, 2);
        // MusicXML knows the octaves 0 to 9.
        while (octave_of(head.pitch, head.spelling) < 0) head.pitch += 12;
        while (octave_of(head.pitch, head.spelling) > 9) head.pitch -= 12;
        return head;
    }

    StaffChord chord_of(const std::vector<int>& members) const {
        const NoteRhythm& written = rhythm(members.front());
        StaffChord chord{quarters_at(bars_, written.onset), quarters_at(bars_, written.onset + written.value)};
        for (const int index : members) {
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
                                      onset_of(members.back()) - onset_of(members.front()) > 0.08;
        return chord;
    }

    bool is_short(const Note& played, Seconds written) const {
        const auto span = std::ranges::upper_bound(pedal_, played.offset, {}, &Pedal::up);
        const bool pedalled = span != pedal_.end() && span->down < played.offset;
        return !pedalled && written > 0.22 && played.offset - played.onset < std::min(0.2, 0.4 * written);
    }

    const Transcription& transcription_;
    const std::vector<BarSpan>& bars_;
    std::vector<Pedal> pedal_;
    Transposition transposition_;
};

}  // namespace

Transposition transposition_in(Key key, Transposition transposition) {
    if (key.fifths - transposition.fifths > 7) transposition.fifths += 12;
    return transposition;
}

std::vector<StaffChord> gather_chords(const Transcription& transcription, const std::vector<BarSpan>& bars, int part,
                                      Hand hand) {
    std::map<Fraction, std::vector<int>> by_onset;
    for (int index = 0; index < count(transcription.rhythms); ++index) {
        const NoteRhythm& rhythm = transcription.rhythms[index];
        if (transcription.performance.notes[index].part == part && transcription.hands[index] == hand &&
            rhythm.role != Role::ornament) {
            by_onset[rhythm.onset].push_back(index);
        }
    }
    const Gatherer gatherer(transcription, bars, part);
    std::vector<StaffChord> chords;
    for (const auto& [onset, notes] : by_onset) gatherer.add(notes, chords);
    return chords;
}

}  // namespace earscore
