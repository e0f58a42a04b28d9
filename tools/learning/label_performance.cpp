#include <fmt/format.h>

#include <map>

#include "collection/digest.h"
#include "learning/labelling.h"
#include "learning/sure_cells.h"
#include "metre/true_grid.h"
#include "midi/midi_reader.h"
#include "numeric/indices.h"
#include "pipeline/input_kind.h"
#include "posix/read_file.h"
#include "tables/text_table.h"
#include "text/table_cell.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view notes_ending = ".notes.tsv";
constexpr Seconds shortest_stretch = 3;  // a shorter match, between passages that do not match, may be chance
constexpr Seconds chord_spread = 0.1;    // by which a beat may lie outside the notes of its stretch

std::vector<fs::path> performance_paths(const fs::path& set, const std::string& name) {
    return {set / "labels" / (name + std::string(notes_ending)), set / "labels" / (name + ".beats.tsv"),
            set / "data" / (name + ".mid")};
}

std::vector<std::string> names(const fs::path& set) {
    std::vector<std::string> found;
    if (!fs::is_directory(set / "labels")) return found;
    for (const fs::path& file : files_under(set / "labels")) {
        const std::string name = file.lexically_relative(set / "labels");
        if (name.ends_with(notes_ending)) found.push_back(name.substr(0, name.size() - notes_ending.size()));
    }
    return found;
}

/// The ticks of a free recording are only a clock, and would give beats that are none.
void check_has_bars(const fs::path& score) {
    if (kind_of(score) != InputKind::midi) return;
    const MidiContents midi = read_midi(read_file(score));
    if (!midi.grid || !notes_follow(*midi.grid, midi.performance))
        throw Error("its notes do not lie on its beats, so it is no score for a MIDI performance");
}

/// From its first note's onset to its last's. It is played straight through.
struct SureStretch {
    Seconds from = 0;
    Seconds to = 0;
};

std::vector<SureStretch> sure_stretches(const Alignment& alignment, const std::vector<Note>& notes,
                                        double least_confidence) {
    const std::vector<bool> sure = sure_cells(alignment, notes.back().onset, least_confidence);
    std::vector<SureStretch> stretches;
    for (const Passage& passage : alignment.passages) {
        const int earlier = count(stretches);
        for (auto note = std::ranges::lower_bound(notes, passage.from, {}, &Note::onset);
             note != notes.end() && note->onset <= passage.to; ++note) {
            const auto cell = sure.begin() + cell_at(note->onset, sure);
            if (!*cell || (!stretches.empty() && note->onset <= stretches.back().to)) continue;
            if (count(stretches) == earlier ||
                std::find(sure.begin() + cell_at(stretches.back().to, sure), cell, false) != cell)
                stretches.push_back({note->onset});
            stretches.back().to = note->onset;
        }
    }
    const Seconds shortest = std::min(shortest_stretch, (notes.back().onset - notes.front().onset) / 2);
    std::erase_if(stretches, [&](const SureStretch& stretch) { return stretch.to - stretch.from < shortest; });
    return stretches;
}

std::string notes_table(const Alignment& alignment, const std::vector<Note>& notes,
                        const std::vector<SureStretch>& stretches) {
    std::multimap<std::pair<Seconds, int>, const AlignedNote*> places;  // by the onset and pitch that were played
    for (const auto* aligned : {&alignment.notes, &alignment.repeated}) {
        for (const AlignedNote& note : *aligned) {
            if (note.played) places.emplace(std::pair(note.played->onset, note.played->pitch), &note);
        }
    }
    std::string table = "onset\toffset\tpitch\tvelocity\tstretch\tscore_onset\tscore_duration\tpart\tid\n";
    for (int stretch = 0; stretch < count(stretches); ++stretch) {
        for (auto note = std::ranges::lower_bound(notes, stretches[stretch].from, {}, &Note::onset);
             note != notes.end() && note->onset <= stretches[stretch].to; ++note) {
            table += fmt::format("{:.4f}\t{:.4f}\t{}\t{}\t{}\t", note->onset, note->offset, note->pitch, note->velocity,
                                 stretch + 1);
            const auto [first, last] = places.equal_range({note->onset, note->pitch});
            table += first == last ? "\t\t\t\n"
                                   : fmt::format("{:.10g}\t{:.6g}\t{}\t{}\n", first->second->score_onset,
                                                 first->second->score_duration, first->second->part,
                                                 table_cell(first->second->id));
            if (first != last && std::next(first) != last) places.erase(first);  // a unison of two players
        }
    }
    return table;
}

std::string beats_table(const Alignment& alignment, const std::vector<SureStretch>& stretches) {
    std::string table = "time\tdownbeat\tbar\tbeat\tscore_onset\tstretch\n";
    int stretch = 0;
    for (const AlignedBeat& beat : alignment.beats) {
        while (stretch < count(stretches) && beat.time > stretches[stretch].to + chord_spread) ++stretch;
        if (stretch == count(stretches) || beat.time < stretches[stretch].from - chord_spread) continue;
        table += fmt::format("{:.4f}\t{:d}\t{}\t{}\t{:.10g}\t{}\n", beat.time, beat.number == 1, table_cell(beat.bar),
                             beat.number, beat.score_onset, stretch + 1);
    }
    return table;
}

std::vector<OutputFile> label_performance(const Pair& pair, const fs::path& set, const Models& models,
                                          const DatasetOptions& options) {
    const Alignment alignment = align(pair, models, 1);
    naming(pair.score, [&] { check_has_bars(pair.score); });
    const std::vector<Note> notes = read_performance(pair.played).notes;
    const std::vector<SureStretch> stretches = sure_stretches(alignment, notes, options.least_confidence);
    if (stretches.empty()) throw nothing_is_sure(pair);
    const std::vector<fs::path> files = performance_paths(set, pair.name);
    return {{files[2], read_file(pair.played)},
            {files[1], beats_table(alignment, stretches)},
            {files[0], notes_table(alignment, notes, stretches)}};
}

DatasetEntry performance_entry(const fs::path& set, const std::string& name) {
    const std::vector<fs::path> files = performance_paths(set, name);
    DatasetEntry entry{name, "performance"};
    for (const Note& note : naming(files.back(), [&] { return read_performance(files.back()).notes; }))
        entry.length = std::max(entry.length, note.offset);
    naming(files.front(), [&] {
        double stretch = 0;
        Seconds counted = 0;
        for (const TextRow& row : read_text_table(read_file(files.front()))) {
            if (!row.is_number(0)) continue;
            if (std::exchange(stretch, row.number(4)) != row.number(4)) counted = std::max(counted, row.number(0));
            entry.kept += std::max(0.0, row.number(1) - counted);
            counted = std::max(counted, row.number(1));
            ++entry.notes;
        }
    });
    return entry;
}

bool performance_labels_fit(const Pair& pair, const fs::path& set, const Models& /*models*/, int /*threads*/) {
    return digest_of_file(performance_paths(set, pair.name).back()) == digest_of_file(pair.played);
}

}  // namespace

const Labelling of_performances{performance_paths, names, label_performance, performance_entry, performance_labels_fit};

}  // namespace earscore
