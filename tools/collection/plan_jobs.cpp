#include <algorithm>
#include <map>
#include <set>

#include "collection/record.h"
#include "earscore/collection.h"
#include "pipeline/input_kind.h"
#include "posix/folders.h"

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

/// A MIDI file that earscore wrote is no new input, unless a folder of nothing else is given to be transcribed anew.
void drop_earlier_outputs(std::vector<Source>& found) {
    std::vector<Source> others;
    std::ranges::copy_if(found, std::back_inserter(others), [](const Source& source) {
        return !has_midi_extension(source.input) || !is_signed_by_earscore(source.input);
    });
    const auto is_of_this_collection = [](const Source& source) {
        return source.folder == source.input.parent_path() && Record(source.input).exists();
    };
    if (others.empty() && std::ranges::none_of(found, is_of_this_collection)) return;
    if (others.empty()) throw Error("holds only earlier outputs; name them, or use --out-dir, to transcribe them");
    found = std::move(others);
}

std::vector<Source> sources_under(const fs::path& folder, const fs::path& out_dir) {
    const FolderListing listing = list_folder(folder, out_dir);
    std::vector<Source> sources;
    for (const fs::path& file : listing.files) {
        if (has_music_extension(file))
            sources.push_back(
                {file, (out_dir.empty() ? file : out_dir / file.lexically_relative(folder)).parent_path(), false});
    }
    for (const auto& [path, cause] : listing.unreadable)
        sources.push_back({.input = path, .is_named = false, .obstacle = cause});
    if (sources.empty()) throw no_music();
    drop_earlier_outputs(sources);
    return sources;
}

std::vector<Source> find_sources(const std::vector<fs::path>& inputs, const fs::path& out_dir) {
    std::vector<Source> sources;
    for (const fs::path& input : inputs) {
        if (std::error_code error; !fs::is_directory(input, error)) {
            sources.push_back({input, out_dir.empty() ? input.parent_path() : out_dir});
            continue;
        }
        try {
            std::ranges::move(sources_under(input, out_dir), std::back_inserter(sources));
        } catch (const Error& error) {
            sources.push_back({.input = input, .is_named = false, .obstacle = error.what()});
        }
    }
    std::set<fs::path> seen;
    std::erase_if(sources, [&](const Source& source) {
        return !seen.insert(fs::absolute(source.input).lexically_normal()).second;
    });
    return sources;
}

void name_apart(std::vector<Source>& sources) {
    for (bool clash = true; clash;) {
        std::map<fs::path, std::vector<Source*>> by_stem;
        for (Source& source : sources) {
            if (source.obstacle.empty())
                by_stem[true_path(source.folder / ".") / source.stem().filename()].push_back(&source);
        }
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
    name_apart(sources);
    const bool is_collection = sources.size() > 1 || (!sources.empty() && !sources.front().is_named);
    const Rerun rerun = is_collection ? (force ? Rerun::redo : Rerun::resume) : (force ? Rerun::replace : Rerun::fail);
    std::set<fs::path> all_inputs;
    for (const Source& source : sources) all_inputs.insert(true_path(source.input));
    std::vector<Job> jobs;
    for (const Source& source : sources) {
        Job job{source.input, {}, rerun, source.obstacle};
        for (const Format format : std::set(formats.begin(), formats.end())) {
            if (!source.obstacle.empty()) break;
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
        }
    }
    return open;
}

}  // namespace earscore
