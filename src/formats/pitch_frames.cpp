#include "formats/pitch_frames.h"

#include <fmt/format.h>

#include <cstring>
#include <ranges>
#include <regex>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "earscore/hearing.h"
#include "formats/text_table.h"
#include "music/roll.h"
#include "music/statistics.h"
#include "platform/memory.h"

namespace earscore {
namespace {

constexpr std::string_view npy_magic("\x93NUMPY\x01\x00", 8);
constexpr std::size_t npy_preamble = 10;

using KeyRow = std::array<float, piano_keys>;

/// A row for each `roll_step`, from the network's frames or else from the notes.
class Probabilities {
public:
    explicit Probabilities(const Transcription& transcription)
        : heard_(transcription.frames.sounding),
          roll_(heard_.empty() ? roll_of(sustained_notes(transcription.performance)) : Roll()),
          first_heard_(heard_.empty() ? roll_.size() : std::lround(transcription.frames.start / roll_step)) {}

    std::size_t rows() const { return first_heard_ + 2 * heard_.size() / piano_keys; }

    KeyRow operator[](std::size_t row) const {
        static_assert(frame_period == 2 * roll_step);
        KeyRow keys{};
        if (row < roll_.size()) {
            for (int key = 0; key < piano_keys; ++key) keys.at(key) = roll_[row][lowest_piano_key + key] ? 1 : 0;
        } else if (row >= first_heard_) {
            const auto frame = [&](std::size_t at) {
                return heard_.subspan(std::min((at - first_heard_) / 2 * piano_keys, heard_.size() - piano_keys),
                                      piano_keys);
            };
            std::ranges::transform(frame(row), frame(row + 1), keys.begin(),
                                   [](float a, float b) { return (a + b) / 2; });
        }
        return keys;
    }

private:
    std::span<const float> heard_;
    Roll roll_;
    std::size_t first_heard_;
};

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
    const Probabilities probabilities(transcription);
    std::vector<float> rows;
    rows.reserve(probabilities.rows() * piano_keys);
    for (std::size_t row = 0; row < probabilities.rows(); ++row)
        std::ranges::copy(probabilities[row], std::back_inserter(rows));
    return rows;
}

std::string to_npy(const Transcription& transcription) {
    constexpr char header_size = 128 - npy_preamble;
    const Probabilities probabilities(transcription);
    const std::string header = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                           probabilities.rows(), piano_keys);
    std::string bytes = fmt::format("{}{}{}{:<{}}\n", npy_magic, header_size, '\0', header, header_size - 1);
    bytes.reserve(bytes.size() + probabilities.rows() * sizeof(KeyRow));
    prefer_huge_pages(bytes.data(), bytes.capacity());
    for (std::size_t row = 0; row < probabilities.rows(); ++row)
        bytes.append(reinterpret_cast<const char*>(probabilities[row].data()), sizeof(KeyRow));
    return bytes;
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
        KeyRow keys{};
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
