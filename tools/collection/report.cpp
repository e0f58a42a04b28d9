#include <fmt/format.h>

#include "collection/record.h"
#include "earscore/collection.h"
#include "numeric/indices.h"
#include "posix/folders.h"
#include "posix/read_file.h"
#include "text/table_cell.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view report_header = "input\tstatus\tmessage\n";

}  // namespace

bool is_job_report(const fs::path& path) {
    std::error_code error;
    return fs::file_size(path, error) > 0 && !error && read_file(path, report_header.size()) == report_header;
}

std::string to_report(const std::vector<Job>& jobs, const std::vector<Outcome>& outcomes) {
    std::string table(report_header);
    for (int job = 0; job < count(jobs); ++job)
        table += fmt::format("{}\t{}\t{}\n", table_cell(jobs[job].input.string()), outcomes[job].status_name(),
                             table_cell(outcomes[job].full_message()));
    return table;
}

void check_report_path(const fs::path& path, const std::vector<Job>& jobs, const std::vector<fs::path>& others) {
    std::vector<fs::path> inputs = others;
    for (const Job& job : jobs) {
        inputs.push_back(job.input);
        for (const Target& target : job.targets) {
            if (target.path.filename() == path.filename() && true_path(target.path) == true_path(path))
                throw Error(path.string() + " is an output of " + job.input.string() +
                            "; give the report another name");
        }
    }
    open_targets({{path}}, inputs, Rerun::replace);
    if (std::error_code absent; !fs::exists(path, absent)) return;
    Record record(path);
    if (is_job_report(path) && (record.makings().empty() || !record.true_makings().empty())) return;
    if (jobs.size() == 1 && (jobs.front().rerun == Rerun::fail || jobs.front().rerun == Rerun::replace)) {
        open_targets({{path}}, {}, jobs.front().rerun);
        return;
    }
    throw Error(path.string() + " is not a report as earscore wrote it, and is kept; give the report another name");
}

void write_report(const fs::path& path, const std::vector<Job>& jobs, const std::vector<Outcome>& outcomes) {
    check_report_path(path, jobs);
    const std::string table = to_report(jobs, outcomes);
    write_files({{path, table}}, Existing::replace);
    Record(path).attach({.output = digest_of(table)});
}

}  // namespace earscore
