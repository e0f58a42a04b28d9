#include "fingering/grips.h"

#include <map>
#include <utility>

namespace earscore {

std::vector<StruckChord> struck_chords(ScorePart& part, int staff) {
    std::map<Fraction, StruckChord> by_onset;
    std::map<Fraction, Fraction> ends;  // by onset, of tied notes too
    Fraction start;
    for (Bar& bar : part.bars) {
        for (Voice& voice : bar.staves[staff].voices) {
            for (Event& event : voice) {
                for (NoteHead& head : event.heads) {
                    if (!head.tied_back) by_onset[start + event.onset].heads.push_back(&head);
                    ends[start + event.onset] =
                        std::max(ends[start + event.onset], start + event.onset + event.duration);
                }
            }
        }
        start = start + bar.signature.bar_length();
    }
    std::vector<StruckChord> chords;
    Fraction before;
    Fraction sounding = -1;
    for (const auto& [onset, end] : ends) {
        if (const auto found = by_onset.find(onset); found != by_onset.end()) {
            chords.push_back({found->second.heads, onset - std::exchange(before, onset), sounding < onset});
            std::ranges::sort(chords.back().heads, {}, &NoteHead::pitch);
        }
        sounding = std::max(sounding, end);
    }
    return chords;
}

}  // namespace earscore
