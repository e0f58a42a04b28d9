#include <array>
#include <map>

#include "earscore/error.h"
#include "evaluation/frame_scores.h"
#include "evaluation/mv2h.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

/// As the piano literature does, both sides are lengthened by their own pedal.
std::vector<Note> sounding(const Annotation& annotation) {
    Performance performance{.pedal = annotation.pedal};
    for (const AnnotatedNote& note : annotation.notes) performance.notes.push_back(note.note);
    return sustained_notes(performance);
}

void add_frame_figures(const FrameScores& frames, std::vector<Figure>& figures) {
    figures.insert(figures.end(), {{"frame_precision", frames.pitches.precision},
                                   {"frame_recall", frames.pitches.recall},
                                   {"frame_f1", frames.pitches.f1},
                                   {"frame_accuracy", frames.accuracy},
                                   {"frame_etot", frames.total_error}});
}

Roll roll_of(const Annotation& annotation) {
    return annotation.frames.rows() > 0 ? likely_pitches(annotation.frames) : earscore::roll_of(sounding(annotation));
}

void add_note_figures(const Annotation& estimate, const Annotation& reference, std::vector<Figure>& figures) {
    const std::vector<Note> truth = sounding(reference);
    const std::vector<Note> notes = sounding(estimate);
    const NoteScores scores = score_notes(truth, notes);
    figures.insert(figures.end(), {{"onset_precision", scores.onset.precision},
                                   {"onset_recall", scores.onset.recall},
                                   {"onset_f1", scores.onset.f1}});
    if (estimate.has_offsets && reference.has_offsets) {
        figures.push_back({"offset_f1", scores.with_offset.f1});
        if (estimate.has_velocities && reference.has_velocities)
            figures.push_back({"velocity_f1", scores.with_velocity.f1});
        add_frame_figures(score_frames(truth, notes), figures);
    }
    std::vector<NotePair> pairs;
    for (const auto& [r, e] : match_notes(truth, notes, Offsets::ignored))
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
    if (estimate.frames.rows() + reference.frames.rows() > 0) {
        const Roll truth = roll_of(reference);
        if (!truth.empty()) add_frame_figures(score_rolls(truth, roll_of(estimate)), figures);
        if (!truth.empty() && estimate.has_probabilities)
            figures.push_back({"average_precision", average_precision(truth, estimate.frames)});
    } else if (!reference.notes.empty() && (!estimate.notes.empty() || estimate.beats.empty())) {
        add_note_figures(estimate, reference, figures);
    }
    if (!reference.beats.empty() && !estimate.beats.empty())
        figures.push_back({"beat_f", score_beats(reference.beats, estimate.beats).f1});
    if (!reference.downbeats.empty() && !estimate.beats.empty())
        figures.push_back({"downbeat_f", score_beats(reference.downbeats, estimate.downbeats).f1});
    if (figures.empty())
        throw Error(reference_path.string() + ": has neither notes nor beats to compare with " +
                    estimate_path.string());
    return figures;
}

std::vector<FilePair> pair_files(const fs::path& estimates, const fs::path& references) {
    std::map<std::string, fs::path> truths = pieces_in(references);
    std::vector<FilePair> pairs;
    for (const auto& [name, estimate] : pieces_in(estimates)) pairs.push_back({name, estimate, truths[name]});
    return pairs;
}

}  // namespace earscore
