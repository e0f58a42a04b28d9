#include "alignment/score_sound.h"

#include "earscore/hearing.h"
#include "synthesis/invented_instrument.h"

namespace earscore {
namespace {

constexpr int block_seconds = 30;

const Instrument& instrument_for(bool sustained) {
    if (sustained) {
        static const Instrument wind = invent_instrument(Instrument::Kind::sustained, 2);
        return wind;
    }
    static const Instrument piano = invent_instrument(Instrument::Kind::piano, 2);
    return piano;
}

/// Organs, and General MIDI's programs from the violin on, but for pizzicato, harp and timpani.
bool sustains(int program) {
    return (program >= 16 && program < 24) || (program >= 40 && (program < 45 || program > 47));
}

}  // namespace

void sound_score(const Performance& performance, Seconds length, double tuning,
                 const std::function<void(std::span<const float> samples)>& sink) {
    constexpr Seconds longest_note = 20;
    Random unused(0);  // the plain voicing draws nothing that is heard
    for (int start = 0; start < length; start += block_seconds) {
        std::vector<float> block(std::lround(std::min<Seconds>(block_seconds, length - start) * hearing_rate));
        std::array<std::vector<Note>, 2> notes;
        for (Note note : excerpt(performance, start - longest_note, start + block_seconds).notes) {
            note.offset = std::min(note.offset, note.onset + longest_note - 3) - start;
            note.onset -= start;
            if (note.offset > -3) notes.at(sustains(performance.parts[note.part].program) ? 1 : 0).push_back(note);
        }
        for (const int kind : {0, 1}) {
            if (!notes.at(kind).empty())
                play_notes(notes.at(kind), instrument_for(kind == 1), {.tuning = tuning / 100}, unused, block);
        }
        sink(block);
    }
}

}  // namespace earscore
