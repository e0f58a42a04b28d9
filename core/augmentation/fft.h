#pragma once

#include <kissfft/kiss_fftr.h>

#include <complex>
#include <cstdlib>
#include <memory>
#include <span>

namespace earscore {

/// The Fourier transform of `size` real samples, to `size / 2 + 1` bins and back. Neither way is scaled.
class RealFft {
public:
    enum Direction { to_spectrum, to_samples };

    RealFft(int size, Direction direction) : plan_(kiss_fftr_alloc(size, direction, nullptr, nullptr), std::free) {}

    void forward(std::span<const float> samples, std::span<std::complex<float>> bins) {
        kiss_fftr(plan_.get(), samples.data(), reinterpret_cast<kiss_fft_cpx*>(bins.data()));
    }
    void inverse(std::span<const std::complex<float>> bins, std::span<float> samples) {
        kiss_fftri(plan_.get(), reinterpret_cast<const kiss_fft_cpx*>(bins.data()), samples.data());
    }

private:
    std::unique_ptr<kiss_fftr_state, void (*)(void*)> plan_;
};

}  // namespace earscore
