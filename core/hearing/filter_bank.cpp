#include "hearing/filter_bank.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "hearing/magnitudes.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int short_window = 640;  // 40 ms, for attacks
constexpr int long_window = 2560;  // 160 ms, for pitch
constexpr int lowest_semitone = 20;
constexpr int bands_per_semitone = 3;
constexpr int band_count = Spectrogram::semitones * bands_per_semitone;
constexpr float dynamic_range = 2000;  // 66 dB below the level, the scale turns linear
static_assert(TuningMeter::hertz_a_bin * long_window == hearing_rate);

double band_frequency(int band) {
    return 440 * std::exp2((lowest_semitone + (band - 1.0) / bands_per_semitone - 69) / 12);
}

/// About log2(1 + x) / 8, within 0.001, in a form that the compiler vectorises.
float compress(float x) {
    const auto bits = std::bit_cast<std::int32_t>(1 + x);
    const float mantissa = static_cast<float>(bits & 0x7FFFFF) * 0x1p-23F;
    return (static_cast<float>(bits) * 0x1p-23F - 127 + 0.346F * mantissa * (1 - mantissa)) / 8;
}

}  // namespace

Spectrogram::Bands Spectrogram::bands_from(int frame, int first_channel) const {
    Bands bands{};
    for (int band = 0; band < band_count; ++band)
        bands.at(band) =
            features[frame][band / bands_per_semitone * channels + first_channel + band % bands_per_semitone];
    return bands;
}

FilterBank::Resolution::Resolution(int size)
    : window(size), windowed(size), magnitudes(size / 2 + 1), bands(band_count), earlier_bands(band_count) {
    for (int i = 0; i < size; ++i) {  // Hann, scaled so that a sine's bin holds its amplitude
        window[i] = static_cast<float>((1 - std::cos(2 * std::numbers::pi * i / size)) * 2 / size);
    }
    const double bins_per_hertz = static_cast<double>(size) / hearing_rate;
    for (int band = 0; band < band_count; ++band) {
        const double centre = band_frequency(band) * bins_per_hertz;
        const double reach = std::max(1.0, band_frequency(band + 1) * bins_per_hertz - centre);
        Filter filter{.first_bin = std::max(0, static_cast<int>(std::ceil(centre - reach)))};
        for (int bin = filter.first_bin; bin < centre + reach && bin < count(magnitudes); ++bin) {
            filter.weights.push_back(static_cast<float>((1 - std::abs(bin - centre) / reach) / std::sqrt(reach)));
        }
        filters.push_back(std::move(filter));
    }
}

void FilterBank::Resolution::analyse(std::span<const float> samples) {
    samples = samples.subspan((samples.size() - window.size()) / 2, window.size());
    std::ranges::transform(samples, window, windowed.begin(), std::multiplies{});
    (count(window) == short_window ? find_magnitudes<short_window> : find_magnitudes<long_window>)(windowed,
                                                                                                   magnitudes);
    magnitudes[0] = magnitudes[1] = 0;  // all that a constant offset reaches through a Hann window
    std::swap(bands, earlier_bands);
    std::ranges::transform(filters, bands.begin(), [&](const Filter& filter) {
        return std::transform_reduce(filter.weights.begin(), filter.weights.end(),
                                     magnitudes.begin() + filter.first_bin, 0.0F);
    });
}

FilterBank::FilterBank(float level) : level_(level) {
    resolutions_.emplace_back(short_window);
    resolutions_.emplace_back(long_window);
}

void FilterBank::add_frame(std::span<const float> samples, Spectrogram& out) {
    for (Resolution& resolution : resolutions_) resolution.analyse(samples);
    level_.push(resolutions_.back().magnitudes);
    tuning_.push(resolutions_.back().magnitudes, level_.level());

    const float gain = dynamic_range / level_.level();
    std::array<float, std::size_t{Spectrogram::semitones} * Spectrogram::channels> row{};
    int channel = 0;
    for (const Resolution& resolution : resolutions_) {
        std::array<float, band_count> now{};
        std::array<float, band_count> change{};
        for (int band = 0; band < band_count; ++band) {
            now[band] = compress(resolution.bands[band] * gain);
            change[band] = 2 * (now[band] - compress(resolution.earlier_bands[band] * gain));
        }
        for (int band = 0; band < band_count; ++band) {
            const int at = band / bands_per_semitone * Spectrogram::channels + band % bands_per_semitone + channel;
            row[at] = now[band];
            row[at + bands_per_semitone] = change[band];
        }
        channel += 2 * bands_per_semitone;
    }
    out.features.append(row);
    out.levels.push_back(level_.level());
    out.music_levels.push_back(level_.music());
}

void FilterBank::push(std::span<const float> samples, Spectrogram& out) {
    // The sound is padded with its own first and last sample, so that a constant offset makes no click.
    if (pending_.empty() && !samples.empty()) pending_.assign(long_window / 2, samples.front());
    pending_.insert(pending_.end(), samples.begin(), samples.end());
    int start = 0;
    for (; start + long_window <= count(pending_); start += samples_per_frame) {
        add_frame(std::span(pending_).subspan(start, long_window), out);
    }
    pending_.erase(pending_.begin(), pending_.begin() + start);
}

void FilterBank::finish(Spectrogram& out) {
    if (!pending_.empty()) push(std::vector(long_window / 2, pending_.back()), out);
}

}  // namespace earscore
