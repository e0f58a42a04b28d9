#include <fmt/format.h>

#include <map>
#include <set>

#include "earscore/alignment.h"
#include "earscore/learning.h"
#include "formats/audio_reader.h"
#include "formats/folders.h"
#include "formats/input_kind.h"
#include "formats/text.h"
#include "formats/wav.h"
#include "learning/musicnet.h"
#include "music/statistics.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

constexpr Seconds cell_length = 0.5;    // in which passages are kept or left out
constexpr int cell_reach = 2;           // cells on either side whose notes count too
constexpr double sure_extra = 0.85;     // a note that the score lacks is labelled if it is heard this surely
constexpr double least_exact_f1 = 0.4;  // unaligned MIDI agrees with the heard notes far less

struct Pair {
    std::string name;
    fs::path recording;
    fs::path score;  // empty if there is none
};

/// Of a score: its name without the extension, or ".score" before that. MusicXML is preferred to a MIDI score.
std::map<std::string, fs::path> scores_under(const std::vector<fs::path>& files) {
    std::map<std::string, fs::path> scores;
    for (const fs::path& file : files) {
        const std::string extension = lower_case(file.extension().string());
        const bool is_xml = extension == ".musicxml" || extension == ".mxl" || extension == ".xml";
        const fs::path stem = file.stem().extension() == ".score" ? file.stem().stem() : file.stem();
        if (!is_xml && !has_midi_extension(file)) continue;
        if (const auto [entry, is_new] = scores.try_emplace(file.parent_path() / stem, file); !is_new && is_xml)
            entry->second = file;
    }
    return scores;
}

/// A recording takes the score of its name, or the longest that its name begins with: "etude_take2" takes "etude".
std::vector<Pair> find_pairs(const fs::path& source, const fs::path& set) {
    const std::vector<fs::path> files = naming(source, [&] { return files_under(source, set); });
    const std::map<std::string, fs::path> scores = scores_under(files);
    std::multiset<fs::path> stems;
    for (const fs::path& file : files) {
        if (has_audio_extension(file)) stems.insert(file.parent_path() / file.stem());
    }
    std::vector<Pair> pairs;
    for (const fs::path& file : files) {
        if (!has_audio_extension(file)) continue;
        const fs::path stem = file.parent_path() / file.stem();
        Pair pair{(stems.count(stem) > 1 ? file : stem).lexically_relative(source), file};
        for (std::string name = file.stem(); pair.score.empty() && !name.empty();) {
            if (const auto found = scores.find(file.parent_path() / name); found != scores.end())
                pair.score = found->second;
            const std::size_t cut = name.find_last_of("_-. ");
            name.resize(cut == std::string::npos ? 0 : cut);
        }
        pairs.push_back(std::move(pair));
    }
    if (pairs.empty()) throw Error(source.string() + ": holds no recordings");
    return pairs;
}

/// Whether each cell of time is labelled well enough: its notes are found, and little else is heard.
std::vector<bool> sure_cells(const Alignment& alignment, const Performance& played, int cells,
                             double least_confidence) {
    std::vector<std::pair<double, double>> sums(cells);  // of confidence, and of notes
    const auto add = [&](const Note& note, double confidence, double weight) {
        const auto centre = static_cast<int>(note.onset / cell_length);
        for (int cell = std::max(0, centre - cell_reach); cell <= std::min(cells - 1, centre + cell_reach); ++cell)
            sums[cell] = {sums[cell].first + confidence, sums[cell].second + weight};
    };
    for (const Note& note : played.notes) add(note, note.confidence, 1);
    for (const Note& note : alignment.added) add(note, 0, note.confidence / 2);
    std::vector<bool> sure;
    for (int cell = 0; cell < cells; ++cell) {
        const bool is_played = std::ranges::any_of(alignment.passages, [&](const Passage& passage) {
            // Where the playing leaves the score or returns to it, the notes at the break are not to be trusted.
            const int before = &passage == &alignment.passages.front() ? 2 : -1;
            const int after = &passage == &alignment.passages.back() ? 4 : -2;
            return (cell + before) * cell_length > passage.from && (cell - after) * cell_length < passage.to;
        });
        sure.push_back(is_played && sums[cell].first >= least_confidence * sums[cell].second);
    }
    return sure;
}

std::vector<Label> labels_of(const Alignment& alignment) {
    std::vector<Label> labels;
    for (const auto* notes : {&alignment.notes, &alignment.repeated}) {
        for (const AlignedNote& note : *notes) {
            if (note.played)
                labels.push_back(
                    {*note.played, alignment.parts[note.part].program, note.score_onset, note.score_duration});
        }
    }
    // Trills and slips are in the sound, and leaving them out would teach the network to miss them.
    for (const Note& note : alignment.added) {
        if (note.confidence > sure_extra) labels.push_back({note, alignment.parts.front().program});
    }
    std::ranges::stable_sort(labels, {}, [](const Label& label) { return label.note.onset; });
    Performance heard{.pedal = alignment.pedal};
    for (const Label& label : labels) heard.notes.push_back(label.note);
    for (auto label = labels.begin(); const Note& note : sustained_notes(heard)) (label++)->note = note;
    return labels;
}

