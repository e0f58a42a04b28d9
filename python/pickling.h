#pragma once

// Results as bytes, for `pickle`. Unlike their JSON, the bytes lose nothing; but only the version that wrote them
// reads them.

#include <filesystem>
#include <string>
#include <type_traits>
#include <vector>

#include "earscore/alignment.h"
#include "earscore/explanation.h"
#include "earscore/review.h"

namespace earscore::pickling {

// Each `members` gives all the members of a struct to `take`. One that gains a member no longer compiles here.

void members(Part& value, const auto& take) {
    auto& [program, name] = value;
    take(program, name);
}

void members(Performance& value, const auto& take) {
    auto& [notes, pedal, parts] = value;
    take(notes, pedal, parts);
}

void members(BeatGrid& value, const auto& take) {
    auto& [beats] = value;
    take(beats);
}

void members(Frames& value, const auto& take) {
    auto& [start, sounding, spectrum] = value;
    take(start, sounding, spectrum);
}

void members(ChordChange& value, const auto& take) {
    auto& [time, label, locked] = value;
    take(time, label, locked);
}

void members(Syllable& value, const auto& take) {
    auto& [time, text, goes_on] = value;
    take(time, text, goes_on);
}

void members(StandingHints& value, const auto& take) {
    auto& [time, shortest, tuplets, split, swing] = value;
    take(time, shortest, tuplets, split, swing);
}

void members(std::optional<std::vector<int>>& value, const auto& take) {
    bool is_there = value.has_value();
    take(is_there);
    if (is_there) take(value ? *value : value.emplace());
}

void members(std::pair<std::string, std::string>& value, const auto& take) { take(value.first, value.second); }

void members(ScoreStyle& value, const auto& take) {
    std::vector<std::pair<std::string, std::string>> options(value.begin(), value.end());
    take(options);
    if (value.empty() && !options.empty()) value.insert(options.begin(), options.end());
}

void members(Transcription& value, const auto& take) {
    auto& [title, performance, notes, spanners, grid, keys, chords, tempi, dynamics, clefs, repeats, lyrics, hints,
           style, swing, readings, doubts, lineup, tuning, reference_pitch, bends, frames] = value;
    take(title, performance, notes, spanners, grid, keys, chords, tempi, dynamics, clefs, repeats, lyrics, hints, style,
         swing, readings, doubts, lineup, tuning, reference_pitch, bends, frames);
}

/// The transcription keeps the rest, as its style.
void members(OutputOptions& value, const auto& take) { take(value.timing); }

void members(AlignedNote& value, const auto& take) {
    auto& [onset, duration, pitch, part, id, played] = value;
    take(onset, duration, pitch, part, id, played);
}

void members(AlignedBeat& value, const auto& take) {
    auto& [time, onset, bar, number, tempo] = value;
    take(time, onset, bar, number, tempo);
}

void members(Alignment& value, const auto& take) {
    auto& [title, recording, parts, notes, repeated, added, pedal, beats, passages, shift, tuning, confidence] = value;
    take(title, recording, parts, notes, repeated, added, pedal, beats, passages, shift, tuning, confidence);
}

void members(Explanation& value, const auto& take) {
    auto& [json, tsv, svg, summary] = value;
    take(json, tsv, svg, summary);
}

void members(TakeReview& value, const auto& take) {
    auto& [name, findings, bars, notes_due, notes_right, transposition, alone] = value;
    take(name, findings, bars, notes_due, notes_right, transposition, alone);
}

void members(BarTrend& value, const auto& take) {
    auto& [bar, kind, faults] = value;
    take(bar, kind, faults);
}

void members(Review& value, const auto& take) {
    auto& [title, bars, takes, passages, trends, musicxml, pages] = value;
    take(title, bars, takes, passages, trends, musicxml, pages);
}

/// Calls `copy(address, size)` on each run of plain bytes in a value. Writing and reading differ only in that call:
/// a list's length goes through it first, and the list then takes that length.
template <class Value>
void walk(Value& value, const auto& copy) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        copy(&value, sizeof value);
    } else if constexpr (std::is_same_v<Value, std::filesystem::path>) {
        std::string text = value;
        walk(text, copy);
        if (text != value.native()) value = text;
    } else if constexpr (requires { value.resize(0); }) {
        std::size_t length = value.size();
        walk(length, copy);
        if (length != value.size()) value.resize(length);
        if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
            if (length > 0) copy(value.data(), length * sizeof value.front());
        } else {
            for (auto& element : value) walk(element, copy);
        }
    } else {
        members(value, [&](auto&... member) { (walk(member, copy), ...); });
    }
}

inline constexpr std::string_view maker = "earscore " EARSCORE_VERSION "\n";

/// It does not change the value.
std::string packed(auto& value) {
    std::string bytes(maker);
    walk(value, [&](const void* place, std::size_t size) { bytes.append(static_cast<const char*>(place), size); });
    return bytes;
}

template <class Value>
Value unpacked(std::string_view bytes) {
    if (!bytes.starts_with(maker)) throw Error("another version of earscore pickled this; to keep a result, save it");
    bytes.remove_prefix(maker.size());
    Value value;
    walk(value, [&](void* place, std::size_t size) {
        if (size > bytes.size()) throw Error("the pickled result is cut off");
        bytes.remove_prefix(bytes.copy(static_cast<char*>(place), size));
    });
    return value;
}

}  // namespace earscore::pickling
