#include "evaluation/mv2h.h"

#include <map>
#include <set>

#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr Seconds grouping_tolerance = 0.05;
constexpr Seconds value_tolerance = 0.1;

using Notes = std::vector<const AnnotatedNote*>;

bool is_voiced(const AnnotatedNote& note) { return note.score_onset && note.score_duration > 0 && note.voice > 0; }

/// A note's written onset and end, rounded so that tuplets from a table meet.
std::pair<int, int> span_of(const AnnotatedNote& note) {
    const double onset = note.score_onset.value_or(0);
    return {nearest(onset * 480), nearest((onset + note.score_duration) * 480)};
}

/// A note is linked to those that begin first, in its voice, once it has ended.
class Links {
public:
    explicit Links(const Notes& notes) {
        for (const AnnotatedNote* note : notes) {
            starts_[note->voice][span_of(*note).first].push_back(note);
            ++cluster_sizes_[{note->voice, span_of(*note)}];
        }
    }

    Notes after(const AnnotatedNote& note) const {
        const auto& voice = starts_.at(note.voice);
        const auto next = voice.lower_bound(span_of(note).second);
        return next == voice.end() ? Notes() : next->second;
    }
    int cluster_size(const AnnotatedNote& note) const { return cluster_sizes_.at({note.voice, span_of(note)}); }

private:
    std::map<int, std::map<int, Notes>> starts_;
    std::map<std::pair<int, std::pair<int, int>>, int> cluster_sizes_;
};

/// From one side's score time to seconds, through its own notes.
class Timing {
public:
    explicit Timing(const Notes& notes) {
        std::map<int, std::vector<double>> played;
        for (const AnnotatedNote* note : notes) played[span_of(*note).first].push_back(note->note.onset);
        for (const auto& [place, times] : played) times_[place] = median(times);
    }

    Seconds length(const AnnotatedNote& note) const { return at(span_of(note).second) - at(span_of(note).first); }

private:
    Seconds at(int place) const {
        if (times_.size() < 2) return 0;
        auto after = times_.upper_bound(place);
        if (after == times_.end()) --after;
        const auto before = std::prev(after);
        return std::lerp(before->second, after->second, 1.0 * (place - before->first) / (after->first - before->first));
    }

    std::map<int, Seconds> times_;
};

Notes voiced_notes(const Annotation& annotation) {
    Notes notes;
    for (const AnnotatedNote& note : annotation.notes) {
        if (is_voiced(note)) notes.push_back(&note);
    }
    return notes;
}

/// The voice score, and the value score of the notes that go on to a right note.
std::pair<double, double> score_voices(const Notes& all_written, const Notes& all_true,
                                       const std::vector<NotePair>& pairs) {
    Notes written;
    Notes truths;
    std::map<const AnnotatedNote*, const AnnotatedNote*> truth_of;
    for (const NotePair& pair : pairs) {
        written.push_back(pair.written);
        truths.push_back(truth_of[pair.written] = pair.truth);
    }
    const Links written_links(written);
    const Links true_links(truths);
    const Links whole_true_links(all_true);
    const Timing written_timing(all_written);
    const Timing true_timing(all_true);
    double hits = 0;
    double links = 0;
    std::vector<double> values;
    for (const auto& [truth, note] : pairs) {
        const Notes next = written_links.after(*note);
        const auto shared_with = [&](const Notes& wanted) {
            return static_cast<double>(std::ranges::count_if(
                next, [&](const AnnotatedNote* other) { return std::ranges::count(wanted, truth_of.at(other)) > 0; }));
        };
        if (const Notes wanted = true_links.after(*truth); !next.empty() || !wanted.empty()) {
            hits += 2 * shared_with(wanted) / (count(next) + count(wanted)) / written_links.cluster_size(*note);
            links += 1.0 / written_links.cluster_size(*note);
        }
        if (const Notes wanted = whole_true_links.after(*truth);
            shared_with(wanted) > 0 || (next.empty() && wanted.empty())) {
            const Seconds length = true_timing.length(*truth);
            const Seconds error = std::abs(written_timing.length(*note) - length);
            values.push_back(error < value_tolerance ? 1 : std::max(0.0, 1 - error / std::abs(length)));
        }
    }
    return {links > 0 ? hits / links : 0,
            values.empty() ? 0 : std::reduce(values.begin(), values.end()) / count(values)};
}

