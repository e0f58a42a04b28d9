#include "runtime/kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>

#include "earscore/error.h"

// Highway includes this file again for each set of instructions.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/vectors/kernels.cpp"
#include <hwy/foreach_target.h>
// These must follow it.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace earscore::runtime::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));
using Floats = hn::Vec<decltype(floats)>;

HWY_INLINE Floats load_first(const float* from, std::ptrdiff_t many) {
    const Floats all = hn::LoadU(floats, from);
    return many >= lanes ? all : hn::IfThenElseZero(hn::FirstN(floats, std::max<std::ptrdiff_t>(0, many)), all);
}

HWY_INLINE void store_first(Floats values, float* to, std::ptrdiff_t many) {
    if (many >= lanes) return hn::StoreU(values, floats, to);
    std::array<float, lanes> all{};
    hn::StoreU(values, floats, all.data());
    for (std::ptrdiff_t lane = 0; lane < many; ++lane) to[lane] = all[lane];
}

HWY_INLINE float sum_of(Floats values) { return hn::GetLane(hn::SumOfLanes(floats, values)); }

#include "runtime/vectors/activations-inl.h"
// clang-format off
#include "runtime/vectors/pairs-inl.h"
#include "runtime/vectors/products-inl.h"
#include "runtime/vectors/spread-inl.h"
#include "runtime/vectors/intervals-inl.h"
// clang-format on

Kernels own_kernels() {
    return {lanes, has_coarse_grain, quantise, multiply, spread, sum_intervals, remember, sigmoid, softmax, normalise};
}

}  // namespace earscore::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earscore::runtime {
namespace {

/// Not by Highway's own dispatch, whose library spends milliseconds on loading.
Kernels chosen_kernels() {
#if HWY_ARCH_X86
    const char* variable = std::getenv("EARSCORE_INSTRUCTIONS");
    const std::string limit = variable ? variable : "";
    if (!limit.empty() && limit != "avx2" && limit != "ssse3")
        throw Error("EARSCORE_INSTRUCTIONS must be avx2 or ssse3, or not be set");
    const bool has_avx512 =
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    const bool has_avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    if (has_avx512 && limit.empty()) return N_AVX3::own_kernels();
    if (has_avx2 && limit != "ssse3") return N_AVX2::own_kernels();
#endif
    return HWY_STATIC_DISPATCH(own_kernels)();
}

}  // namespace

const Kernels& kernels() {
    static const Kernels chosen = chosen_kernels();
    return chosen;
}

}  // namespace earscore::runtime
#endif
