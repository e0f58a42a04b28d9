#include "learning/pairs.h"

#include <map>
#include <pugixml.hpp>
#include <set>

#include "collection/record.h"
#include "musicxml/printed_score.h"
#include "numeric/indices.h"
#include "pipeline/input_kind.h"
#include "posix/read_file.h"
#include "text/ascii.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

// A transcription differs from the heard notes only by its ornaments, and by what other options let through.
constexpr double least_own_difference = 0.1;

bool has_musicxml_extension(const fs::path& file) {
    const std::string extension = lower_case(file.extension().string());
    return extension == ".musicxml" || extension == ".mxl" || extension == ".xml";
}

bool is_named_as_score(const fs::path& file) { return file.stem().extension() == ".score"; }

fs::path without_extension(const fs::path& file) { return file.parent_path() / file.stem(); }

bool is_changed(Record& record) { return !record.makings().empty() && record.true_makings().empty(); }

Trust trust_in(const fs::path& score, const fs::path& played) {
    if (!is_signed_by_earscore(score)) return Trust::whole;
    Record record(score);
    if (is_changed(record)) return Trust::whole;
    if (!record.makings().empty()) {
        const fs::path origin = record.input_path(record.true_makings().back());
        std::error_code absent;
        if (has_audio_extension(origin) || fs::equivalent(origin, played, absent)) return Trust::none;
        Record origins_record(origin);
        const bool is_others_midi =
            has_midi_extension(origin) && fs::exists(origin, absent) && !is_signed_by_earscore(origin);
        if (is_others_midi || (fs::exists(origin, absent) && is_changed(origins_record))) return Trust::whole;
    }
    if (kind_of(score) == InputKind::midi) return Trust::none;
    // A transcription has the name of its input for a title.
    const std::string bytes = read_file(score);
    pugi::xml_document document;
    document.load_string((bytes.starts_with("PK") ? unpack_mxl(bytes) : bytes).c_str());
    const std::string title = document.first_element_by_path("score-partwise/work/work-title").child_value();
    return title == title_of(played) || title == title_of(score) ? Trust::none : Trust::doubtful;
}

class Scores {
public:
    explicit Scores(const std::vector<fs::path>& files) {
        for (const auto& has_extension : {has_musicxml_extension, has_midi_extension}) {
            for (const fs::path& file : files) {
                if (has_extension(file))
                    by_name_[without_extension(is_named_as_score(file) ? without_extension(file) : file)].push_back(
                        file);
            }
        }
    }

    /// Those of its name, and then of the names that it begins with: "etude_take2" takes "etude". MusicXML comes first.
    std::vector<fs::path> of(const fs::path& played) const {
        std::vector<fs::path> scores;
        for (std::string name = played.stem(); !name.empty();) {
            if (const auto found = by_name_.find(played.parent_path() / name); found != by_name_.end())
                scores.insert(scores.end(), found->second.begin(), found->second.end());
            const std::size_t cut = name.find_last_of("_-. ");
            name.resize(cut == std::string::npos ? 0 : cut);
        }
        std::erase_if(scores, [&](const fs::path& score) {
            return has_midi_extension(played) && has_midi_extension(score) && score.stem() == played.stem();
        });
        return scores;
    }

private:
    std::map<fs::path, std::vector<fs::path>> by_name_;
};

Pair pair_of(const fs::path& played, const std::vector<fs::path>& scores) {
    Pair pair{.played = played};
    for (const fs::path& score : scores) {
        const Trust trust = trust_in(score, played);
        if (pair.score.empty() || trust < pair.trust) pair = {.played = played, .score = score, .trust = trust};
        if (trust == Trust::whole) break;
    }
    return pair;
}

/// The MIDI files that belong to no recording and have a score. Where there are no recordings, one that has no score
/// and is none is a performance too, so that the lack is reported.
std::vector<Pair> performances_among(const std::vector<fs::path>& files, const Scores& scores,
                                     const std::vector<Pair>& recordings) {
    std::set<fs::path> taken;
    for (const Pair& pair : recordings) taken.insert({pair.score, pair.played, without_extension(pair.played)});
    std::map<fs::path, std::vector<fs::path>> free;  // with their scores
    std::set<fs::path> wanted;
    for (const fs::path& file : files) {
        if (!has_midi_extension(file) || is_named_as_score(file)) continue;
        if (taken.contains(file) || taken.contains(without_extension(file))) continue;
        free[file] = scores.of(file);
        wanted.insert(free[file].begin(), free[file].end());
    }
    const auto is_performance = [&](const fs::path& file) { return free.contains(file) && !free.at(file).empty(); };
    std::vector<Pair> pairs;
    for (const auto& [file, all] : free) {
        std::vector<fs::path> own = all;
        std::erase_if(own, is_performance);
        if (!all.empty() || (recordings.empty() && !wanted.contains(file))) pairs.push_back(pair_of(file, own));
    }
    return pairs;
}

Error own_output(const Pair& pair) {
    return Error{pair.score.string() + ": is earscore's own uncorrected output, and so cannot label " +
                 pair.played.filename().string() + "; correct it and save it in a notation program or a sequencer"};
}

}  // namespace

std::vector<Pair> find_pairs(const fs::path& source, const std::vector<fs::path>& files) {
    const Scores scores(files);
    std::vector<Pair> pairs;
    for (const fs::path& file : files) {
        if (has_audio_extension(file)) pairs.push_back(pair_of(file, scores.of(file)));
    }
    std::ranges::move(performances_among(files, scores, pairs), std::back_inserter(pairs));
    std::ranges::sort(pairs, {}, &Pair::played);
    std::multiset<fs::path> stems;
    for (const Pair& pair : pairs) stems.insert(without_extension(pair.played));
    for (Pair& pair : pairs) {
        const fs::path stem = without_extension(pair.played);
        pair.name = (stems.count(stem) > 1 ? pair.played : stem).lexically_relative(source);
    }
    return pairs;
}

void check_score(const Pair& pair) {
    if (pair.score.empty())
        throw Error(pair.played.string() + ": has no MusicXML or MIDI " + (pair.is_performance() ? "score" : "file") +
                    " of its name");
    if (pair.trust == Trust::none) throw own_output(pair);
}

Alignment align(const Pair& pair, const Models& models, int threads) {
    check_score(pair);
    Alignment alignment = align(pair.played, pair.score, models, {.threads = threads});
    const auto missed = std::ranges::count_if(alignment.notes, [](const AlignedNote& note) { return !note.played; });
    if (pair.trust == Trust::doubtful && alignment.transposition == 0 &&
        static_cast<double>(missed + count(alignment.added)) < least_own_difference * count(alignment.notes))
        throw own_output(pair);
    return alignment;
}

}  // namespace earscore
