#include <fmt/format.h>

#include <array>
#include <mutex>

#include "earscore/collection.h"
#include "formats/input_kind.h"
#include "formats/text.h"
#include "music/statistics.h"
#include "platform/parallel.h"

namespace earscore {
namespace {

constexpr std::string_view report_header = "input\tstatus\tmessage\n";
constexpr double doubtful_tuning = 35;  // cents

/// Carries what a caller's `progress` throws past the handler of a job's own failures.
struct Cancelled {
    std::exception_ptr cause;
};

void write_outputs(const Job& job, const std::vector<Target>& targets, const Models& models, Settings& settings,
                   Outcome& outcome) {
    settings.transcribe.remark = [&](const std::string& remark) { outcome.remarks.push_back(remark); };
    settings.transcribe.keep_frames = std::ranges::any_of(
        targets, [](const Target& target) { return target.format == Format::npy || target.format == Format::png; });
    const Transcription transcription = transcribe(job.input, models, settings.transcribe);
    Outputs outputs(transcription, settings.output);
    std::vector<OutputFile> files;
    for (const Target& target : targets) files.push_back({target.path, outputs.bytes(target.format)});
    write_files(files, job.rerun == Rerun::replace ? Existing::replace : Existing::keep);
    if (const double cents = transcription.tuning.value_or(0); std::abs(cents) > doubtful_tuning)
        outcome.remarks.push_back(
            fmt::format("tuned {:+.0f} cents from A = 440 Hz, so the score may be a semitone out", cents));
    outcome.message = outputs.summary();
}

}  // namespace

std::string Outcome::status_name() const { return std::array{"written", "skipped", "failed"}.at(status); }

std::string Outcome::full_message() const {
    std::string text = message;
    for (const std::string& remark : remarks) text += "; " + remark;
    return text;
}

Outcome run_job(const Job& job, const Models& models, Settings settings,
                const std::vector<std::filesystem::path>& others) {
    settings.transcribe.progress = [progress = settings.transcribe.progress](double share) {
        try {
            if (progress) progress(share);
        } catch (...) {
            throw Cancelled{std::current_exception()};
        }
    };
    try {
        // An input that cannot be read is the first thing to know.
        if (std::error_code error; !std::filesystem::is_directory(job.input, error) && !is_stream(job.input))
            read_file(job.input, 1);
        if (!job.obstacle.empty()) throw Error(job.obstacle);
        std::vector inputs{job.input};
        inputs.insert(inputs.end(), others.begin(), others.end());
        const std::vector<Target> targets = open_targets(job.targets, inputs, job.rerun);
        if (targets.empty()) return {Outcome::skipped, "done before"};
        Outcome outcome;
        write_outputs(job, targets, models, settings, outcome);
        return outcome;
    } catch (const Cancelled& cancelled) {
        std::rethrow_exception(cancelled.cause);
    } catch (const std::bad_alloc&) {
        return {Outcome::failed, "there is not enough memory"};
    } catch (const std::exception& error) {
        return {Outcome::failed, error.what()};
    }
}

std::vector<Outcome> run_jobs(const std::vector<Job>& jobs, const Models& models, const Settings& settings,
                              const std::function<void(const Job&, const Outcome&)>& finished,
                              const std::vector<std::filesystem::path>& others) {
    const int threads = thread_count(settings.transcribe.hearing.threads);
    Settings each = settings;
    each.transcribe.hearing.threads = std::max(1, threads / std::max(1, count(jobs)));
    if (jobs.size() > 1) each.transcribe.progress = {};
    std::vector<Outcome> outcomes(jobs.size());
    std::mutex reporting;
    const auto work = [&](int job) {
        outcomes[job] = run_job(jobs[job], models, each, others);
        const std::scoped_lock lock(reporting);
        if (finished) finished(jobs[job], outcomes[job]);
    };
    in_parallel(count(jobs), threads, work, jobs.size() > 1 ? settings.transcribe.progress : Progress());
    return outcomes;
}

bool is_job_report(const std::filesystem::path& path) {
    std::error_code error;
    return std::filesystem::file_size(path, error) > 0 && !error &&
           read_file(path, report_header.size()) == report_header;
}

std::string to_report(const std::vector<Job>& jobs, const std::vector<Outcome>& outcomes) {
    std::string table(report_header);
    for (int job = 0; job < count(jobs); ++job)
        table += fmt::format("{}\t{}\t{}\n", table_cell(jobs[job].input.string()), outcomes[job].status_name(),
                             table_cell(outcomes[job].full_message()));
    return table;
}

}  // namespace earscore
