#pragma once

// A recording or a performance in, a score out:
//
//     const earscore::Models models;
//     const earscore::Transcription take = earscore::transcribe("take.m4a", models);
//     const std::string pdf = earscore::to_pdf(earscore::to_musicxml(earscore::notate(take)));
//     earscore::write_files({{"take.pdf", pdf}}, earscore::Existing::keep);
//
// Times are seconds in the input. Faults of the input or the installation are thrown as `Error`.
// Every function may be called from several threads at once.

#include <filesystem>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "earscore/editing.h"
#include "earscore/error.h"
#include "earscore/formats.h"
#include "earscore/hearing.h"
#include "earscore/hints.h"
#include "earscore/models.h"
#include "earscore/score.h"
#include "earscore/transcription.h"

namespace earscore {

struct TranscribeOptions {
    Hints hints;
    HearingOptions hearing;
    Seconds from = 0;  ///< only the notes struck in this span are written
    Seconds to = std::numeric_limits<Seconds>::infinity();
    std::optional<std::string> title;  ///< the default is the file's name
    bool pitch_bends = false;          ///< hear a recording as one line, and fill `Transcription::bends`
    bool keep_frames = false;          ///< fill `Transcription::frames`, with 120 MB for each hour of a recording
    HearingObserver observer;          ///< its times count from where hearing starts, which is 0 unless `from` is set
    Progress progress;
    /// Told what the user should know but that stops nothing, such as that the file breaks off.
    std::function<void(const std::string& remark)> remark;
    ScoreStyle style;  ///< joins that of a transcription that is read again
    /// Who plays in a recording: a General MIDI program for each part. If it is empty, that is found from the sound.
    std::vector<int> instruments;
};

/// Transcribes audio, video, MIDI or earscore's JSON, told apart by content. "-" is standard input.
/// Throws `Error` if there are no pitched notes.
Transcription transcribe(const std::filesystem::path& path, const Models& models,
                         const TranscribeOptions& options = {});

/// Makes one score from recordings of a piece's players, each alone, which begin at the same moment. The parts are in
/// the order of the paths. `options.instruments` is empty, or names one instrument for each.
Transcription transcribe_stems(const std::vector<std::filesystem::path>& paths, const Models& models,
                               const TranscribeOptions& options = {});

/// Decides whatever a transcription leaves empty or undecided, and decides again whatever the hints bear on, but for
/// what is locked. A played note that has been added, changed or removed is an edit like those of editing.h.
/// For notes alone, call `complete({.performance = performance}, models)`.
Transcription complete(Transcription transcription, const Models& models, const Hints& hints = {});

}  // namespace earscore
