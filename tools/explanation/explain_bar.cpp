#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "editing/bar_ranges.h"
#include "explanation/omission.h"
#include "inference/note_reading.h"
#include "json/json_layout.h"
#include "metre/metre_votes.h"
#include "model/changes.h"
#include "model/instruments.h"
#include "model/names.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

std::string percent(double share) {
    return share < 0.005 ? "under 1%" : share > 0.995 ? "over 99%" : fmt::format("{:.0f}%", 100 * share);
}

std::string clock_time(Seconds time) {
    const int tenths = std::max(0, nearest(10 * time));
    return fmt::format("{}:{:04.1f}", tenths / 600, tenths % 600 / 10.0);
}

class BarExplainer {
public:
    BarExplainer(const Transcription& piece, int number, const Models& models)
        : piece_(piece),
          number_(number),
          bar_(numbered_bar(piece, number)),
          models_(models),
          reading_(piece.performance, piece.grid, models),
          start_(piece.grid.time_at(bar_.first_beat + 0.5)) {
        for (int note = 0; note < count(piece.notes); ++note) {
            if (piece.notes[note].rhythm.onset >= bar_.first_beat && piece.notes[note].rhythm.onset < bar_.end_beat())
                notes_.push_back(note);
        }
    }

    std::string key() {
        const KeyChange change = in_force(piece_.keys, start_);
        const Key chosen = change.key;
        const std::vector<double> beliefs = mean_beliefs(
            note_heads::key, notes_where([&](const Note& note) { return key_at(piece_.keys, note.onset) == chosen; }));
        const int own = chosen.fifths - flattest_key;
        const int second = runner_up(beliefs, own);
        const Key other{second + flattest_key, chosen.minor};
        std::string text =
            fmt::format("{}. By the notes of this section, that is {} likely, and {} comes next at {}.",
                        to_string(chosen), percent(beliefs[own]), to_string(other), percent(beliefs[second]));
        if (beliefs[second] > beliefs[own])
            text += change.locked
                        ? " You chose the key."
                        : " The key that the file states, or that the piece begins and ends in, counts for more.";
        if (!notes_.empty()) {
            const std::vector<double> here = mean_beliefs(note_heads::key, notes_);
            text += fmt::format(" In this bar they have {} and {}.{}", percent(here[own]), percent(here[second]),
                                witnesses(chosen, other));
        }
        const std::string name = spelling_name(other.fifths + (other.minor ? 3 : 0)) + (other.minor ? "m" : "");
        offer(Aspect::key, "Write it in " + to_string(other), {{"key", name}}, section_where([&](const BarSpan& bar) {
                  return key_at(piece_.keys, time_in(bar, piece_.grid)) == chosen;
              }));
        return text;
    }

