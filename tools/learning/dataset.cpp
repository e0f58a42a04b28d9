#include <fmt/format.h>

#include <mutex>
#include <set>

#include "collection/recipe.h"
#include "collection/record.h"
#include "inference/network.h"
#include "learning/labelling.h"
#include "learning/musicnet.h"
#include "numeric/indices.h"
#include "posix/parallel.h"
#include "text/table_cell.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

/// For the digest of labels that were found in a set without a record, and so may hold corrections.
constexpr const char* unknown_labels = "unknown";

const Labelling& labelling_of(const Pair& pair) { return pair.is_performance() ? of_performances : of_recordings; }

/// `files` are an entry's, as `Labelling::paths` gives them.
bool may_be_corrected(const std::vector<fs::path>& files) {
    return std::any_of(files.begin(), files.end() - 1,
                       [](const fs::path& file) { return fs::exists(file) && Record(file).true_makings().empty(); });
}

/// Brings a set into step with its recordings and performances. Its functions may run side by side.
class SetKeeper {
public:
    SetKeeper(fs::path set, const Models& models, const DatasetOptions& options)
        : set_(std::move(set)), models_(models), options_(options), hearing_(digest_of(models.hearing())) {}

    DatasetEntry keep_up(const Pair& pair) {
        DatasetEntry entry{.name = pair.name, .labels = "none"};
        try {
            update(pair);
            entry = labelling_of(pair).entry(set_, pair.name);
        } catch (const Error& error) {
            entry.failure = error.what();
        } catch (const fs::filesystem_error& error) {
            entry.failure = error.path1().string() + ": " + error.code().message();
        }
        const std::scoped_lock lock(mutex_);
        if (options_.finished) options_.finished(entry);
        return entry;
    }

    /// Call it when every pair has been kept up. What came from a folder that cannot be read now stays.
    void drop_orphans(const Labelling& labelling, const std::vector<Pair>& pairs,
                      const std::vector<std::string>& unread_folders) {
        std::set<std::string> present;
        for (const Pair& pair : pairs) {
            if (&labelling_of(pair) == &labelling) present.insert(pair.name);
        }
        for (const std::string& name : labelling.names(set_)) {
            const auto is_its = [&](const std::string& folder) { return name.starts_with(folder + "/"); };
            if (present.contains(name) || std::ranges::any_of(unread_folders, is_its)) continue;
            const std::vector<fs::path> files = labelling.paths(set_, name);
            if (!may_be_corrected(files) && labelled_.contains(Record(files.front()).makings().back().input)) {
                remove(files);  // it was only renamed
            } else {
                retire(files, name + ": is no longer in the folder");
            }
        }
    }

private:
    void update(const Pair& pair) {
        const std::vector<fs::path> files = labelling_of(pair).paths(set_, pair.name);
        Record record(files.front());
        FileContent played(pair.played);
        Making making = record.making_from(pair.played);
        making.input = naming(pair.played, [&] { return played.digest(record); });
        making.recipe = score_digest(pair) + settings_digest(pair);
        if (!fs::exists(files.front()) || !keeps_or_withdraws(pair, files, record, making)) {
            const std::vector<OutputFile> outputs = labelling_of(pair).label(pair, set_, models_, options_);
            // Beside the labels that are gone there may be others, which would pass for part of the new ones.
            if (may_be_corrected(files)) retire(files, pair.name + ": is labelled anew");
            remove(files);
            for (const OutputFile& output : outputs) {
                if (output.path == files.back()) continue;
                making.output = digest_of(output.bytes);
                Record(output.path).add(making);
            }
            write_files(outputs, Existing::replace);
        }
        const std::scoped_lock lock(mutex_);
        labelled_.insert(making.input);
    }

    /// True if the labels that are there stay. If not, they are taken out, so that none are left if new ones fail.
    bool keeps_or_withdraws(const Pair& pair, const std::vector<fs::path>& files, Record& record, const Making& now) {
        if (record.makings().empty() && !options_.force) adopt(pair, files, record, now);
        const Making earlier = record.makings().empty() ? Making{} : record.makings().back();
        const bool is_corrected = may_be_corrected(files);
        if (earlier.input == now.input && fs::exists(files.back()) && pair.trust != Trust::none && !options_.force) {
            if (earlier.recipe == now.recipe || pair.score.empty()) return true;
            if (is_corrected && earlier.recipe.starts_with(score_digest(pair))) return true;
            if (is_corrected)
                throw Error(pair.score.string() + ": has changed since it was labelled, and the labels may hold " +
                            "corrections; use --force to label it again");
        }
        if (!pair.is_performance()) models_.hearing().load();  // a damaged model must not empty the set
        if (is_corrected) {
            retire(files, pair.name + (earlier.input == now.input || options_.force ? ": its labels are withdrawn"
                                                                                    : ": its labels do not fit it"));
        } else {
            remove(files);
        }
        return false;
    }

