#include "json/as_saved.h"

#include <fmt/format.h>

#include <charconv>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "json/json_writer.h"
#include "json/note_comparison.h"
#include "model/linking.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr Seconds millisecond = 0.001;

using NoteRow = std::array<std::int64_t, 12>;

NoteRow row_of(const Note& played, const WrittenNote& note) {
    const auto& [onset, value, role, ornament] = note.rhythm;
    const int small_fields =
        static_cast<int>(note.staff.hand) +
        2 * (note.voice + 4 * (static_cast<int>(role) + 3 * (static_cast<int>(ornament) + (note.fermata ? 4 : 0))));
    return {played.id,
            std::llround(to_microseconds(played.onset) * 1000),
            std::llround((to_microseconds(played.offset) - to_microseconds(played.onset)) * 1000),
            played.pitch,
            played.velocity,
            played.part,
            note.spelling,
            small_fields,
            onset.numerator(),
            onset.denominator(),
            value.numerator(),
            value.denominator()};
}

std::vector<std::int64_t> numbers_of(const Json& record, const char* key) {
    std::vector<std::int64_t> numbers;
    if (!record.is_object() || !record.contains(key) || !record[key].is_string()) return numbers;
    const std::string& text = record[key].get_ref<const std::string&>();
    for (const char* at = text.data(); at < text.data() + text.size(); ++at) {
        const auto [end, fault] = std::from_chars(at, text.data() + text.size(), numbers.emplace_back());
        if (fault != std::errc()) return {};
        at = end;
    }
    return numbers;
}

std::vector<SavedNote> saved_notes(const Json& record) {
    constexpr std::int64_t largest = 999'000'000;
    const std::vector<std::int64_t> numbers = numbers_of(record, "notes");
    std::vector<SavedNote> notes;
    for (std::size_t first = 0; first + NoteRow().size() <= numbers.size(); first += NoteRow().size()) {
        std::array<int, NoteRow().size()> row{};
        for (std::size_t i = 0; i < row.size(); ++i)
            row.at(i) = static_cast<int>(std::clamp(numbers[first + i], -largest, largest));
        const auto [id, onset, length, pitch, velocity, part, spelling, small, position, position_parts, value,
                    value_parts] = row;
        if (id < 0 || small < 0 || std::min(position_parts, value_parts) < 1 ||
            std::max(position_parts, value_parts) > 48)
            return {};
        const NoteRhythm rhythm{{position, position_parts},
                                {value, value_parts},
                                static_cast<Role>(small / 8 % 3),
                                static_cast<Ornament>(small / 24 % 4)};
        notes.push_back(
            {{onset * millisecond, onset * millisecond + length * millisecond, pitch, velocity, 1, part, id},
             {id, {part, static_cast<Hand>(small % 2)}, small / 2 % 4, spelling, rhythm, small >= 96}});
    }
    return notes;
}

BeatGrid saved_grid(const Json& record) {
    const std::vector<std::int64_t> numbers = numbers_of(record, "beats");
    BeatGrid grid;
    for (std::size_t at = 0; at + 4 <= numbers.size(); at += 4) {
        const Beat beat{static_cast<double>(numbers[at]) / 1e6,
                        numbers[at + 1] != 0,
                        {static_cast<int>(numbers[at + 2]), static_cast<int>(numbers[at + 3])}};
        if (!beat.signature.is_valid() || (at > 0 && beat.time <= grid.beats.back().time)) return {};
        grid.beats.push_back(beat);
    }
    return grid.beats.size() < 2 ? BeatGrid{} : grid;
}

/// FNV-1a, of the item as it is written.
std::uint32_t checksum_of(const auto& item) {
    std::uint32_t sum = 2166136261U;
    for (const char letter : json_of(item).dump()) sum = (sum ^ static_cast<unsigned char>(letter)) * 16777619U;
    return sum;
}

void for_each_item(auto& transcription, const auto& visit) {
    std::ranges::for_each(transcription.performance.parts, visit);
    std::ranges::for_each(transcription.keys, visit);
    std::ranges::for_each(transcription.chords, visit);
    std::ranges::for_each(transcription.tempi, visit);
    std::ranges::for_each(transcription.dynamics, visit);
    std::ranges::for_each(transcription.clefs, visit);
}

