#include "formats/pitch_frames.h"

#include <fmt/format.h>

#include <cstring>
#include <ranges>
#include <regex>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "earscore/hearing.h"
#include "formats/text.h"
#include "music/roll.h"
#include "music/statistics.h"

namespace earscore {
namespace {

constexpr std::string_view npy_magic("\x93NUMPY\x01\x00", 8);
constexpr std::size_t npy_preamble = 10;

}  // namespace

std::string to_mirex(const Transcription& transcription) {
    const Roll roll = roll_of(sustained_notes(transcription.performance));
    auto bend = transcription.bends.begin();
    double cents = transcription.bends.empty() ? transcription.tuning.value_or(0) : 0;
    std::string text;
    for (int row = 0; row < count(roll); ++row) {
        for (; bend != transcription.bends.end() && bend->time <= row * roll_step; ++bend) cents = bend->cents;
        fmt::format_to(std::back_inserter(text), "{:.2f}", row * roll_step);
        for (int pitch = 0; pitch < 128; ++pitch) {
            // Half a semitone would be read back as the next pitch.
            const double exact = pitch + (transcription.bends.empty() ? std::clamp(cents, -49.0, 49.0) : cents) / 100;
            if (roll[row][pitch])
                fmt::format_to(std::back_inserter(text), "\t{:.2f}", 440 * std::exp2((exact - 69) / 12));
        }
        text += '\n';
    }
    return text;
}

std::vector<float> pitch_probabilities(const Transcription& transcription) {
    const Frames& frames = transcription.frames;
    if (frames.sounding.empty()) {
        const Roll roll = roll_of(sustained_notes(transcription.performance));
        std::vector<float> rows;
        rows.reserve(roll.size() * piano_keys);
        for (const auto& pitches : roll) {
            for (int key = 0; key < piano_keys; ++key) rows.push_back(pitches[lowest_piano_key + key] ? 1 : 0);
        }
        return rows;
    }
    std::vector<float> rows(std::lround(frames.start / roll_step) * piano_keys);
    static_assert(frame_period == 2 * roll_step);
    rows.reserve(rows.size() + 2 * frames.sounding.size());
    for (std::size_t at = 0; at < frames.sounding.size(); at += piano_keys) {
        const auto frame = std::span(frames.sounding).subspan(at, piano_keys);
        const auto next =
            std::span(frames.sounding).subspan(std::min(at + piano_keys, frames.sounding.size() - piano_keys));
        rows.insert(rows.end(), frame.begin(), frame.end());
        for (int key = 0; key < piano_keys; ++key) rows.push_back((frame[key] + next[key]) / 2);
    }
    return rows;
}

std::string to_npy(const Transcription& transcription) {
    constexpr char header_size = 128 - npy_preamble;
    const std::vector<float> rows = pitch_probabilities(transcription);
    const std::string header = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                           rows.size() / piano_keys, piano_keys);
    std::string bytes = fmt::format("{}{}{}{:<{}}\n", npy_magic, header_size, '\0', header, header_size - 1);
    return bytes.append(reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(float));
}

bool is_npy(std::string_view start) { return start.starts_with(npy_magic.substr(0, 6)); }

Table read_npy(std::string_view bytes) {
    const std::size_t end = bytes.substr(0, 512).find('\n', npy_preamble);
    const std::string header(bytes.substr(0, end == std::string_view::npos ? 0 : end));
    std::smatch match;
    if (!std::regex_search(header, match, std::regex(R"('<f4', 'fortran_order': False, 'shape': \((\d{1,8}), 88\))")))
        throw Error("the array must be float32 in C order, with a row of 88 keys for every 10 ms");
    const std::size_t size = std::stoul(match[1]) * piano_keys * sizeof(float);
    if (bytes.size() - end - 1 != size || size == 0) throw Error("the array is empty or cut off");
    Table rows(std::stoi(match[1]), piano_keys);
    std::memcpy(rows[0].data(), bytes.data() + end + 1, size);
    if (std::ranges::any_of(rows.values(), [](float value) { return std::isnan(value); }))
        throw Error("the array holds NaN");
    return rows;
}

bool is_mirex(std::string_view text) {
    const std::vector<TextRow> rows = read_text_table(text.substr(0, 2048));
    return rows.size() > 4 && std::ranges::all_of(std::views::iota(0, 3), [&](int row) {
               return rows[row].is_number(0) && rows[row + 1].is_number(0) &&
                      rows[row + 1].number(0) - rows[row].number(0) < 0.05;
           });
}

Table read_mirex(std::string_view text) {
    const std::vector<TextRow> lines = read_text_table(text);
    Seconds end = -roll_step;
    for (const TextRow& line : lines) {
        const Seconds time = line.number(0);
        if (time < 0 || time > longest_input)
            throw Error("line " + std::to_string(line.line) + ": the time must be in seconds");
        end = std::max(end, time);
    }
    Table rows(static_cast<int>(std::ceil(end / roll_step + 0.5)), piano_keys);
    for (int i = 0, row = 0; i < count(lines); ++i) {
        const TextRow& line = lines[i];
        const Seconds time = line.number(0);
        std::array<float, piano_keys> keys{};
        for (std::size_t cell = 1; cell < line.cells.size() && !line.cells[cell].empty(); ++cell) {
            const double key = 69 + 12 * std::log2(std::max(1.0, line.number(cell)) / 440) - lowest_piano_key;
            if (key > -0.5 && key < piano_keys - 0.5) keys.at(nearest(key)) = 1;
        }
        // Each moment takes the nearest line; those before the first are silent.
        if (i == 0) row = nearest(time / roll_step);
        const Seconds until = i + 1 < count(lines) ? (time + lines[i + 1].number(0)) / 2 : time + roll_step / 2;
        for (; row < rows.rows() && row * roll_step < until; ++row) std::ranges::copy(keys, rows[row].begin());
    }
    return rows;
}

}  // namespace earscore