    /// Gives a record to labels that have none, as those of version 0.2, if they are of this playing.
    void adopt(const Pair& pair, const std::vector<fs::path>& files, Record& record, Making making) const {
        if (!fs::exists(files.back()) || !labelling_of(pair).fits(pair, set_, models_, options_.threads)) return;
        making.output = unknown_labels;
        if (!pair.score.empty() && fs::last_write_time(pair.score) > fs::last_write_time(files.front()))
            making.recipe.clear();
        record.add(making);
    }

    static std::string score_digest(const Pair& pair) {
        return pair.score.empty() ? "none" : naming(pair.score, [&] { return digest_of_file(pair.score); });
    }

    std::string settings_digest(const Pair& pair) const {
        return digest_of(fmt::format("{} {} {}", EARSCORE_VERSION, options_.least_confidence,
                                     pair.is_performance() ? "" : hearing_));
    }

    static void remove(const std::vector<fs::path>& files) {
        for (const fs::path& file : files) {
            fs::remove(file);
            Record(file).remove();
        }
    }

    /// Into retired/1, or the first such folder that has room for them.
    void retire(const std::vector<fs::path>& files, const std::string& cause) {
        fs::path folder;
        const auto place_of = [&](const fs::path& file) { return folder / file.lexically_relative(set_); };
        for (int number = 1;
             folder.empty() ||
             std::ranges::any_of(files, [&](const fs::path& file) { return fs::exists(place_of(file)); });
             ++number)
            folder = set_ / "retired" / std::to_string(number);
        for (const fs::path& file : files) {
            if (!fs::exists(file)) continue;
            fs::create_directories(place_of(file).parent_path());
            fs::rename(file, place_of(file));
        }
        remove(files);
        const std::scoped_lock lock(mutex_);
        if (options_.remark) options_.remark(cause + "; what the set had of it is now in " + folder.string());
    }

    fs::path set_;
    const Models& models_;
    const DatasetOptions& options_;
    std::string hearing_;  // its digest
    std::mutex mutex_;
    std::set<std::string> labelled_;  // the digests of the files that have labels
};

void claim_set(const fs::path& set, const fs::path& source) {
    const fs::path earlier = source_of(set);
    if (earlier.empty() && fs::exists(set) && !fs::is_empty(set))
        throw Error(set.string() + ": holds other files; a data set needs a folder of its own");
    if (!earlier.empty() && earlier != true_path(source) && fs::exists(earlier))
        throw Error(set.string() + ": is the data set of " + earlier.string());
    note_source(set, source);
}

std::string report_of(const std::vector<DatasetEntry>& entries) {
    std::string report = "name\tlabels\tseconds\tseconds_kept\tnotes\tfailure\n";
    for (const DatasetEntry& entry : entries)
        report += fmt::format("{}\t{}\t{:.1f}\t{:.1f}\t{}\t{}\n", table_cell(entry.name), entry.labels, entry.length,
                              entry.kept, entry.notes, table_cell(entry.failure));
    return report;
}

}  // namespace

std::vector<DatasetEntry> make_dataset(const fs::path& source, const fs::path& set, const Models& models,
                                       const DatasetOptions& options) {
    const FolderListing listing = naming(source, [&] { return list_folder(source, set); });
    std::vector<Pair> pairs = find_pairs(source, listing.files);
    std::erase_if(pairs, [&](const Pair& pair) { return pair.is_performance() && !options.with_performances; });
    if (pairs.empty() && listing.unreadable.empty())
        throw Error(source.string() + ": holds no recordings" + (options.with_performances ? " or performances" : ""));
    claim_set(set, source);

    // A recording is heard on all the cores, and a performance is aligned on one.
    SetKeeper keeper(set, models, options);
    std::vector<DatasetEntry> entries(pairs.size());
    for (const bool performances : {false, true}) {
        in_parallel(count(pairs), performances ? options.threads : 1, [&](int pair) {
            if (pairs[pair].is_performance() == performances) entries[pair] = keeper.keep_up(pairs[pair]);
        });
    }
    std::vector<std::string> unread_folders;
    for (const auto& [path, cause] : listing.unreadable) {
        unread_folders.push_back(path.lexically_relative(source));
        entries.push_back({.name = unread_folders.back(), .labels = "none", .failure = path.string() + ": " + cause});
        if (options.finished) options.finished(entries.back());
    }
    keeper.drop_orphans(of_recordings, pairs, unread_folders);
    if (options.with_performances) keeper.drop_orphans(of_performances, pairs, unread_folders);
    write_files({{set / "report.tsv", report_of(entries)}}, Existing::replace);
    return entries;
}

}  // namespace earscore
