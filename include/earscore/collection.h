#pragma once

// Transcribing many files: which outputs each gets, and carrying that out.
// A collection keeps a record of each output in the folder `.earscore` beside it; docs/collections.md has the rules.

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

/// "a.pdf, a.mid".
std::string names_of(const std::vector<Target>& targets);

/// What happens if an output is there already.
enum class Rerun {
    fail,
    /// It is done if it was made from this input's content with these settings and models, and is replaced if it is
    /// only out of date. The job fails for one that was made from another input, or that is not as earscore wrote it.
    resume,
    replace,  ///< whatever it is
    redo,     ///< it is replaced if it is as earscore wrote it; for any other the job fails
};

struct Job {
    std::filesystem::path input;
    std::vector<Target> targets;
    Rerun rerun = Rerun::fail;
    std::string obstacle;  ///< why it cannot be done, if it cannot
};

/// A job for each file, and for each music file under each folder. Outputs go beside their inputs, or into `out_dir`
/// if that is not empty, where folders are mirrored. Inputs that would share an output get longer names.
/// Several inputs or a folder make jobs that resume, or with `force` that redo; one file, a job that fails or
/// replaces. A folder that cannot be read gets a job with an obstacle.
std::vector<Job> plan_jobs(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& out_dir,
                           const std::vector<Format>& formats, bool force);

/// A target for each file, in the format of its extension. Throws `Error`, naming the file, if that is not `allowed`.
std::vector<Target> targets_for(const std::vector<std::filesystem::path>& outputs, const std::vector<Format>& allowed);

/// The targets that are missing, or all under `Rerun::replace`; it reads no records.
/// Throws `Error` if one is an input or a folder, or exists under `Rerun::fail`.
std::vector<Target> open_targets(const std::vector<Target>& targets, const std::vector<std::filesystem::path>& inputs,
                                 Rerun rerun);

struct Outcome {
    enum Status { written, skipped, failed };

    Status status = written;
    std::string message;  ///< a summary of the score, or the cause of the failure
    std::vector<std::string> remarks;
    /// Those that this run wrote. A job that fails for a file that it may not replace still writes the others.
    std::vector<Target> outputs;

    std::string status_name() const;
    /// With the remarks, and with what was written in spite of a failure.
    std::string full_message() const;
};

/// A failure is an outcome, not an exception. It is safe to run a job that resumes again after a crash,
/// or twice at once.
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

/// Throws `Error` unless the jobs' report may be written to `path`. An earlier report may be replaced, if it is not
/// known to have been changed; another file only if the jobs replace whatever there is; an input or output never.
void check_report_path(const std::filesystem::path& path, const std::vector<Job>& jobs,
                       const std::vector<std::filesystem::path>& others = {});
/// Checks so, and writes it.
void write_report(const std::filesystem::path& path, const std::vector<Job>& jobs,
                  const std::vector<Outcome>& outcomes);

}  // namespace earscore
