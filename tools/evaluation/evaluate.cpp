#include <array>
#include <map>

#include "earscore/error.h"
#include "evaluation/frame_scores.h"
#include "evaluation/lead_sheet_scores.h"
#include "evaluation/mv2h.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

/// As the piano literature does, both sides are lengthened by their own pedal.
std::vector<TunedNote> sounding(const Annotation& annotation) {
    Performance performance{.pedal = annotation.pedal};
    for (const AnnotatedNote& note : annotation.notes) performance.notes.push_back(note.note);
    std::vector<TunedNote> notes = in_tune(sustained_notes(performance));
    for (std::size_t i = 0; i < notes.size(); ++i) notes[i].detuning = annotation.notes[i].detuning;
    return notes;
}

void add_frame_figures(const FrameScores& frames, std::vector<Figure>& figures) {
    figures.insert(figures.end(), {{"frame_precision", frames.pitches.precision},
                                   {"frame_recall", frames.pitches.recall},
                                   {"frame_f1", frames.pitches.f1},
                                   {"frame_accuracy", frames.accuracy},
                                   {"frame_etot", frames.total_error}});
}

bool holds_frames(const Annotation& annotation) {
    return !annotation.frames.empty() || annotation.probabilities.rows() > 0;
}

PitchTrack track_of(const Annotation& annotation) {
    if (!holds_frames(annotation)) return PitchTrack(sounding(annotation));
    return annotation.frames.empty() ? PitchTrack(annotation.probabilities) : PitchTrack(annotation.frames);
}

void add_multi_pitch_figures(const Annotation& estimate, const Annotation& reference, std::vector<Figure>& figures) {
    const PitchTrack truth = track_of(reference);
    if (truth.end() == 0) return;
    const PitchTrack track = track_of(estimate);
    add_frame_figures(reference.frames.empty() ? score_tracks(truth, track) : score_tracks(reference.frames, track),
                      figures);
    if (estimate.probabilities.rows() > 0)
        figures.push_back({"average_precision", average_precision(truth, estimate.probabilities)});
}

void add_note_figures(const Annotation& estimate, const Annotation& reference, std::vector<Figure>& figures) {
    const std::vector<TunedNote> truth = sounding(reference);
    const std::vector<TunedNote> notes = sounding(estimate);
    const NoteScores scores = score_tuned_notes(truth, notes);
    figures.insert(figures.end(), {{"onset_precision", scores.onset.precision},
                                   {"onset_recall", scores.onset.recall},
                                   {"onset_f1", scores.onset.f1}});
    if (estimate.has_offsets && reference.has_offsets) {
        figures.push_back({"offset_f1", scores.with_offset.f1});
        if (estimate.has_velocities && reference.has_velocities)
            figures.push_back({"velocity_f1", scores.with_velocity.f1});
        add_frame_figures(score_tracks(PitchTrack(truth), PitchTrack(notes)), figures);
    }
    std::vector<NotePair> pairs;
    for (const auto& [r, e] : match_tuned_notes(truth, notes, Offsets::ignored))
        pairs.push_back({&reference.notes[r], &estimate.notes[e]});
    add_label_figures(pairs, figures);
    add_rhythm_figures(pairs, figures);
    add_mv2h(estimate, reference, pairs, figures);
}

/// The richest file of each name.
std::map<std::string, fs::path> pieces_in(const fs::path& folder) {
    constexpr std::array endings{".json", ".notes.tsv", ".mid", ".midi", ".tsv", ".csv", ".npy", ".beats.tsv", ".txt"};
    std::map<std::string, fs::path> pieces;
    for (const char* ending : endings) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
            const fs::path& file = entry.path();
            if (file.filename() == piece_name(file) + ending)
                pieces.try_emplace((file.parent_path() / piece_name(file)).lexically_relative(folder), file);
        }
    }
    return pieces;
}

}  // namespace

std::vector<Figure> evaluate(const fs::path& estimate_path, const fs::path& reference_path) {
    const Annotation estimate = read_annotation(estimate_path, Side::estimate);
    const Annotation reference = read_annotation(reference_path, Side::reference);
    std::vector<Figure> figures;
    if (holds_frames(estimate) || holds_frames(reference)) {
        add_multi_pitch_figures(estimate, reference, figures);
    } else if (!reference.notes.empty() && (!estimate.notes.empty() || estimate.beats.empty())) {
        add_note_figures(estimate, reference, figures);
    }
    if (!reference.beats.empty() && !estimate.beats.empty())
        figures.push_back({"beat_f", score_beats(reference.beats, estimate.beats).f1});
    if (!reference.downbeats.empty() && !estimate.beats.empty())
        figures.push_back({"downbeat_f", score_beats(reference.downbeats, estimate.downbeats).f1});
    add_lead_sheet_figures(estimate, reference, figures);
    if (figures.empty())
        throw Error(reference_path.string() + ": has neither notes nor beats to compare with " +
                    estimate_path.string());
    if (estimate.rests) figures.push_back({"rests", *estimate.rests});
    return figures;
}

std::vector<FilePair> pair_files(const fs::path& estimates, const fs::path& references) {
    std::map<std::string, fs::path> truths = pieces_in(references);
    std::vector<FilePair> pairs;
    for (const auto& [name, estimate] : pieces_in(estimates)) pairs.push_back({name, estimate, truths[name]});
    return pairs;
}

}  // namespace earscore
