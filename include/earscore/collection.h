#pragma once

// Transcribing many files: which outputs each gets, and carrying that out.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "earscore/settings.h"

namespace earscore {

struct Target {
    std::filesystem::path path;
    Format format = Format::musicxml;
};

/// What happens if an output is there already.
enum class Rerun {
    fail,
    resume,  ///< it counts as done, unless it is older than its input
    replace,
};

struct Job {
    std::filesystem::path input;
    std::vector<Target> targets;
    Rerun rerun = Rerun::fail;
    std::string obstacle;  ///< why it cannot be done, if it cannot
};

/// A job for each file, and for each music file under each folder. Outputs go beside their inputs, or into `out_dir`
/// if that is not empty, where folders are mirrored. Inputs that would share an output get longer names.
/// Several inputs or a folder make jobs that resume, unless `force` is set.
std::vector<Job> plan_jobs(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& out_dir,
                           const std::vector<Format>& formats, bool force);

/// A target for each file, in the format of its extension. Throws `Error`, naming the file, if that is not `allowed`.
std::vector<Target> targets_for(const std::vector<std::filesystem::path>& outputs, const std::vector<Format>& allowed);

/// The targets that are still to be written. Throws `Error` if one is an input or a folder, or may not be replaced.
std::vector<Target> open_targets(const std::vector<Target>& targets, const std::vector<std::filesystem::path>& inputs,
                                 Rerun rerun);

struct Outcome {
    enum Status { written, skipped, failed };

    Status status = written;
    std::string message;  ///< a summary of the score, or the cause of the failure
    std::vector<std::string> remarks;

    std::string status_name() const;
    /// With the remarks.
    std::string full_message() const;
};

/// A failure is an outcome, not an exception. It is safe to run a job that resumes again, after a crash.
/// `others` are further inputs, which are never written over.
Outcome run_job(const Job& job, const Models& models, Settings settings,
                const std::vector<std::filesystem::path>& others = {});

/// Runs as many jobs at once as the hearing options have threads. `finished` is called for one at a time, on any of
/// them. `settings.transcribe.progress` is told the share of the jobs, or of the only one.
std::vector<Outcome> run_jobs(const std::vector<Job>& jobs, const Models& models, const Settings& settings,
                              const std::function<void(const Job&, const Outcome&)>& finished = {},
                              const std::vector<std::filesystem::path>& others = {});

/// A row a job, as TSV.
std::string to_report(const std::vector<Job>& jobs, const std::vector<Outcome>& outcomes);
/// Whether a file holds one.
bool is_job_report(const std::filesystem::path& path);

}  // namespace earscore