/// The saved note that each one is, or is a copy of: by its id, or else by its onset and pitch. Of several with one id,
/// the one that is least changed keeps it.
std::vector<const SavedNote*> trace_notes(std::vector<Note>& notes, const std::vector<SavedNote>& saved) {
    const auto stroke_of = [](const Note& note) { return std::pair(std::llround(note.onset * 1000), note.pitch); };
    std::unordered_map<NoteId, const SavedNote*> by_id(saved.size());
    for (const SavedNote& note : saved) by_id[note.played.id] = &note;
    std::map<std::pair<long long, int>, const SavedNote*> by_stroke;
    std::unordered_map<NoteId, Note*> holders(notes.size());
    std::vector<const SavedNote*> origins;
    for (Note& note : notes) {
        if (note.id == no_id && by_stroke.empty()) {
            for (const SavedNote& one : saved) by_stroke[stroke_of(one.played)] = &one;
        }
        const SavedNote* origin = origins.emplace_back(note.id == no_id ? by_stroke[stroke_of(note)] : by_id[note.id]);
        if (!origin) continue;
        const bool had_id = std::exchange(note.id, origin->played.id) != no_id;
        Note*& holder = holders[note.id];
        const bool takes_over = !holder || (had_id && stroke_of(note) == stroke_of(origin->played));
        if (holder) (takes_over ? *holder : note).id = no_id;
        if (takes_over) holder = &note;
    }
    return origins;
}

void lock_changed_beats(Transcription& transcription, const BeatGrid& saved) {
    constexpr Seconds same_time = 1e-5;
    std::vector<Beat>& beats = transcription.grid.beats;
    const bool are_as_many = beats.size() == saved.beats.size();
    bool follows_a_new_line = false;
    bool follows_a_new_signature = false;
    for (int index = 0; index < count(beats); ++index) {
        Beat& beat = beats[index];
        const Beat& before = are_as_many ? saved.beats[index] : saved.beat_at(saved.position_at(beat.time) + 0.5);
        beat.locked.time |= std::abs(beat.time - before.time) > same_time;
        // Of a run of changes, the first says all.
        if (beat.downbeat)
            beat.locked.bar_line |= !std::exchange(follows_a_new_line, !before.downbeat) && !before.downbeat;
        const bool has_new_signature = beat.signature != before.signature;
        beat.locked.signature |= std::exchange(follows_a_new_signature, has_new_signature) != has_new_signature &&
                                 (beat.downbeat || index == 0);
    }
}

void lock_changed_marks(Transcription& transcription, const Json& record) {
    const std::vector<std::int64_t> sums = numbers_of(record, "marks");
    const std::set<std::int64_t> saved(sums.begin(), sums.end());
    bool has_new_parts = false;
    for_each_item(transcription, [&](auto& item) {
        if constexpr (requires { item.locked; }) {
            item.locked |= !saved.empty() && !saved.contains(checksum_of(item));
        } else {
            has_new_parts |= !saved.contains(checksum_of(item));
        }
    });
    if (has_new_parts) std::erase_if(transcription.clefs, std::not_fn(&ClefChange::locked));
}

}  // namespace

Json record_as_saved(const Transcription& transcription) {
    std::string notes;
    for (int index = 0; index < count(transcription.notes); ++index)
        fmt::format_to(std::back_inserter(notes), "{} ",
                       fmt::join(row_of(transcription.performance.notes[index], transcription.notes[index]), " "));
    std::string beats;
    for (const Beat& beat : transcription.grid.beats)
        fmt::format_to(std::back_inserter(beats), "{} {:d} {} {} ", std::llround(beat.time * 1e6), beat.downbeat,
                       beat.signature.numerator, beat.signature.denominator);
    std::string marks;
    for_each_item(transcription,
                  [&](const auto& item) { fmt::format_to(std::back_inserter(marks), "{} ", checksum_of(item)); });
    return {{"notes", notes}, {"beats", beats}, {"marks", marks}};
}

void find_hand_edits(const Json& record, Transcription& transcription) {
    std::vector<Note>& played = transcription.performance.notes;
    const std::vector<SavedNote> saved = saved_notes(record);
    const BeatGrid saved_beats = saved_grid(record);
    const std::vector<const SavedNote*> origins = trace_notes(played, saved);
    give_ids(played,
             saved.empty()
                 ? 0
                 : std::ranges::max(saved, {}, [](const SavedNote& note) { return note.played.id; }).played.id + 1);
    for (int index = 0; index < count(played); ++index) transcription.notes[index].id = played[index].id;
    const auto is_recognised = [&](const Note& note) {
        const SavedNote* origin = origins[&note - played.data()];
        return origin &&
               (origin->played.pitch == note.pitch || std::abs(origin->played.onset - note.onset) < millisecond);
    };
    if (saved_beats.beats.empty() ||
        2 * std::ranges::count_if(played, is_recognised) < std::min(count(played), count(saved)))
        return;
    if (transcription.grid.beats.size() >= 2) lock_changed_beats(transcription, saved_beats);
    lock_changed_marks(transcription, record);
    compare_notes(transcription, origins, saved, saved_beats);
}

}  // namespace earscore