    std::string metre() {
        const double tempo =
            60 * bar_.beats / (piece_.grid.time_at(bar_.end_beat()) - piece_.grid.time_at(bar_.first_beat));
        const std::vector<double> beliefs = mean_beliefs(
            note_heads::signature, notes_where([&](const Note& note) {
                return piece_.grid.beat_at(piece_.grid.position_at(note.onset) + 0.1).signature == bar_.signature;
            }));
        const int own =
            column_of(bar_.signature) < 0 ? -1 : column_of(bar_.signature) - head_of(Aspect::time_signature).first;
        const int second = runner_up(beliefs, own);
        const std::string other = to_string(known_signatures.at(second));
        std::string text = fmt::format(
            "{}, at {:.0f} beats a minute here. By the accents and the harmony, that is {} likely, and {} comes next "
            "at {}.",
            to_string(bar_.signature), tempo, percent(own < 0 ? 0 : beliefs[own]), other, percent(beliefs[second]));
        if (own < 0 || beliefs[second] > beliefs[own])
            text +=
                " What you or the file have said comes first; otherwise the timing counts as much, and the usual note "
                "values are preferred.";
        if (bar_.first_beat >= 0 && bar_.first_beat < count(piece_.grid.beats)) {
            const Table votes = metre_votes(piece_.performance, piece_.grid, reading_);
            text += fmt::format(" In bars of this length, it is {} sure that one begins here.",
                                percent(std::exp(place_score(votes[bar_.first_beat], bar_.beats, 0))));
        }
        const auto whole_tempo = [](double exact) { return fmt::format("{:.0f}", std::clamp(exact, 10.0, 500.0)); };
        const std::string bars = section_where([&](const BarSpan& bar) { return bar.signature == bar_.signature; });
        offer(Aspect::time_signature, "Count it in " + other,
              {{"time-signature", other}, {"tempo", whole_tempo(bars.empty() ? piece_.grid.tempo() : tempo)}}, bars);
        for (const Reading& reading : piece_.other_readings) {
            if (std::abs(std::log(reading.tempo / piece_.grid.tempo())) < 0.3) continue;
            const std::string count = fmt::format("{} at {:.0f}", to_string(reading.signature), reading.tempo);
            offer(Aspect::time_signature, "Count the piece in " + count,
                  {{"time-signature", to_string(reading.signature)}, {"tempo", whole_tempo(reading.tempo)}}, "");
            return text + fmt::format(" With another beat, the likeliest count is {}, at {}.", count,
                                      percent(reading.probability));
        }
        return text;
    }

    std::string hands() {
        std::vector<int> notes = notes_;
        std::erase_if(notes, [&](int note) {
            return style_of(piece_.performance.parts[piece_.performance.notes[note].part].program).staves == 1;
        });
        if (notes.empty()) return "No note for two hands begins in this bar.";
        std::ranges::stable_sort(notes, {}, [&](int note) { return piece_.performance.notes[note].pitch; });
        const auto belief = [&](int note) {
            return reading_.of(note, note_heads::hand)[static_cast<int>(piece_.notes[note].staff.hand)];
        };
        const auto hand_of = [&](int note) { return piece_.notes[note].staff.hand; };
        const auto top_left = std::ranges::find(notes.rbegin(), notes.rend(), Hand::left, hand_of);
        const auto bottom_right = std::ranges::find(notes, Hand::right, hand_of);
        const int closest = std::ranges::min(notes, {}, belief);
        const bool is_right = piece_.notes[closest].staff.hand == Hand::right;
        const char* other = is_right ? "left" : "right";
        alternatives.push_back(
            {Aspect::hand, fmt::format("Give that {} to the {} hand", name_of(closest), other),
             Json{{"edit", "hand"}, {"notes", Json::array({piece_.notes[closest].id})}, {"hand", other}}.dump(),
             fmt::format("--split {} --bars {}",
                         std::min(127, piece_.performance.notes[closest].pitch + (is_right ? 1 : 0)), number_)});
        return fmt::format("{}; {}. The closest call is {} on beat {}: {} for the {} hand, and {} for the other.{}",
                           top_left == notes.rend() ? "The left hand has no new note"
                                                    : "The left hand goes up to " + name_of(*top_left),
                           bottom_right == notes.end() ? "the right has no new note"
                                                       : "the right comes down to " + name_of(*bottom_right),
                           name_of(closest), piece_.notes[closest].rhythm.onset.floor() - bar_.first_beat + 1,
                           percent(belief(closest)), is_right ? "right" : "left", percent(1 - belief(closest)),
                           piece_.notes[closest].locked.has(NoteField::hand) ? " You chose that one." : "");
    }

    std::vector<Alternative> alternatives;  ///< those that the three have named

private:
    void offer(Aspect aspect, const std::string& label, std::vector<std::pair<std::string, std::string>> hints,
               const std::string& bars) {
        if (!bars.empty()) hints.emplace_back("bars", bars);
        Json edit{{"edit", "hints"}};
        std::string options;
        for (const auto& [name, text] : hints) {
            edit[name] = text;
            options += fmt::format("{}--{} {}", options.empty() ? "" : " ", name, text);
        }
        alternatives.push_back({aspect, label, edit.dump(), options});
    }

