#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "explanation/omission.h"
#include "inference/note_reading.h"
#include "metre/metre_votes.h"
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
    BarExplainer(const Transcription& piece, const BarSpan& bar, const Models& models)
        : piece_(piece),
          bar_(bar),
          models_(models),
          reading_(piece.performance, piece.grid, models),
          start_(piece.grid.time_at(bar.first_beat + 0.5)) {
        for (int note = 0; note < count(piece.rhythms); ++note) {
            if (piece.rhythms[note].onset >= bar.first_beat && piece.rhythms[note].onset < bar.end_beat())
                notes_.push_back(note);
        }
    }

    std::string key() const {
        const Key chosen = key_at(piece_.keys, start_);
        const std::vector<double> beliefs = mean_beliefs(
            note_heads::key, notes_where([&](const Note& note) { return key_at(piece_.keys, note.onset) == chosen; }));
        const int own = chosen.fifths - flattest_key;
        const int second = runner_up(beliefs, own);
        const Key other{second + flattest_key, chosen.minor};
        std::string text = fmt::format(
            "{}. Over all that is written in this key, the network gives its signature {}, and the runner-up, {}, {}.",
            to_string(chosen), percent(beliefs[own]), to_string(other), percent(beliefs[second]));
        if (beliefs[second] > beliefs[own])
            text +=
                " That one was passed over: a hint or the file comes first, and then the key that the piece begins and "
                "ends in.";
        if (!notes_.empty()) {
            const std::vector<double> here = mean_beliefs(note_heads::key, notes_);
            text += fmt::format(" In this bar they have {} and {}.{}", percent(here[own]), percent(here[second]),
                                witnesses(chosen, other));
        }
        const std::string tonic = note_name(60, other.fifths + (other.minor ? 3 : 0));
        return text + fmt::format(" To choose the runner-up: --key {}{}",
                                  tonic.substr(0, tonic.find_first_of("0123456789")), other.minor ? "m" : "");
    }

    std::string metre() const {
        const double tempo =
            60 * bar_.beats / (piece_.grid.time_at(bar_.end_beat()) - piece_.grid.time_at(bar_.first_beat));
        const std::vector<double> beliefs = mean_beliefs(
            note_heads::signature, notes_where([&](const Note& note) {
                return piece_.grid.beat_at(piece_.grid.position_at(note.onset) + 0.1).signature == bar_.signature;
            }));
        const int own =
            column_of(bar_.signature) < 0 ? -1 : column_of(bar_.signature) - head_of(Aspect::time_signature).first;
        const int second = runner_up(beliefs, own);
        std::string text = fmt::format(
            "{}, at {:.0f} beats a minute here. On these beats the network gives it {}, and the runner-up, {}, {}.",
            to_string(bar_.signature), tempo, percent(own < 0 ? 0 : beliefs[own]),
            to_string(known_signatures.at(second)), percent(beliefs[second]));
        if (own < 0 || beliefs[second] > beliefs[own])
            text +=
                " That one was passed over: a hint or the file comes first; otherwise the beat network has as much "
                "say, and the usual note values are preferred.";
        if (bar_.first_beat >= 0 && bar_.first_beat < count(piece_.grid.beats)) {
            const Table votes = metre_votes(piece_.performance, piece_.grid, reading_);
            text += fmt::format(" In bars of this length, it is {} sure that one begins here.",
                                percent(std::exp(place_score(votes[bar_.first_beat], bar_.beats, 0))));
        }
        text += fmt::format(" To choose the runner-up: --time-signature {} --tempo {:.0f}",
                            to_string(known_signatures.at(second)), std::clamp(piece_.grid.tempo(), 10.0, 500.0));
        for (const Reading& reading : piece_.other_readings) {
            if (std::abs(std::log(reading.tempo / piece_.grid.tempo())) < 0.3) continue;
            return text +
                   fmt::format("\nThe likeliest count in another beat has {}: --time-signature {} --tempo {:.0f}",
                               percent(reading.probability), to_string(reading.signature), reading.tempo);
        }
        return text;
    }

    std::string hands() const {
        std::vector<int> notes = notes_;
        std::erase_if(notes, [&](int note) {
            return style_of(piece_.performance.parts[piece_.performance.notes[note].part].program).staves == 1;
        });
        if (notes.empty()) return "No note for two hands begins in this bar.";
        std::ranges::stable_sort(notes, {}, [&](int note) { return piece_.performance.notes[note].pitch; });
        const auto belief = [&](int note) {
            return reading_.of(note, note_heads::hand)[static_cast<int>(piece_.hands[note])];
        };
        const auto hand_of = [&](int note) { return piece_.hands[note]; };
        const auto top_left = std::ranges::find(notes.rbegin(), notes.rend(), Hand::left, hand_of);
        const auto bottom_right = std::ranges::find(notes, Hand::right, hand_of);
        const int closest = std::ranges::min(notes, {}, belief);
        const bool is_right = piece_.hands[closest] == Hand::right;
        return fmt::format(
            "{}; {}. The closest call is {} on beat {}: {} for the {} hand, and {} for the other. To move it: --split "
            "{} divides the whole piece there, "
            "or change its hand on the page or in the JSON.",
            top_left == notes.rend() ? "The left hand has no new note"
                                     : "The left hand goes up to " + name_of(*top_left),
            bottom_right == notes.end() ? "the right has no new note"
                                        : "the right comes down to " + name_of(*bottom_right),
            name_of(closest), piece_.rhythms[closest].onset.floor() - bar_.first_beat + 1, percent(belief(closest)),
            is_right ? "right" : "left", percent(1 - belief(closest)),
            std::min(127, piece_.performance.notes[closest].pitch + (is_right ? 1 : 0)));
    }

private:
    std::string name_of(int note) const {
        return note_name(piece_.performance.notes[note].pitch, piece_.spellings[note]);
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
    const BarSpan& bar_;
    const Models& models_;
    NoteReading reading_;
    Seconds start_;
    std::vector<int> notes_;
};

}  // namespace

std::string to_string(const BarExplanation& told) {
    return fmt::format("{}\n\nKey: {}\n\nMetre: {}\n\nHands: {}\n", told.heading, told.key, told.metre, told.hands);
}

BarExplanation explain_bar(const Transcription& piece, int bar, const Models& models) {
    const std::vector<BarSpan> bars = bars_of(piece);
    const int first = first_bar_number(piece, bars);
    if (bar < first || bar - first >= count(bars))
        throw Error(fmt::format("there is no bar {}: they run from {} to {}", bar, first, first + count(bars) - 1));
    const BarSpan& span = bars[bar - first];
    const BarExplainer explainer(piece, span, models);
    return {fmt::format("Bar {}, from {} to {}", bar, clock_time(piece.grid.time_at(span.first_beat)),
                        clock_time(piece.grid.time_at(span.end_beat()))),
            explainer.key(), explainer.metre(), explainer.hands()};
}

}  // namespace earscore
