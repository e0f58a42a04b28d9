#include <cmath>

#include "audio/audio_reader.h"
#include "learning/exact_labels.h"
#include "learning/labelling.h"
#include "learning/musicnet.h"
#include "learning/sure_cells.h"
#include "numeric/indices.h"
#include "pipeline/input_kind.h"
#include "posix/read_file.h"
#include "wav/wav.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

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
    const auto is_sure = [&](Seconds time) { return sure[cell_at(time, sure)]; };
    std::erase_if(labels, [&](const Label& label) { return !is_sure(label.note.onset); });
    for (Label& label : labels) {
        Seconds end = label.note.onset;
        while (end < label.note.offset && is_sure(end)) end = (std::floor(end / cell_length) + 1) * cell_length;
        label.note.offset = std::min(label.note.offset, end + 0.05);
    }
}

std::vector<std::int16_t> audio_of(const fs::path& recording) {
    std::vector<std::int16_t> audio;
    const auto keep = [&](std::span<const float> block, double) {
        std::ranges::transform(block, std::back_inserter(audio), to_16_bits);
    };
    naming(recording, [&] { return read_audio(recording, musicnet_rate, keep); });
    return audio;
}

std::vector<fs::path> recording_paths(const fs::path& set, const std::string& name) {
    const SetFiles files = files_of(set, name);
    return {files.labels, files.exact, files.audio};
}

std::vector<OutputFile> label_recording(const Pair& pair, const fs::path& set, const Models& models,
                                        const DatasetOptions& options) {
    const SetFiles files = files_of(set, pair.name);
    const Alignment alignment = align(pair, models, options.threads);
    std::vector<std::int16_t> audio = audio_of(pair.played);
    const Seconds length = static_cast<double>(audio.size()) / musicnet_rate;
    const Performance written = kind_of(pair.score) == InputKind::midi ? read_performance(pair.score) : Performance{};
    std::vector<OutputFile> outputs;
    std::vector<Label> labels;
    if (has_the_times_of(written.notes, alignment, audio)) {
        for (const Note& note : sustained_notes(written)) labels.push_back({note, written.parts[note.part].program});
        outputs.push_back({files.exact, to_midi(written)});
    } else {
        labels = labels_of(alignment);
        std::erase_if(labels, [&](const Label& label) { return is_silent_at(label.note.onset, audio); });
        leave_out(sure_cells(alignment, length, options.least_confidence), audio, labels);
    }
    if (labels.empty()) throw nothing_is_sure(pair);
    for (Label& label : labels) label.note.offset = std::min(label.note.offset, length);
    outputs.push_back({files.audio, to_wav(audio, musicnet_rate, 1)});
    outputs.push_back({files.labels, to_musicnet(labels)});
    return outputs;
}

/// What was left out is silent.
DatasetEntry recording_entry(const fs::path& set, const std::string& name) {
    const SetFiles files = files_of(set, name);
    DatasetEntry entry{name, fs::exists(files.exact) ? "exact" : "aligned"};
    entry.notes = count(naming(files.labels, [&] { return from_musicnet(read_file(files.labels)); }).notes);
    read_audio(files.audio, musicnet_rate, [&](std::span<const float> block, double) {
        const Seconds length = 1.0 * count(block) / musicnet_rate;
        entry.length += length;
        entry.kept += entry.labels == "exact" || std::ranges::count(block, 0.0F) < count(block) ? length : 0;
    });
    return entry;
}

/// Apart from the passages that were faded out.
bool is_same_sound(const std::vector<std::int16_t>& kept, const std::vector<std::int16_t>& whole) {
    constexpr double least_correlation = 0.9;
    if (std::abs(std::ssize(kept) - std::ssize(whole)) > musicnet_rate / 10) return false;
    double shared = 0;
    double kept_energy = 0;
    double whole_energy = 0;
    for (std::size_t i = 0; i < std::min(kept.size(), whole.size()); ++i) {
        shared += 1.0 * kept[i] * whole[i];
        kept_energy += 1.0 * kept[i] * kept[i];
        whole_energy += kept[i] == 0 ? 0 : 1.0 * whole[i] * whole[i];
    }
    return shared > least_correlation * std::sqrt(kept_energy * whole_energy);
}

/// Version 0.2 called labels exact that agreed with the sound only in part.
bool recording_labels_fit(const Pair& pair, const fs::path& set, const Models& models, int threads) {
    const SetFiles files = files_of(set, pair.name);
    const std::vector<std::int16_t> audio = audio_of(pair.played);
    if (!is_same_sound(audio_of(files.audio), audio)) return false;
    if (!fs::exists(files.exact)) return true;
    const Alignment heard = align(pair.played, files.exact, models, {.threads = threads});
    return has_the_times_of(read_performance(files.exact).notes, heard, audio);
}

}  // namespace

const Labelling of_recordings{recording_paths, names_in, label_recording, recording_entry, recording_labels_fit};

}  // namespace earscore