    /// The bars round this one that pass a test, as "12-20"; empty if they are all the bars.
    std::string section_where(const auto& test) const {
        const std::vector<BarSpan> bars = bars_of(piece_);
        const int here = bar_at(bars, bar_.first_beat);
        int first = here;
        int last = here;
        while (first > 0 && test(bars[first - 1])) --first;
        while (last + 1 < count(bars) && test(bars[last + 1])) ++last;
        return last - first + 1 == count(bars) ? ""
                                               : fmt::format("{}-{}", number_ + first - here, number_ + last - here);
    }

    std::string name_of(int note) const {
        return note_name(piece_.performance.notes[note].pitch, piece_.notes[note].spelling);
    }

    std::vector<int> notes_where(const auto& test) const {
        std::vector<int> notes;
        for (int note = 0; note < count(piece_.performance.notes); ++note) {
            if (test(piece_.performance.notes[note])) notes.push_back(note);
        }
        return notes;
    }

    std::vector<double> mean_beliefs(Classes head, const std::vector<int>& notes) const {
        std::vector<double> means(head.size);
        for (const int note : notes) {
            for (int i = 0; i < head.size; ++i) means[i] += 1.0 * reading_.of(note, head)[i] / count(notes);
        }
        return means;
    }

    static int runner_up(std::vector<double> beliefs, int chosen) {
        if (chosen >= 0) beliefs[chosen] = -1;
        return argmax(beliefs);
    }

    /// The notes of the bar that tip the scale most each way, found by leaving each out.
    std::string witnesses(Key chosen, Key other) const {
        constexpr int most_notes_tried = 96;
        const Window tried{notes_.front(), std::min(notes_.back() + 1, notes_.front() + most_notes_tried)};
        std::vector<double> margins;
        for (const Omission& omission : omit_each(piece_, tried, probe_networks(models_, piece_.grid, Beats::fixed), 1))
            margins.push_back(omission.falls[column_of(chosen)] - omission.falls[column_of(other)]);
        const auto [least, most] = std::ranges::minmax_element(margins);
        const auto name = [&](auto margin) {
            return name_of(tried.first + static_cast<int>(margin - margins.begin()));
        };
        return (*most > 0 ? fmt::format(" Its {} speaks most for {}.", name(most), to_string(chosen)) : "") +
               (*least < 0 ? fmt::format(" Its {} speaks most for {}.", name(least), to_string(other)) : "");
    }

    const Transcription& piece_;
    int number_;
    BarSpan bar_;
    const Models& models_;
    NoteReading reading_;
    Seconds start_;
    std::vector<int> notes_;
};

}  // namespace

std::string to_string(const BarExplanation& told) {
    const auto options = [&](Aspect aspect) {
        std::string lines;
        for (const Alternative& other : told.alternatives) {
            if (other.aspect == aspect) lines += fmt::format("\n{}: {}", other.label, other.options);
        }
        return lines;
    };
    return fmt::format("{}\n\nKey: {}{}\n\nMetre: {}{}\n\nHands: {}{}\n", told.heading, told.key, options(Aspect::key),
                       told.metre, options(Aspect::time_signature), told.hands, options(Aspect::hand));
}

BarExplanation explain_bar(const Transcription& piece, int bar, const Models& models) {
    check_complete(piece);
    const BarSpan span = numbered_bar(piece, bar);
    BarExplainer explainer(piece, bar, models);
    return {fmt::format("Bar {}, from {} to {}", bar, clock_time(piece.grid.time_at(span.first_beat)),
                        clock_time(piece.grid.time_at(span.end_beat()))),
            explainer.key(), explainer.metre(), explainer.hands(), explainer.alternatives};
}

}  // namespace earscore
