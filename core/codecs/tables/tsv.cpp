#include <fmt/format.h>

#include "earscore/formats.h"
#include "model/names.h"
#include "numeric/indices.h"

namespace earscore {

std::string to_tsv(const Transcription& transcription) {
    check_complete(transcription);
    const std::vector<BarSpan> bars = bars_of(transcription);
    const int first_number = first_bar_number(transcription, bars);
    std::string table =
        "onset\toffset\tpitch\tvelocity\tconfidence\tpart\thand\tname\trole\tbar\tbar_position\tscore_onset\tscore_"
        "duration\tkey_fifths\ttime_signature\n";
    for (int index = 0; index < count(transcription.notes); ++index) {
        const Note& note = transcription.performance.notes[index];
        const NoteRhythm& rhythm = transcription.notes[index].rhythm;
        const int bar = bar_at(bars, rhythm.onset);
        const Fraction onset = quarters_at(bars, rhythm.onset);
        table += fmt::format("{:.4f}\t{:.4f}\t{}\t{}\t{:.3f}\t{}\t{}\t{}\t{}\t{}\t{:.5g}\t{:.10g}\t{:.5g}\t{}\t{}\n",
                             note.onset, note.offset, note.pitch, note.velocity, note.confidence, note.part,
                             name_of(transcription.notes[index].staff.hand),
                             note_name(note.pitch, transcription.notes[index].spelling), name_of(rhythm.role),
                             first_number + bar, (onset - bars[bar].start).to_double(), onset.to_double(),
                             (quarters_at(bars, rhythm.onset + rhythm.value) - onset).to_double(),
                             key_at(transcription.keys, note.onset).fifths, to_string(bars[bar].signature));
    }
    return table;
}

}  // namespace earscore
