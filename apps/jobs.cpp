#include "jobs.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace earscore::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 7> format_names{"musicxml", "mxl", "pdf", "svg", "mid", "json", "tsv"};

/// What a folder is searched for. A file that is named is taken whatever it is called.
constexpr auto music_extensions = std::to_array<std::string_view>(
    {"3gp", "aac", "ac3", "aif",  "aifc", "aiff", "amr", "ape", "au",   "avi", "caf", "flac",
     "kar", "m4a", "m4v", "mid",  "midi", "mka",  "mkv", "mov", "mp2",  "mp3", "mp4", "mpeg",
     "mpg", "oga", "ogg", "opus", "rmi",  "smf",  "w64", "wav", "webm", "wma", "wmv", "wv"});

/// In lower case, without a leading dot.
std::string plain(std::string extension) {
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return extension.substr(std::min(extension.size(), extension.find_first_not_of(". ")));
}

Format format_named(const std::string& name, const std::string& context) {
    const std::string wanted = plain(name) == "midi" ? "mid" : plain(name) == "xml" ? "musicxml" : plain(name);
    const auto* found = std::ranges::find(format_names, wanted);
    if (found == format_names.end())
        throw WrongCall(context + ": the format must be musicxml, mxl, pdf, svg, mid, json or tsv");
    return static_cast<Format>(found - format_names.begin());
}

/// `stem` is the outputs' path without an extension.
Job job_for(const fs::path& input, const fs::path& stem, const std::set<Format>& formats) {
    Job job{input};
    for (const Format format : formats)
        job.targets.push_back(
            {stem.string() + "." + std::string(format_names.at(static_cast<std::size_t>(format))), format});
    return job;
}

void add_folder(const fs::path& folder, const fs::path& out_dir, const std::set<Format>& formats,
                std::vector<Job>& jobs) {
    std::set<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        std::error_code absent;
        if (entry->path().filename().string().starts_with('.') || fs::equivalent(entry->path(), out_dir, absent)) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory(absent) &&
                   std::ranges::count(music_extensions, plain(entry->path().extension())) > 0) {
            files.insert(entry->path());
        }
    }
    if (error || files.empty())
        jobs.push_back(
            {folder, {}, error ? "cannot be read (" + error.message() + ")" : "holds no audio, video or MIDI files"});
    for (const fs::path& file : files) {
        jobs.push_back(job_for(
            file, (out_dir.empty() ? fs::path(file) : out_dir / file.lexically_relative(folder)).replace_extension(),
            formats));
    }
}

fs::path identity(const fs::path& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : resolved;
}

void find_obstacles(std::vector<Job>& jobs, const TranscribeArguments& arguments) {
    std::set<fs::path> inputs{identity(arguments.taps)};
    for (const Job& job : jobs) inputs.insert(identity(job.input));
    std::map<fs::path, const Job*> writers;
    for (Job& job : jobs) {
        for (const Target& target : job.targets) {
            std::error_code error;
            const fs::path file = identity(target.path);
            const Job* writer = writers.try_emplace(file, &job).first->second;
            if (inputs.contains(file)) {
                job.obstacle = target.path.string() + " is an input, and is never replaced; use -o or --out-dir";
            } else if (writer != &job) {
                job.obstacle = target.path.string() + " is also the output of " + writer->input.string() +
                               "; transcribe them apart";
            } else if (fs::is_directory(file, error)) {
                job.obstacle = target.path.string() + " is a folder";
            } else if (!arguments.force && fs::exists(file, error)) {
                job.obstacle = target.path.string() + " exists; use --force to replace it";
            }
            if (!job.obstacle.empty()) break;
        }
    }
}

}  // namespace

std::vector<Job> plan_jobs(const TranscribeArguments& arguments) {
    std::vector<Job> jobs;
    std::error_code error;
    if (!arguments.outputs.empty()) {
        if (arguments.inputs.size() > 1 || fs::is_directory(arguments.inputs.front(), error))
            throw WrongCall("-o takes one input file; for several, use --out-dir");
        Job& job = jobs.emplace_back(Job{arguments.inputs.front()});
        for (const fs::path output : arguments.outputs) {
            if (std::ranges::count(job.targets, output, &Target::path) == 0)
                job.targets.push_back({output, format_named(output.extension(), output)});
        }
    } else {
        std::set<Format> formats;
        for (const std::string& name : arguments.formats) formats.insert(format_named(name, "--format " + name));
        const fs::path out_dir = arguments.out_dir;
        for (const fs::path input : arguments.inputs) {
            if (fs::is_directory(input, error)) {
                add_folder(input, out_dir, formats, jobs);
            } else {
                jobs.push_back(
                    job_for(input, (out_dir.empty() ? input.parent_path() : out_dir) / input.stem(), formats));
            }
        }
    }
    std::set<fs::path> seen;
    std::erase_if(jobs, [&](const Job& job) { return !seen.insert(job.input.lexically_normal()).second; });
    find_obstacles(jobs, arguments);
    return jobs;
}

}  // namespace earscore::cli
