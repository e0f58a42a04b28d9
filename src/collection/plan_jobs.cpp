#include <map>
#include <set>

#include "earscore/collection.h"
#include "formats/folders.h"
#include "formats/midi_track.h"
#include "formats/text.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

struct Source {
    fs::path input;
    fs::path folder;       // of its outputs
    bool is_named = true;  // by the user, not found in a folder
    int detail = 0;        // of its outputs' name: the stem; the whole name; then with more and more of its folders
    std::string obstacle;

    fs::path stem() const {
        if (detail == 0) return folder / input.stem();
        std::string name = input.filename();
        fs::path parent = fs::absolute(input).lexically_normal().parent_path();
        for (int level = 1; level < detail; ++level, parent = parent.parent_path())
            name.insert(0, parent.filename().string() + "-");
        return folder / name;
    }
};

std::vector<Source> find_sources(const std::vector<fs::path>& inputs, const fs::path& out_dir) {
    std::vector<Source> sources;
    for (const fs::path& input : inputs) {
        if (std::error_code error; !fs::is_directory(input, error)) {
            sources.push_back({input, out_dir.empty() ? input.parent_path() : out_dir});
            continue;
        }
        try {
            for (const fs::path& file : music_under(input, out_dir))
                sources.push_back(
                    {file, (out_dir.empty() ? file : out_dir / file.lexically_relative(input)).parent_path(), false});
        } catch (const Error& error) {
            sources.push_back({.input = input, .obstacle = error.what()});
        }
    }
    std::set<fs::path> seen;
    std::erase_if(sources, [&](const Source& source) {
        return !seen.insert(fs::absolute(source.input).lexically_normal()).second;
    });
    return sources;
}

/// A MIDI file that an earlier run made of another file beside it is no new input.
void drop_own_results(std::vector<Source>& sources) {
    std::multiset<fs::path> stems;
    for (const Source& source : sources) stems.insert({source.input, source.input.parent_path() / source.input.stem()});
    std::erase_if(sources, [&](const Source& source) {
        const bool has_sibling = stems.count(source.input.parent_path() / source.input.stem()) > 1;
        std::error_code error;
        return !source.is_named && has_sibling && has_midi_extension(source.input) &&
               fs::file_size(source.input, error) > 0 && !error &&
               read_file(source.input, 64).find(midi_maker) != std::string::npos;
    });
}

void name_apart(std::vector<Source>& sources) {
    for (bool clash = true; clash;) {
        std::map<fs::path, std::vector<Source*>> by_stem;
        for (Source& source : sources)
            by_stem[true_path(source.folder / ".") / source.stem().filename()].push_back(&source);
        clash = false;
        for (const auto& [stem, sharers] : by_stem) {
            for (Source* source : sharers) source->detail += sharers.size() > 1 ? 1 : 0;
            clash |= sharers.size() > 1;
        }
    }
}

}  // namespace

std::vector<Job> plan_jobs(const std::vector<fs::path>& inputs, const fs::path& out_dir,
                           const std::vector<Format>& formats, bool force) {
    std::vector<Source> sources = find_sources(inputs, out_dir);
    drop_own_results(sources);
    name_apart(sources);
    const bool is_collection = sources.size() > 1 || (!sources.empty() && !sources.front().is_named);
    std::set<fs::path> all_inputs;
    for (const Source& source : sources) all_inputs.insert(true_path(source.input));
    std::vector<Job> jobs;
    for (const Source& source : sources) {
        Job job{source.input,
                {},
                force           ? Rerun::replace
                : is_collection ? Rerun::resume
                                : Rerun::fail,
                source.obstacle};
        for (const Format format : std::set(formats.begin(), formats.end())) {
            job.targets.push_back({source.stem().string() + "." + to_string(format), format});
            if (job.obstacle.empty() && all_inputs.contains(true_path(job.targets.back().path)))
                job.obstacle =
                    job.targets.back().path.string() + " is an input, and is never replaced; use -o or --out-dir";
        }
        jobs.push_back(std::move(job));
    }
    return jobs;
}

std::vector<Target> targets_for(const std::vector<fs::path>& outputs, const std::vector<Format>& allowed) {
    std::vector<Target> targets;
    std::set<fs::path> seen;
    for (const fs::path& output : outputs) {
        try {
            if (seen.insert(true_path(output)).second)
                targets.push_back({output, parse_format(output.extension().string(), allowed)});
        } catch (const Error& error) {
            throw Error(output.string() + ": " + error.what());
        }
    }
    return targets;
}

std::vector<Target> open_targets(const std::vector<Target>& targets, const std::vector<fs::path>& inputs, Rerun rerun) {
    std::vector<Target> open;
    for (const Target& target : targets) {
        std::error_code error;
        const bool exists = fs::exists(target.path, error);
        for (const fs::path& input : inputs) {
            if (exists && fs::equivalent(input, target.path, error))
                throw Error(target.path.string() + " is an input, and is never replaced");
        }
        if (fs::is_directory(target.path, error)) throw Error(target.path.string() + " is a folder");
        if (exists && !fs::is_regular_file(target.path, error)) throw Error(target.path.string() + " is not a file");
        if (!exists || rerun == Rerun::replace) {
            open.push_back(target);
        } else if (rerun == Rerun::fail) {
            throw Error(target.path.string() + " exists; use --force to replace it");
        } else if (fs::last_write_time(target.path, error) < fs::last_write_time(inputs.front(), error)) {
            throw Error(target.path.string() + " exists, and is older than its input; use --force to replace it");
        }
    }
    return open;
}

}  // namespace earscore
