#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "drawing/heat_map.h"
#include "drawing/piano_roll.h"
#include "explanation/perturbation.h"
#include "explanation/probe.h"
#include "json/json_layout.h"
#include "numeric/indices.h"
#include "posix/parallel.h"

namespace earscore {
namespace {

using Labels = std::vector<std::array<std::int64_t, aspect_count>>;
using Shares = std::array<double, aspect_count>;

constexpr int usual_variants = 10;
constexpr Seconds shown_length = 15;

/// The product's final labels for each note, in the order given. A note's "beat" is whether it is on a downbeat, on
/// another beat, or between.
Labels labels_of(const Performance& performance, const Models& models, const Hints& hints) {
    std::vector<int> order(performance.notes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](int note) { return std::pair(performance.notes[note].onset, performance.notes[note].pitch); });
    Transcription read{.performance = performance};
    sort_notes(read.performance.notes);
    read = complete(std::move(read), models, hints);
    Labels labels(order.size());
    for (int note = 0; note < count(order); ++note) {
        const NoteRhythm& rhythm = read.notes[note].rhythm;
        const Beat& beat = read.grid.beat_at(rhythm.onset.to_double());
        labels[order[note]] = {static_cast<int>(read.notes[note].staff.hand),
                               key_at(read.keys, read.performance.notes[note].onset).fifths,
                               100 * beat.signature.numerator + beat.signature.denominator,
                               (rhythm.value * 5040).floor(), rhythm.onset.is_whole() ? (beat.downbeat ? 2 : 1) : 0};
    }
    return labels;
}

Shares changed_shares(const Labels& before, const Labels& after) {
    Shares shares{};
    for (int note = 0; note < count(before); ++note) {
        for (int aspect = 0; aspect < aspect_count; ++aspect)
            shares.at(aspect) += before[note].at(aspect) != after[note].at(aspect) ? 1.0 / count(before) : 0;
    }
    return shares;
}

std::vector<Perturbation> chosen_perturbations(const std::vector<std::string>& only) {
    const std::vector<Perturbation> all = study_perturbations();
    std::vector<Perturbation> chosen;
    for (const std::string& name : only) {
        const std::size_t before = chosen.size();
        std::ranges::copy_if(all, std::back_inserter(chosen), [&](const Perturbation& one) {
            return one.name() == name || (name == "single" && one.name().find('+') == std::string::npos);
        });
        if (chosen.size() == before)
            throw Error("\"" + name +
                        "\" is not \"single\" or a perturbation such as velocity-64, length-0.2 or pitch-24");
    }
    return only.empty() ? all : chosen;
}

std::uint64_t seed_of(const ExplainOptions& options, int piece, int draw) {
    return (options.seed * 10'007 + piece) * 10'007 + draw;
}

/// Where velocity cannot reach a label, a perturbation is the same as without it, and is worked out only once.
std::map<Perturbation, Shares> measure(const std::vector<Transcription>& pieces,
                                       const std::vector<Perturbation>& wanted, bool ignores, int draws,
                                       const Models& models, const ExplainOptions& options) {
    const auto effective = [&](Perturbation one) {
        return ignores ? Perturbation{0, false, one.length, one.pitch, one.in_octaves} : one;
    };
    std::set<Perturbation> distinct;
    for (const Perturbation& one : wanted) distinct.insert(effective(one));
    distinct.erase(Perturbation{});
    const std::vector runs(distinct.begin(), distinct.end());
    std::vector<Labels> originals(pieces.size());
    in_parallel(count(pieces), options.threads,
                [&](int piece) { originals[piece] = labels_of(pieces[piece].performance, models, options.hints); });
    std::vector<Shares> results(runs.size() * pieces.size() * draws);
    in_parallel(
        count(results), options.threads,
        [&](int task) {
            const int piece = task / draws / count(runs);
            const Performance variant = perturbed(pieces[piece].performance, runs[task / draws % count(runs)],
                                                  seed_of(options, piece, task % draws));
            results[task] = changed_shares(originals[piece], labels_of(variant, models, options.hints));
        },
        options.progress);

    std::map<Perturbation, Shares> means;
    for (int task = 0; task < count(results); ++task) {
        for (int aspect = 0; aspect < aspect_count; ++aspect)
            means[runs[task / draws % count(runs)]].at(aspect) += results[task].at(aspect) / draws / count(pieces);
    }
    for (const Perturbation& one : wanted) means[one] = means[effective(one)];
    return means;
}

void draw_table(Picture& picture, const std::vector<Perturbation>& wanted,
                const std::map<Perturbation, Shares>& shares) {
    HeatMap table{"Labels changed, in percent", {aspect_names.begin(), aspect_names.end()}};
    for (const Perturbation& one : wanted) {
        if (one.name().find('+') == std::string::npos) table.columns.push_back(one.name());
    }
    for (int aspect = 0; aspect < aspect_count; ++aspect) {
        for (const Perturbation& one : wanted) {
            if (one.name().find('+') == std::string::npos) table.percentages.push_back(100 * shares.at(one).at(aspect));
        }
    }
    if (!table.columns.empty()) draw_heat_map(picture, picture.add_row(200, 50), table);
}

void draw_pairs(Picture& picture, const std::map<Perturbation, Shares>& shares) {
    std::vector<Perturbation> down;
    std::vector<Perturbation> across;
    for (const Perturbation& one : study_perturbations()) {
        if (one.by_chord || one.in_octaves || one.name().find('+') != std::string::npos) continue;
        if (one.pitch == 0) down.push_back(one);
        if (one.velocity == 0) across.push_back(one);
    }
    const Box row = picture.add_row(290, 60);
    for (int aspect = 0; aspect < 3; ++aspect) {
        HeatMap map{fmt::format("Pairs: {}", aspect_names.at(aspect))};
        for (const Perturbation& column : across) map.columns.push_back(column.name());
        for (const Perturbation& line : down) {
            map.rows.push_back(line.name());
            for (const Perturbation& column : across) {
                const bool is_a_pair = line.length == 1 || column.length == 1;
                const Perturbation both{line.velocity, false, line.length * column.length, column.pitch};
                map.percentages.push_back(is_a_pair ? std::optional(100 * shares.at(both).at(aspect)) : std::nullopt);
            }
        }
        draw_heat_map(picture, {row.left + aspect * row.width / 3, row.top, row.width / 3 - 10, row.height}, map);
    }
}

void draw_hands(Picture& picture, const Performance& performance, const std::vector<Perturbation>& wanted,
                const Models& models, const ExplainOptions& options) {
    const Labels before = labels_of(performance, models, options.hints);
    for (const Perturbation& one : {Perturbation{}, {.velocity = 64}, {.length = 0.2}, {.pitch = 12}}) {
        if (one != Perturbation{} && std::ranges::count(wanted, one) == 0) continue;
        const Performance variant = perturbed(performance, one, seed_of(options, 0, 0));
        const Labels after = labels_of(variant, models, options.hints);
        std::vector<RollNote> notes;
        for (int note = 0;
             note < count(after) && variant.notes[note].onset < variant.notes.front().onset + shown_length; ++note)
            notes.push_back({variant.notes[note], colour_of(static_cast<Hand>(after[note][0])), "",
                             after[note][0] != before[note][0]});
        draw_piano_roll(
            picture, notes,
            {.heading = one == Perturbation{} ? "The opening as played: the right hand is blue, and the left orange"
                                              : "After " + one.name() + ": outlined notes have changed hands"});
    }
}

}  // namespace

Explanation explain_robustness(const std::vector<Transcription>& pieces, const Models& models,
                               const ExplainOptions& options) {
    if (pieces.empty()) throw Error("there are no pieces to perturb");
    std::ranges::for_each(pieces, check_complete);
    const std::vector<Perturbation> wanted = chosen_perturbations(options.only);
    const int draws = options.draws > 0 ? options.draws : usual_variants;
    const bool ignores = ignores_velocity(pieces.front(), models);
    const std::map<Perturbation, Shares> shares = measure(pieces, wanted, ignores, draws, models, options);

    Json json{{"analysis", "robustness"}, {"seed", options.seed},        {"draws", draws},
              {"pieces", pieces.size()},  {"ignores_velocity", ignores}, {"changed", Json::array()}};
    Json singles = Json::array();
    for (const Perturbation& one : wanted) {
        Json& row = json["changed"].emplace_back(Json{{"perturbation", one.name()}});
        for (int aspect = 0; aspect < aspect_count; ++aspect)
            row[aspect_names.at(aspect)] = std::round(1e5 * shares.at(one).at(aspect)) / 1e5;
        if (!options.only.empty() || one.name().find('+') == std::string::npos) singles.push_back(row);
    }
    const std::string caption = fmt::format("The share of notes whose label changes, over {} draw{} and {} piece{}.{}",
                                            draws, draws == 1 ? "" : "s", pieces.size(), pieces.size() == 1 ? "" : "s",
                                            ignores ? " These networks ignore velocity by construction." : "");
    Picture picture("Robustness: " + pieces.front().title + (pieces.size() > 1 ? " and others" : ""), caption);
    draw_table(picture, wanted, shares);
    if (options.only.empty()) draw_pairs(picture, shares);
    draw_hands(picture, pieces.front().performance, wanted, models, options);
    return {laid_out(json), as_table(json["changed"]), picture.svg(), caption + "\n" + as_columns(singles)};
}

}  // namespace earscore
