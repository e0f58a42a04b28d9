#include "collection/job_outputs.h"

#include <algorithm>
#include <list>
#include <set>

#include "pipeline/input_kind.h"
#include "posix/folders.h"
#include "posix/write_files.h"

namespace earscore {

namespace fs = std::filesystem;

JobOutputs::JobOutputs(const Job& job, const std::string& recipe)
    : job_(job), recipe_(digest_of(recipe + title_of(job.input))), input_(job.input) {
    add(job.targets);
}

void JobOutputs::add(const std::vector<Target>& targets) {
    for (const Target& target : targets) outputs_.push_back({target});
}

JobOutputs::Standing JobOutputs::standing_of(Output& output, Record& record) {
    if (std::error_code absent; !fs::exists(output.target.path, absent)) return Standing::missing;
    if (record.makings().empty()) return Standing::foreign;
    const auto is_done = [&](const Making& making) { return making.recipe == recipe_ && input_.gave(making, record); };
    const std::vector<Making> makings = record.true_makings();
    if (makings.empty()) return is_done(record.makings().back()) ? Standing::edited : Standing::changed;
    if (const auto done = std::find_if(makings.rbegin(), makings.rend(), is_done); done != makings.rend()) {
        if (job_.rerun == Rerun::resume) follow_input(*done, record);
        return Standing::done;
    }
    const Making own = record.making_from(job_.input);
    for (const Making& making : makings) {
        if (making.is_from_same_path(own) || input_.gave(making, record)) return Standing::out_of_date;
    }
    std::error_code harmless;
    output.other_input = record.input_path(makings.back());
    if (job_.input.is_relative())
        output.other_input = output.other_input.lexically_proximate(fs::current_path(harmless));
    return Standing::clash;
}

/// An input that has moved keeps its outputs, so that a later change of it is no clash.
void JobOutputs::follow_input(const Making& done, Record& record) {
    Making moved = record.making_from(job_.input);
    if (std::error_code absent; moved.is_from_same_path(done) || fs::exists(record.input_path(done), absent)) return;
    moved = {done.output, done.input, done.recipe, moved.relative_path, moved.absolute_path};
    if (std::ranges::any_of(record.makings(), [&](const Making& making) { return making.is_from_same_path(moved); }))
        return;
    try {
        record.add(moved);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a finished collection may be read-only
    }
}

bool JobOutputs::is_due(const Output& output) const {
    using enum Standing;
    const Standing standing = output.standing;
    if (job_.rerun == Rerun::redo) return standing != edited && standing != changed && standing != foreign;
    // The outputs of one name are all of one input.
    return (standing == missing || standing == out_of_date) &&
           std::ranges::count(outputs_, clash, &Output::standing) == 0;
}

std::vector<Target> JobOutputs::due() {
    if (!is_in_a_collection()) return job_.targets;
    for (Output& output : outputs_) {
        Record record(output.target.path);
        output.standing = standing_of(output, record);
    }
    std::vector<Target> targets;
    for (const Output& output : outputs_) {
        if (is_due(output)) targets.push_back(output.target);
    }
    if (!targets.empty()) {  // before it is transcribed, so that a change meanwhile leaves the outputs out of date
        Record record(targets.front().path);
        input_.digest(record);
    }
    return targets;
}

Making JobOutputs::making_of(const OutputFile& file, const std::string& input, const Record& record) const {
    const Making paths = record.making_from(job_.input);
    return {digest_of(file.bytes), input, recipe_, paths.relative_path, paths.absolute_path};
}

std::vector<Target> JobOutputs::publish(std::vector<OutputFile> files) {
    if (is_in_a_collection()) return publish_recorded(std::move(files));
    write_files(files, job_.rerun == Rerun::replace ? Existing::replace : Existing::keep);
    for (const OutputFile& file : files) {
        const Record record(file.path);
        record.attach(making_of(file, input_.stamp().text, record));
    }
    std::vector<Target> targets;
    for (const Output& output : outputs_) targets.push_back(output.target);
    return targets;
}

std::vector<Target> JobOutputs::publish_recorded(std::vector<OutputFile> files) {
    std::vector<Target> written;
    std::vector<OutputFile> fresh;
    std::vector<OutputFile> replacing;
    {
        std::set<fs::path> in_order;  // so that no two workers wait for each other
        for (const OutputFile& file : files)
            in_order.insert(true_path(file.path.parent_path() / ".") / file.path.filename());
        const std::list<Record::Lock> locks(in_order.begin(), in_order.end());
        due();
        for (const Output& output : outputs_) {
            const auto file = std::ranges::find(files, output.target.path, &OutputFile::path);
            if (file == files.end() || !is_due(output)) continue;
            Record record(file->path);
            record.add(making_of(*file, input_.digest(record), record));
            (output.standing == Standing::missing ? fresh : replacing).push_back(std::move(*file));
            written.push_back(output.target);
        }
        write_files(fresh, replacing);
    }
    for (const Target& target : written) {
        Record record(target.path);
        input_.digest(record);  // noted, so that the next run need not read the input
    }
    return written;
}

void JobOutputs::explain_kept(Outcome& outcome) const {
    const std::string advice = ", and so kept; move that away, or use another --out-dir";
    std::map<std::string, std::vector<Target>> refusals;
    for (const Output& output : outputs_) {
        const std::string name = output.target.path.string();
        if (output.standing == Standing::edited && job_.rerun == Rerun::resume) {
            outcome.remarks.push_back(name + ": changed since earscore wrote it, and kept");
        } else if (output.standing == Standing::edited || output.standing == Standing::changed) {
            refusals["changed since earscore wrote it" + advice].push_back(output.target);
        } else if (output.standing == Standing::foreign) {
            refusals["not on record as written by earscore" + advice].push_back(output.target);
        } else if (output.standing == Standing::clash && !is_due(output)) {
            refusals["made from another input, " + output.other_input.string() +
                     "; use another --out-dir, or --force to replace that"]
                .push_back(output.target);
        }
    }
    if (refusals.empty()) return;
    outcome.status = Outcome::failed;
    outcome.message.clear();
    for (const auto& [cause, targets] : refusals)
        outcome.message += (outcome.message.empty() ? "" : "; ") + names_of(targets) + ": " + cause;
}

}  // namespace earscore
