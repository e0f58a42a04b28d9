#include <fmt/format.h>

#include <array>
#include <mutex>

#include "collection/job_outputs.h"
#include "collection/recipe.h"
#include "earscore/collection.h"
#include "numeric/indices.h"
#include "pipeline/input_kind.h"
#include "posix/parallel.h"
#include "posix/read_file.h"

namespace earscore {
namespace {

constexpr double doubtful_tuning = 35;  // cents

/// Carries what a caller's `progress` throws past the handler of a job's own failures.
struct Cancelled {
    std::exception_ptr cause;
};

std::vector<OutputFile> make_outputs(const Job& job, const std::vector<Target>& targets, const Models& models,
                                     Settings& settings, Outcome& outcome) {
    settings.transcribe.remark = [&](const std::string& remark) { outcome.remarks.push_back(remark); };
    settings.transcribe.keep_frames = std::ranges::any_of(
        targets, [](const Target& target) { return target.format == Format::npy || target.format == Format::png; });
    const Transcription transcription = transcribe(job.input, models, settings.transcribe);
    Outputs outputs(transcription, settings.output);
    std::vector<OutputFile> files;
    for (const Target& target : targets)
        std::ranges::move(outputs.files(target.path, target.format), std::back_inserter(files));
    if (const double cents = transcription.tuning.value_or(0); std::abs(cents) > doubtful_tuning)
        outcome.remarks.push_back(
            fmt::format("tuned {:+.0f} cents from A = {:g} Hz, so the score may be a semitone out", cents,
                        transcription.reference_pitch));
    outcome.message = outputs.summary();
    return files;
}

Outcome carry_out(const Job& job, const Models& models, Settings& settings, std::vector<std::filesystem::path> inputs,
                  const std::string& recipe) {
    // An input that cannot be read is the first thing to know.
    if (std::error_code error; !std::filesystem::is_directory(job.input, error) && !is_stream(job.input))
        read_file(job.input, 1);
    if (!job.obstacle.empty()) throw Error(job.obstacle);
    inputs.push_back(job.input);
    open_targets(job.targets, inputs, job.rerun);
    JobOutputs outputs(job, recipe);
    Outcome outcome;
    if (const std::vector<Target> due = outputs.due(); !due.empty()) {
        std::vector<OutputFile> files = make_outputs(job, due, models, settings, outcome);
        // Only now is it known which players there are, and so which parts.
        std::vector<std::filesystem::path> parts;
        for (const OutputFile& file : files) {
            if (std::ranges::count(due, file.path, &Target::path) == 0) parts.push_back(file.path);
        }
        if (!parts.empty()) outputs.add(open_targets(targets_for(parts, Outputs::formats()), inputs, job.rerun));
        outcome.outputs = outputs.publish(std::move(files));
    }
    if (outcome.outputs.empty()) outcome = {Outcome::skipped, "done before"};
    outputs.explain_kept(outcome);
    return outcome;
}

Outcome run_with_recipe(const Job& job, const Models& models, Settings settings,
                        const std::vector<std::filesystem::path>& others, const std::string& recipe) {
    settings.transcribe.progress = [progress = settings.transcribe.progress](double share) {
        try {
            if (progress) progress(share);
        } catch (...) {
            throw Cancelled{std::current_exception()};
        }
    };
    try {
        return carry_out(job, models, settings, others, recipe);
    } catch (const Cancelled& cancelled) {
        std::rethrow_exception(cancelled.cause);
    } catch (const std::bad_alloc&) {
        return {Outcome::failed, "there is not enough memory"};
    } catch (const std::exception& error) {
        return {Outcome::failed, error.what()};
    }
}

}  // namespace

std::string Outcome::status_name() const { return std::array{"written", "skipped", "failed"}.at(status); }

std::string Outcome::full_message() const {
    std::string text = message;
    for (const std::string& remark : remarks) text += "; " + remark;
    return status == failed && !outputs.empty() ? text + "; wrote " + names_of(outputs) : text;
}

std::string names_of(const std::vector<Target>& targets) {
    std::string names;
    for (const Target& target : targets) names += (names.empty() ? "" : ", ") + target.path.string();
    return names;
}

Outcome run_job(const Job& job, const Models& models, Settings settings,
                const std::vector<std::filesystem::path>& others) {
    const std::string recipe = recipe_of(settings, models);
    return run_with_recipe(job, models, std::move(settings), others, recipe);
}

std::vector<Outcome> run_jobs(const std::vector<Job>& jobs, const Models& models, const Settings& settings,
                              const std::function<void(const Job&, const Outcome&)>& finished,
                              const std::vector<std::filesystem::path>& others) {
    const int threads = thread_count(settings.transcribe.hearing.threads);
    Settings each = settings;
    each.transcribe.hearing.threads = std::max(1, threads / std::max(1, count(jobs)));
    if (jobs.size() > 1) each.transcribe.progress = {};
    const std::string recipe = recipe_of(settings, models);
    std::vector<Outcome> outcomes(jobs.size());
    std::mutex reporting;
    const auto work = [&](int job) {
        outcomes[job] = run_with_recipe(jobs[job], models, each, others, recipe);
        const std::scoped_lock lock(reporting);
        if (finished) finished(jobs[job], outcomes[job]);
    };
    in_parallel(count(jobs), threads, work, jobs.size() > 1 ? settings.transcribe.progress : Progress());
    return outcomes;
}

}  // namespace earscore