/// MusicNet's form has no way to mark a passage as unknown, so one that is left out is faded to silence.
void leave_out(const std::vector<bool>& sure, std::vector<std::int16_t>& audio, std::vector<Label>& labels) {
    constexpr double cell_samples = cell_length * musicnet_rate;
    constexpr float fade = 10.0F / musicnet_rate;
    // A note that began in a silenced passage must not seem to begin where the sound returns, so that is slow.
    float gain = sure.front() ? 1 : 0;
    for (std::size_t i = 0; i < audio.size(); ++i) {
        gain = std::clamp(
            gain + (sure[static_cast<std::size_t>(static_cast<double>(i) / cell_samples)] ? fade / 3 : -fade), 0.0F,
            1.0F);
        audio[i] = static_cast<std::int16_t>(gain * static_cast<float>(audio[i]));
    }
    const auto is_sure = [&](Seconds time) {
        return sure[std::min(count(sure) - 1, static_cast<int>(time / cell_length))];
    };
    std::erase_if(labels, [&](const Label& label) { return !is_sure(label.note.onset); });
    for (Label& label : labels) {
        Seconds end = label.note.onset;
        while (end < label.note.offset && is_sure(end)) end = (std::floor(end / cell_length) + 1) * cell_length;
        label.note.offset = std::min(label.note.offset, end + 0.05);
    }
}

std::vector<std::int16_t> audio_of(const fs::path& recording) {
    std::vector<std::int16_t> audio;
    read_audio(recording, musicnet_rate, [&](std::span<const float> block, double) {
        std::ranges::transform(block, std::back_inserter(audio), to_16_bits);
    });
    return audio;
}

/// The notes of a MIDI file that already has the recording's times, as those of MAESTRO and MAPS do.
std::optional<Performance> exact_notes(const fs::path& score, const Alignment& alignment) {
    if (kind_of(score) != InputKind::midi) return std::nullopt;
    Performance written = read_performance(score);
    const bool agrees = score_notes(written.notes, performance_of(alignment).notes).onset.f1 > least_exact_f1;
    return agrees ? std::optional(std::move(written)) : std::nullopt;
}

void label(const Pair& pair, const SetFiles& files, const Models& models, const DatasetOptions& options) {
    if (pair.score.empty()) throw Error(pair.recording.string() + ": has no MusicXML or MIDI file of its name");
    const Alignment alignment = align(pair.recording, pair.score, models, {.threads = options.threads});
    std::vector<std::int16_t> audio = audio_of(pair.recording);
    std::vector<OutputFile> outputs;
    std::vector<Label> labels;
    if (const std::optional<Performance> exact = exact_notes(pair.score, alignment)) {
        for (const Note& note : sustained_notes(*exact)) labels.push_back({note, exact->parts[note.part].program});
        outputs.push_back({files.exact, to_midi(*exact)});
    } else {
        labels = labels_of(alignment);
        const int cells = static_cast<int>(static_cast<double>(audio.size()) / musicnet_rate / cell_length) + 1;
        leave_out(sure_cells(alignment, performance_of(alignment), cells, options.least_confidence), audio, labels);
    }
    if (labels.empty()) throw Error(pair.recording.string() + ": no passage is aligned surely enough");
    outputs.push_back({files.audio, to_wav(audio, musicnet_rate, 1)});
    outputs.push_back({files.labels, to_musicnet(labels)});  // last, since it marks the recording as done
    write_files(outputs, Existing::replace);
    if (outputs.size() < 3) fs::remove(files.exact);
}

/// Old labels are not replaced unasked, since they may have been corrected.
void check_is_current(const Pair& pair, const SetFiles& files) {
    for (const fs::path& source : {pair.recording, pair.score}) {
        if (!source.empty() && fs::last_write_time(source) > fs::last_write_time(files.labels))
            throw Error(source.string() + ": has changed since it was labelled; use --force to label it again");
    }
}

/// From the files alone, so that a rerun reports the same. What was left out is silent.
DatasetEntry entry_of(const std::string& name, const SetFiles& files) {
    DatasetEntry entry{name, fs::exists(files.exact) ? "exact" : "aligned"};
    entry.notes = count(naming(files.labels, [&] { return from_musicnet(read_file(files.labels)); }).notes);
    read_audio(files.audio, musicnet_rate, [&](std::span<const float> block, double) {
        const Seconds length = 1.0 * count(block) / musicnet_rate;
        entry.length += length;
        entry.kept += entry.labels == "exact" || std::ranges::count(block, 0.0F) < count(block) ? length : 0;
    });
    return entry;
}

}  // namespace

std::vector<DatasetEntry> make_dataset(const fs::path& source, const fs::path& set, const Models& models,
                                       const DatasetOptions& options) {
    const std::vector<Pair> pairs = find_pairs(source, set);
    const fs::path earlier = source_of(set);
    if (earlier.empty() && fs::exists(set) && !fs::is_empty(set))
        throw Error(set.string() + ": holds other files; a data set needs a folder of its own");
    if (!earlier.empty() && earlier != true_path(source) && fs::exists(earlier))
        throw Error(set.string() + ": is the data set of " + earlier.string());
    note_source(set, source);
    std::vector<DatasetEntry> entries;
    std::string report = "name\tlabels\tseconds\tseconds_kept\tnotes\tfailure\n";
    for (const Pair& pair : pairs) {
        const SetFiles files = files_of(set, pair.name);
        try {
            if (options.force || !fs::exists(files.labels)) {
                label(pair, files, models, options);
            } else {
                check_is_current(pair, files);
            }
            entries.push_back(entry_of(pair.name, files));
        } catch (const Error& error) {
            entries.push_back({.name = pair.name, .labels = "none", .failure = error.what()});
        }
        const DatasetEntry& entry = entries.back();
        report += fmt::format("{}\t{}\t{:.1f}\t{:.1f}\t{}\t{}\n", table_cell(entry.name), entry.labels, entry.length,
                              entry.kept, entry.notes, table_cell(entry.failure));
        if (options.finished) options.finished(entry);
    }
    write_files({{set / "report.tsv", report}}, Existing::replace);
    return entries;
}

}  // namespace earscore
