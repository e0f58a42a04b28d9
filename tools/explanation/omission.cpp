#include "explanation/omission.h"

#include <fmt/format.h>

#include "drawing/piano_roll.h"
#include "json/json_layout.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "posix/parallel.h"

namespace earscore {
namespace {

constexpr int notes_a_window = 96;  // that are left out in turn from the middle of one window
constexpr int omissions_a_batch = 24;

Omission compare(const Table& whole, const Table& without, int omitted, std::span<const WrittenNote> notes) {
    Omission omission{std::vector<float>(whole.width())};
    for (int row = 0; row < without.rows(); ++row) {
        const int note = row < omitted ? row : row + 1;
        for (int i = 0; i < whole.width(); ++i)
            omission.falls[i] += (whole[note][i] - without[row][i]) / static_cast<float>(without.rows());
        const int hand = head_of(Aspect::hand).first + static_cast<int>(notes[note].staff.hand);
        omission.for_hands += 1.0 * (whole[note][hand] - without[row][hand]) / without.rows();
    }
    return omission;
}

void omit_in_window(const Transcription& piece, Window omitted, const Probe& probe, std::span<Omission> omissions) {
    const Window place = window_round(omitted, count(piece.performance.notes));
    Window window = place;
    const Performance base = surroundings(piece.performance, window);
    const Table whole = probe({base}, window).front();
    for (int first = omitted.first; first < omitted.last; first += omissions_a_batch) {
        std::vector variants(std::min(omissions_a_batch, omitted.last - first), base);
        for (int i = 0; i < count(variants); ++i)
            variants[i].notes.erase(variants[i].notes.begin() + first + i - place.first + window.first);
        const std::vector<Table> results = probe(variants, {window.first, window.last - 1});
        for (int i = 0; i < count(variants); ++i)
            omissions[first + i - omitted.first] =
                compare(whole, results[i], first + i - place.first, std::span(piece.notes).subspan(place.first));
    }
}

void draw(Picture& picture, const Json& rows, const std::string& column, const Transcription& piece) {
    std::vector<double> sizes;
    for (const Json& row : rows) sizes.push_back(std::abs(row[column].get<double>()));
    const double strong = std::max(1e-9, quantile(sizes, 0.95));
    std::vector<RollNote> notes;
    for (int note = 0; note < count(rows); ++note) {
        const double support = rows[note][column];
        notes.push_back(
            {piece.performance.notes[note],
             blend(colours::faint, support > 0 ? colours::blue : colours::orange, std::abs(support) / strong),
             rows[note]["name"]});
    }
    draw_piano_roll(picture, notes,
                    {.row_length = 12,
                     .key_height = 6,
                     .heading = fmt::format("Full colour is {:.3f} in log-odds", strong),
                     .behind = &piece});
}

/// The note names that speak most for something, and most against it, in sum.
std::string sum_up(const Json& rows, const std::string& column) {
    std::map<std::string, double> sums;
    for (const Json& row : rows) {
        const std::string name = row["name"];
        sums[name.substr(0, name.find_first_of("-0123456789"))] += row[column].get<double>();
    }
    const auto [least, most] = std::ranges::minmax_element(sums, {}, [](const auto& sum) { return sum.second; });
    return fmt::format("In sum, {} speaks most for it ({:+.2f}), and {} least ({:+.2f}).\n", most->first, most->second,
                       least->first, least->second);
}

}  // namespace

int column_of(Key key) { return head_of(Aspect::key).first + key.fifths - flattest_key; }

int column_of(TimeSignature signature) {
    const auto found = std::ranges::find(known_signatures, signature);
    return found == known_signatures.end()
               ? -1
               : head_of(Aspect::time_signature).first + static_cast<int>(found - known_signatures.begin());
}

std::vector<Omission> omit_each(const Transcription& piece, Window omitted, const Probe& probe, int threads,
                                const Progress& progress) {
    std::vector omissions(omitted.size(), Omission{std::vector<float>(aspect_heads.back().end())});
    if (piece.performance.notes.size() < 2) return omissions;
    in_parallel((omitted.size() + notes_a_window - 1) / notes_a_window, threads,
                [&](int task) {
                    const int first = omitted.first + task * notes_a_window;
                    omit_in_window(piece, {first, std::min(omitted.last, first + notes_a_window)}, probe,
                                   std::span(omissions).subspan(first - omitted.first));
                },
                progress);
    return omissions;
}

Explanation explain_omission(const Transcription& piece, const Models& models, const ExplainOptions& options) {
    check_complete(piece);
    const Aspect aspect = options.aspect.value_or(Aspect::key);
    if (aspect == Aspect::value || aspect == Aspect::beat)
        throw Error("omission weighs the key, the hands and the metre");
    const std::vector<Note>& notes = piece.performance.notes;
    const std::vector<Omission> omissions = omit_each(
        piece, {0, count(notes)}, probe_networks(models, piece.grid, Beats::fixed), options.threads, options.progress);
    Json rows = Json::array();
    for (int index = 0; index < count(notes); ++index) {
        const Note& note = notes[index];
        const int metre = column_of(piece.grid.beat_at(piece.notes[index].rhythm.onset.to_double()).signature);
        rows.push_back(
            {{"note", index},
             {"onset", to_microseconds(note.onset)},
             {"pitch", note.pitch},
             {"name", note_name(note.pitch, piece.notes[index].spelling)},
             {"key",
              to_microseconds(omissions[index].falls[column_of(options.key.value_or(key_at(piece.keys, note.onset)))])},
             {"hand", to_microseconds(omissions[index].for_hands)},
             {"time_signature", metre < 0 ? 0 : to_microseconds(omissions[index].falls[metre])}});
    }
    const std::string key = options.key || piece.keys.size() == 1
                                ? to_string(options.key.value_or(piece.keys.front().key))
                                : "the key written there";
    const std::string subject = aspect == Aspect::key    ? key
                                : aspect == Aspect::hand ? "the hands of the notes round them"
                                                         : "the time signature written there";
    const std::string caption = "Blue notes speak for " + subject + ", and orange ones against.";
    const std::string column(aspect_names.at(static_cast<std::size_t>(aspect)));
    Picture picture("Omission: " + piece.title, caption);
    draw(picture, rows, column, piece);
    return {laid_out({{"analysis", "omission"}, {"key", key}, {"notes", rows}}), as_table(rows), picture.svg(),
            "Weighed for " + subject + ". " + sum_up(rows, column)};
}

}  // namespace earscore