/// Every bar, beat and sub-beat, by its start and end.
std::multiset<std::pair<Seconds, Seconds>> groupings_of(const Annotation& annotation, const Notes& notes) {
    std::multiset<std::pair<Seconds, Seconds>> groupings;
    for (int bar = 1; bar < count(annotation.downbeats); ++bar)
        groupings.emplace(annotation.downbeats[bar - 1], annotation.downbeats[bar]);
    for (int beat = 1; beat < count(annotation.beats); ++beat) {
        const Seconds start = annotation.beats[beat - 1];
        const Seconds end = annotation.beats[beat];
        groupings.emplace(start, end);
        const auto note = std::ranges::lower_bound(notes.begin(), notes.end() - 1, start, {},
                                                   [](const AnnotatedNote* other) { return other->note.onset; });
        const double parts = (*note)->signature.value_or(TimeSignature{}).is_compound() ? 3 : 2;
        for (int part = 0; part < parts; ++part)
            groupings.emplace(std::lerp(start, end, part / parts), std::lerp(start, end, (part + 1) / parts));
    }
    return groupings;
}

double score_metre(const std::multiset<std::pair<Seconds, Seconds>>& written,
                   std::multiset<std::pair<Seconds, Seconds>> truths) {
    const std::size_t references = truths.size();
    for (const auto& [start, end] : written) {
        for (auto truth = truths.lower_bound({start - grouping_tolerance, 0});
             truth != truths.end() && truth->first <= start + grouping_tolerance; ++truth) {
            if (std::abs(truth->second - end) > grouping_tolerance) continue;
            truths.erase(truth);
            break;
        }
    }
    return Retrieval::of(references - truths.size(), references, written.size()).f1;
}

/// Over time: 1 for the right key, a half for one a fifth away.
double score_keys(const std::vector<NotePair>& pairs) {
    double total = 0;
    double right = 0;
    for (int i = 0; i < count(pairs); ++i) {
        const auto [truth, note] = pairs[i];
        const Seconds length =
            (i + 1 < count(pairs) ? pairs[i + 1].truth->note.onset : truth->note.offset) - truth->note.onset;
        const int distance = modulo(truth->fifths.value_or(0) - note->fifths.value_or(0), 12);
        total += length;
        right += length * (distance == 0 ? 1 : distance == 1 || distance == 11 ? 0.5 : 0);
    }
    return total > 0 ? right / total : 0;
}

}  // namespace

void add_mv2h(const Annotation& estimate, const Annotation& reference, const std::vector<NotePair>& pairs,
              std::vector<Figure>& figures) {
    const Notes written = voiced_notes(estimate);
    const Notes truths = voiced_notes(reference);
    if (written.empty() || truths.empty() || estimate.beats.empty() || reference.beats.empty()) return;
    std::vector<NotePair> voiced;
    std::ranges::copy_if(pairs, std::back_inserter(voiced),
                         [](const NotePair& pair) { return is_voiced(*pair.truth) && is_voiced(*pair.written); });
    const auto [voice, value] = score_voices(written, truths, voiced);
    const std::vector<Figure> parts{
        {"mv2h_pitch", Retrieval::of(voiced.size(), truths.size(), written.size()).f1},
        {"mv2h_voice", voice},
        {"mv2h_metre", score_metre(groupings_of(estimate, written), groupings_of(reference, truths))},
        {"mv2h_value", value},
        {"mv2h_harmony", score_keys(voiced)}};
    double mean = 0;
    for (const Figure& part : parts) mean += figures.emplace_back(part).value / count(parts);
    figures.push_back({"mv2h", mean});
}

}  // namespace earscore
