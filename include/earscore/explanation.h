#pragma once

// What the models' decisions rest on, found by changing the notes and asking again. The three analyses follow
// Szymański's study of PM2S; docs/explaining.md defines each figure. The same seed gives the same result.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "earscore/transcribe.h"

namespace earscore {

enum class Aspect { hand, key, time_signature, value, beat };

/// "hand", "key", "time-signature" or "metre", "value", "beat". Throws `Error` for any other.
Aspect parse_aspect(std::string_view text);

struct ExplainOptions {
    std::uint64_t seed = 0;
    int draws = 0;                  ///< 0 is the study's: 10 for robustness, 100 for influence
    std::vector<std::string> only;  ///< robustness: the perturbations to try, such as "length-0.2"; none is all
    std::optional<int> note;        ///< influence: its index; without one, a sample of notes is summed up
    bool joint = false;             ///< influence: fit the note together with its neighbours
    std::optional<Key> key;         ///< omission: weigh the notes for this key, not for the chosen one
    std::optional<Aspect> aspect;   ///< what the piano roll shows: for influence hands, and for omission the key
    Hints hints;                    ///< robustness: every variant is read under these
    int threads = 0;                ///< 0 is one for each core
    Progress progress;
};

struct Explanation {
    std::string json;
    std::string tsv;
    std::string svg;
    std::string summary;  ///< a few lines of plain text
};

const std::vector<Format>& explanation_formats();
std::string to_bytes(const Explanation& explanation, Format format);

// Each throws `Error` unless its transcriptions are complete.

/// The share of the final labels that change when one feature of every note is perturbed, or two are.
Explanation explain_robustness(const std::vector<Transcription>& pieces, const Models& models,
                               const ExplainOptions& options = {});

/// How the networks' outputs for all notes follow one note's velocity and length.
Explanation explain_influence(const Transcription& piece, const Models& models, const ExplainOptions& options = {});

/// How much each note speaks for or against the key, the hands and the metre.
Explanation explain_omission(const Transcription& piece, const Models& models, const ExplainOptions& options = {});

enum class Analysis { robustness, influence, omission };

/// Throws `Error` for any other word than those.
Analysis parse_analysis(std::string_view text);

/// One of the three. Only robustness takes more than one piece.
Explanation explain(Analysis analysis, const std::vector<Transcription>& pieces, const Models& models,
                    const ExplainOptions& options = {});

/// Another way to write a bar.
struct Alternative {
    Aspect aspect = Aspect::key;
    std::string label;    ///< "Write it in E major"
    std::string edit;     ///< the JSON, for `parse_edit`, of the edit that does so
    std::string options;  ///< the nearest that the command has: "--key E"
};

struct BarExplanation {
    std::string heading;
    std::string key;
    std::string metre;
    std::string hands;
    std::vector<Alternative> alternatives;
};

/// A paragraph for each, with the options that choose the alternatives.
std::string to_string(const BarExplanation& explanation);

/// In plain words, for a musician. `bar` is its printed number; throws `Error` if the score has no such bar.
BarExplanation explain_bar(const Transcription& piece, int bar, const Models& models);

}  // namespace earscore
