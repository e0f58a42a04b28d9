#include "frames/pitch_frames.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <regex>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "earscore/hearing.h"
#include "model/roll.h"
#include "numeric/indices.h"
#include "posix/memory.h"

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
                fmt::format_to(std::back_inserter(text), "\t{:.2f}",
                               transcription.reference_pitch * std::exp2((exact - 69) / 12));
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

double pitch_of_frequency(double hertz) { return 69 + 12 * std::log2(hertz / 440); }

bool is_mirex(TextRows rows) {
    const std::vector<Seconds> times = times_in(rows, 0);
    int close = 0;
    for (int i = 1; i < count(times); ++i) close += std::abs(times[i] - times[i - 1]) < 0.06 ? 1 : 0;
    return count(rows) > 4 && close >= 0.9 * (count(rows) - 1);
}

std::vector<PitchFrame> read_mirex(TextRows rows) {
    std::vector<PitchFrame> frames;
    for (const TextRow& row : rows) {
        PitchFrame frame{row.number(0)};
        if (frame.time < (frames.empty() ? 0 : frames.back().time) || frame.time > longest_input)
            row.refuse("the times must be seconds, and rise from 0");
        for (std::size_t column = 1; column < row.cells.size(); ++column) {
            if (row.cells[column].empty()) continue;
            const double pitch = pitch_of_frequency(row.number(column));
            if (pitch >= 0 && pitch <= 127) frame.pitches.push_back(pitch);
        }
        std::ranges::sort(frame.pitches);
        frames.push_back(std::move(frame));
    }
    return frames;
}

}  // namespace earscore
