#include "explanation/influence.h"

#include <fmt/format.h>

#include "drawing/piano_roll.h"
#include "json/json_layout.h"
#include "posix/parallel.h"

namespace earscore {
namespace {

using Matrix = std::vector<std::vector<double>>;

constexpr int usual_draws = 100;
constexpr int batch_size = 20;
constexpr int sample_size = 12;
constexpr int joint_reach = 4;  // notes on either side
constexpr std::array feature_names{"velocity", "length"};

/// A row a draw, with each factor's mean taken off. Returns the variants.
std::vector<Performance> draw_variants(const Performance& base, const std::vector<Factor>& factors, int first_note,
                                       Matrix& values, Random& random) {
    std::vector variants(values.size(), base);
    for (int factor = 0; factor < count(factors); ++factor) {
        double mean = 0;
        for (int draw = 0; draw < count(values); ++draw) {
            Note& note = variants[draw].notes[factors[factor].note - first_note];
            const bool is_velocity = factors[factor].feature == Factor::velocity;
            if (is_velocity) note.velocity = random.between(1, 127);
            values[draw].push_back(is_velocity ? note.velocity / 16.0 : random.uniform(-2, 1));
            if (!is_velocity) note.offset = note.onset + (note.offset - note.onset) * std::exp2(values[draw].back());
            mean += values[draw].back() / count(values);
        }
        for (auto& row : values) row.back() -= mean;
    }
    return variants;
}

/// (X'X)^-1 X', by Gauss-Jordan elimination, which needs no pivots on a positive definite matrix.
Matrix least_squares_weights(const Matrix& values) {
    const int size = count(values.front());
    Matrix rows(size, std::vector<double>(size));
    for (int i = 0; i < size; ++i) {
        rows[i][i] = 1e-9;
        for (const auto& draw : values) {
            for (int j = 0; j < size; ++j) rows[i][j] += draw[i] * draw[j];
            rows[i].push_back(draw[i]);
        }
    }
    for (int i = 0; i < size; ++i) {
        for (const double pivot = rows[i][i]; double& value : rows[i]) value /= pivot;
        for (int other = 0; other < size; ++other) {
            const double share = other == i ? 0 : rows[other][i];
            for (int j = 0; j < count(rows[i]); ++j) rows[other][j] -= share * rows[i][j];
        }
    }
    for (auto& row : rows) row.erase(row.begin(), row.begin() + size);
    return rows;
}

void add_explained(Fit& fit, const Matrix& values, const std::vector<Table>& outputs) {
    for (int aspect = 0; aspect < aspect_count; ++aspect) {
        double total = 0;
        double fitted = 0;
        for (int note = 0; note < fit.window.size(); ++note) {
            for (int column = aspect_heads.at(aspect).first; column < aspect_heads.at(aspect).end(); ++column) {
                double mean = 0;
                for (const Table& output : outputs) mean += 1.0 * output[note][column] / count(outputs);
                for (int draw = 0; draw < count(values); ++draw) {
                    double predicted = 0;
                    for (int factor = 0; factor < count(values[draw]); ++factor)
                        predicted += values[draw][factor] * fit.coefficients[factor][note][column];
                    total += std::pow(outputs[draw][note][column] - mean, 2);
                    fitted += predicted * predicted;
                }
            }
        }
        fit.explained.at(aspect) = total > 1e-12 ? fitted / total : 1;
    }
}

double root_mean_square(const Table& coefficients, Window rows, Classes head) {
    double sum = 0;
    for (int row = rows.first; row < rows.last; ++row) {
        for (const float coefficient : head.of(coefficients[row])) sum += coefficient * coefficient;
    }
    return std::sqrt(sum / (rows.size() * head.size));
}

/// One note's coefficients for each feature, and how well they fit.
struct NoteInfluence {
    int note = 0;
    Window window;
    std::array<Table, 2> coefficients;
    std::array<std::array<double, aspect_count>, 2> explained{};
};

NoteInfluence influence_of(int note, const Transcription& piece, const Probe& probe, bool with_velocity,
                           const ExplainOptions& options) {
    const int notes = count(piece.performance.notes);
    const int draws = options.draws > 0 ? options.draws : usual_draws;
    const Window varied = options.joint
                              ? Window{std::max(0, note - joint_reach), std::min(notes, note + joint_reach + 1)}
                              : Window{note, note + 1};
    NoteInfluence influence{note, window_round(varied, notes)};
    influence.coefficients.fill(Table(influence.window.size(), aspect_heads.back().end()));
    for (auto& explained : influence.explained) explained.fill(1);
    std::vector<std::vector<Factor>> fits;
    for (const Factor::Feature feature : {Factor::velocity, Factor::length}) {
        if (feature == Factor::velocity && !with_velocity) continue;
        if (fits.empty() || !options.joint) fits.emplace_back();
        for (int other = varied.first; other < varied.last; ++other) fits.back().push_back({other, feature});
    }
    for (const std::vector<Factor>& factors : fits) {
        if (draws < count(factors) + 2)
            throw Error(fmt::format("this fit needs at least {} draws", factors.size() + 2));
        Random random(options.seed * 1'000'003 + 2 * static_cast<std::uint64_t>(note) + factors.front().feature);
        Fit fit = fit_influence(piece.performance, factors, draws, probe, random);
        for (int factor = 0; factor < count(factors); ++factor) {
            if (factors[factor].note != note) continue;
            influence.coefficients.at(factors[factor].feature) = std::move(fit.coefficients[factor]);
            influence.explained.at(factors[factor].feature) = fit.explained;
        }
    }
    return influence;
}

Json summary_of(const std::vector<NoteInfluence>& influences) {
    Json rows = Json::array();
    for (int feature = 0; feature < 2; ++feature) {
        for (int aspect = 0; aspect < aspect_count; ++aspect) {
            double squares = 0;
            double explained = 0;
            for (const NoteInfluence& one : influences) {
                squares += std::pow(root_mean_square(one.coefficients.at(feature), {0, one.window.size()},
                                                     aspect_heads.at(aspect)),
                                    2) /
                           count(influences);
                explained += one.explained.at(feature).at(aspect) / count(influences);
            }
            rows.push_back({{"feature", feature_names.at(feature)},
                            {"model", aspect_names.at(aspect)},
                            {"mean_influence", to_microseconds(std::sqrt(squares))},
                            {"r_squared", to_thousandths(explained)}});
        }
    }
    return rows;
}

Json reach_of(const NoteInfluence& one, const Transcription& piece) {
    Json rows = Json::array();
    for (int row = 0; row < one.window.size(); ++row) {
        const Note& note = piece.performance.notes[one.window.first + row];
        Json& item = rows.emplace_back(
            Json{{"note", one.window.first + row}, {"onset", to_microseconds(note.onset)}, {"pitch", note.pitch}});
        for (int feature = 0; feature < 2; ++feature) {
            for (int aspect = 0; aspect < aspect_count; ++aspect) {
                item[fmt::format("{}_on_{}", feature_names.at(feature), aspect_names.at(aspect))] = to_microseconds(
                    root_mean_square(one.coefficients.at(feature), {row, row + 1}, aspect_heads.at(aspect)));
            }
        }
    }
    return rows;
}

void draw_summary(Picture& picture, const Json& summary) {
    double largest = 1e-6;
    for (const Json& row : summary) largest = std::max(largest, row["mean_influence"].get<double>());
    const Box box = picture.add_row(24 * count(summary), 40);
    picture.text({box.left, box.top - 8},
                 "Mean influence: log-odds for each 16 of velocity, or each doubling of length", {.size = 13});
    for (double y = box.top; const Json& row : summary) {
        const double influence = row["mean_influence"];
        picture.text({box.left + 190, y + 16},
                     row["feature"].get<std::string>() + " on " + row["model"].get<std::string>(),
                     {13, Lettering::end});
        picture.fill({box.left + 200, y + 4, 800 * influence / largest, 16},
                     row["feature"] == "length" ? colours::blue : colours::orange);
        picture.text({box.left + 208 + 800 * influence / largest, y + 16}, fmt::format("{:.4f}", influence));
        y += 24;
    }
}

void draw_reach(Picture& picture, const Json& reach, const Transcription& piece, int source, Aspect aspect) {
    for (const char* feature : feature_names) {
        const std::string column = fmt::format("{}_on_{}", feature, aspect_names.at(static_cast<std::size_t>(aspect)));
        double largest = 0;
        for (const Json& item : reach) largest = std::max(largest, item[column].get<double>());
        if (largest == 0) continue;
        std::vector<RollNote> notes;
        for (const Json& item : reach) {
            notes.push_back({piece.performance.notes[item["note"]],
                             blend(colours::faint, colours::blue, std::sqrt(item[column].get<double>() / largest)), "",
                             item["note"] == source});
        }
        draw_piano_roll(picture, notes,
                        {.row_length = 60,
                         .key_height = 5,
                         .heading = fmt::format("The outlined note's {} on each note's {}; the darkest is {:.3f}",
                                                feature, aspect_names.at(static_cast<std::size_t>(aspect)), largest)});
    }
}

}  // namespace

Fit fit_influence(const Performance& performance, const std::vector<Factor>& factors, int draws, const Probe& probe,
                  Random& random) {
    const auto [first, last] = std::ranges::minmax(factors, {}, &Factor::note);
    Fit fit{window_round({first.note, last.note + 1}, count(performance.notes))};
    Window window = fit.window;
    const Performance base = surroundings(performance, window);
    Matrix values(draws);
    const std::vector<Performance> variants =
        draw_variants(base, factors, fit.window.first - window.first, values, random);
    std::vector<Table> outputs;
    for (int draw = 0; draw < draws; draw += batch_size)
        std::ranges::move(
            probe({variants.begin() + draw, variants.begin() + std::min(draws, draw + batch_size)}, window),
            std::back_inserter(outputs));

    for (const std::vector<double>& weights : least_squares_weights(values)) {
        Table& coefficients = fit.coefficients.emplace_back(window.size(), outputs.front().width());
        const auto sums = coefficients.slice(0, window.size());
        for (int draw = 0; draw < draws;
             ++draw) {  // from the first draw, so that an output that never varies gets exactly 0
            for (std::size_t i = 0; i < sums.size(); ++i)
                sums[i] += static_cast<float>(weights[draw]) * (outputs[draw].values()[i] - outputs[0].values()[i]);
        }
    }
    add_explained(fit, values, outputs);
    return fit;
}

Explanation explain_influence(const Transcription& piece, const Models& models, const ExplainOptions& options) {
    check_complete(piece);
    const int notes = count(piece.performance.notes);
    if (options.note && (*options.note < 0 || *options.note >= notes))
        throw Error(fmt::format("there is no note {}: they are counted from 0 to {}", *options.note, notes - 1));
    const int size = options.note ? 1 : std::min(sample_size, notes);
    const bool ignored = ignores_velocity(piece, models);
    const Probe probe = probe_networks(models, piece.grid, Beats::probed);
    std::vector<NoteInfluence> influences(size);
    in_parallel(
        size, options.threads,
        [&](int i) {
            influences[i] = influence_of(options.note.value_or(static_cast<int>((i + 0.5) * notes / size)), piece,
                                         probe, !ignored, options);
        },
        options.progress);

    Json json{{"analysis", "influence"},
              {"seed", options.seed},
              {"draws", options.draws > 0 ? options.draws : usual_draws},
              {"joint", options.joint},
              {"ignores_velocity", ignored},
              {"sample", Json::array()},
              {"summary", summary_of(influences)}};
    for (const NoteInfluence& one : influences) json["sample"].push_back(one.note);
    const std::string sample = options.note ? fmt::format("Note {}", *options.note)
                                            : fmt::format("{} notes, evenly spread over the piece", size);
    const std::string caption = sample + (options.joint ? ", fitted together with the neighbours." : ".") +
                                (ignored ? " These networks ignore velocity by construction." : "");
    Picture picture("Influence: " + piece.title, caption);
    draw_summary(picture, json["summary"]);
    if (options.note) {
        json["notes"] = reach_of(influences.front(), piece);
        draw_reach(picture, json["notes"], piece, *options.note, options.aspect.value_or(Aspect::hand));
    }
    return {laid_out(json), as_table(json[options.note ? "notes" : "summary"]), picture.svg(),
            caption + "\n" + as_columns(json["summary"])};
}

}  // namespace earscore
