#include "evaluation/lead_sheet_scores.h"

#include <limits>

#include "model/harmony.h"
#include "model/names.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "tables/text_table.h"

namespace earscore {
namespace {

constexpr std::string_view unknown_chord = "X";
constexpr unsigned up_to_the_fifth = 0xFF;
constexpr unsigned whole_octave = 0xFFF;

/// A root's pitch class, and the tones that are compared, the bass among them. No chord has neither.
std::pair<int, unsigned> sound_of(std::string_view label, unsigned compared) {
    const std::optional<Harmony> harmony = parse_harmony(label);
    if (!harmony) return {-1, 0};
    const auto bass = static_cast<unsigned>(pitch_class_of(harmony->bass.value_or(harmony->root) - harmony->root));
    return {pitch_class_of(harmony->root), (harmony->kind->tones | 1U << bass) & compared};
}

/// The share of the time that is right, of that in which the reference has no chord or one like those of `vocabulary`.
std::optional<double> share_of_time(const std::vector<ChordChange>& estimate, const std::vector<ChordChange>& reference,
                                    std::initializer_list<std::string_view> vocabulary, unsigned compared) {
    Seconds counted = 0;
    Seconds right = 0;
    for (int i = 0; i + 1 < count(reference); ++i) {
        const auto truth = sound_of(reference[i].label, compared);
        const auto is_alike = [&](std::string_view label) { return sound_of(label, compared).second == truth.second; };
        if (reference[i].label == unknown_chord || std::ranges::none_of(vocabulary, is_alike)) continue;
        auto next = std::ranges::upper_bound(estimate, reference[i].time, {}, &ChordChange::time);
        for (Seconds from = reference[i].time; from < reference[i + 1].time; ++next) {
            const Seconds to = std::min(reference[i + 1].time,
                                        next == estimate.end() ? std::numeric_limits<Seconds>::infinity() : next->time);
            counted += to - from;
            if (sound_of(next == estimate.begin() ? "N" : std::prev(next)->label, compared) == truth)
                right += to - from;
            from = to;
            if (next == estimate.end()) break;
        }
    }
    return counted > 0 ? std::optional(right / counted) : std::nullopt;
}

}  // namespace

std::vector<Note> parse_melody(std::string_view text) {
    std::vector<Note> notes;
    for (const TextRow& row : read_text_table(text)) {
        if (!notes.empty() || row.begins_like_a_time())
            notes.push_back({row.number(0), row.number(1), nearest(row.number(2))});
    }
    std::ranges::stable_sort(notes, {}, &Note::onset);
    return notes;
}

std::vector<ChordChange> parse_chord_labels(std::string_view text) {
    std::vector<ChordChange> chords;
    for (const TextRow& row : read_text_table(text)) {
        const Seconds start = row.number(0);
        if (row.number(1) < start || (chords.size() > 1 && start < chords.rbegin()[1].time))
            row.refuse("the chords must be in order of time");
        parse_harmony(row.cell(2));  // throws if it is none
        if (!chords.empty()) chords.back().time = std::min(chords.back().time, start);
        chords.push_back({start, row.cell(2)});
        chords.push_back({row.number(1), std::string(unknown_chord)});
    }
    return chords;
}

void add_lead_sheet_figures(const Annotation& estimate, const Annotation& reference, std::vector<Figure>& figures) {
    if (estimate.melody && reference.melody && !reference.melody->empty())
        figures.push_back({"melody_f1", score_notes(*reference.melody, *estimate.melody).onset.f1});
    if (estimate.chords.empty()) return;
    if (const auto share = share_of_time(estimate.chords, reference.chords, {"N", "C", "Cm"}, up_to_the_fifth))
        figures.push_back({"chords_majmin", *share});
    if (const auto share =
            share_of_time(estimate.chords, reference.chords, {"N", "C", "Cm", "C7", "Cm7", "Cmaj7"}, whole_octave))
        figures.push_back({"chords_sevenths", *share});
}

}  // namespace earscore
