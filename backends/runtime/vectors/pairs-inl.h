// Part of kernels.cpp, which includes it once for each set of instructions.

constexpr hn::ScalableTag<Pair> pairs;
constexpr hn::ScalableTag<std::int16_t> halves;
using Pairs = hn::Vec<decltype(pairs)>;

/// Without this GCC makes all of a tile's products before any of its sums, and runs out of registers.
HWY_INLINE void settle([[maybe_unused]] auto& sums) {
#if HWY_ARCH_X86
    asm volatile("" : "+v"(sums.raw));
#endif
}

// Highway has this instruction only from version 1.0.5 on.
constexpr bool has_coarse_grain = HWY_ARCH_X86;
HWY_INLINE Pairs add_byte_products(Pairs sums, [[maybe_unused]] Pairs inputs, [[maybe_unused]] Pairs weights) {
    auto products = hn::Zero(halves);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    products.raw = _mm512_maddubs_epi16(inputs.raw, weights.raw);
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
    products.raw = _mm256_maddubs_epi16(inputs.raw, weights.raw);
#elif HWY_ARCH_X86
    products.raw = _mm_maddubs_epi16(inputs.raw, weights.raw);
#endif
    auto more = hn::BitCast(halves, sums) + products;
    settle(more);
    return hn::BitCast(pairs, more);
}

/// Sums of the products of pairs, one in each lane. ARM keeps the two halves of each apart until the end.
template <class Tag>
struct PairSums {
    hn::Vec<Tag> first, second;

    HWY_INLINE PairSums() {}  // spelt out, or it is not compiled for these instructions
    HWY_INLINE void clear() {
        first = hn::Zero(Tag());
        second = hn::Zero(Tag());
    }
    HWY_INLINE void add(hn::Vec<Tag> inputs, hn::Vec<Tag> weights) {
        const hn::Repartition<std::int16_t, Tag> narrow;
        auto odd = second;
        auto even =
            hn::ReorderWidenMulAccumulate(Tag(), hn::BitCast(narrow, inputs), hn::BitCast(narrow, weights), first, odd);
        settle(even);
        first = even;
        second = odd;
    }
    HWY_INLINE auto total() const {
        return hn::ConvertTo(hn::Rebind<float, Tag>(), hn::RearrangeToOddPlusEven(first, second));
    }
};

/// Rounds the products, and adds `zero`. Each is then in the low half of its lane.
template <class Tag>
HWY_INLINE auto scaled_to_integers(Tag tag, hn::Vec<Tag> values, hn::Vec<Tag> factor, float zero = 0) {
    return hn::BitCast(hn::Repartition<std::int16_t, Tag>(),
                       hn::MulAdd(values, factor, hn::Set(tag, 0x1.8p23F + zero)));
}

constexpr float least_square = 1e-24F;

/// Leaves in `factors` what scales each row to the length.
HWY_INLINE void measure_rows(const float* values, int count, int width, float length, float* factors, float* units) {
    const int whole = width - width % (2 * lanes);
    for (int row = 0; row < count; ++row, values += width) {
        Floats even = hn::Set(floats, least_square);
        Floats odd = even;
        const auto add = [&](Floats lower, Floats upper) HWY_ATTR {
            even = hn::MulAdd(lower, lower, even);
            odd = hn::MulAdd(upper, upper, odd);
        };
        for (int at = 0; at < whole; at += 2 * lanes)
            add(hn::LoadU(floats, values + at), hn::LoadU(floats, values + at + lanes));
        if (whole < width)
            add(load_first(values + whole, width - whole), load_first(values + whole + lanes, width - whole - lanes));
        factors[row] = sum_of(even + odd);
    }
    for (int row = 0; row < count; row += lanes) {
        const Floats unit = hn::Sqrt(hn::LoadU(floats, factors + row)) * hn::Set(floats, 1 / length);
        store_first(unit, units + row, count - row);
        hn::StoreU(hn::Set(floats, 1) / unit, floats, factors + row);
    }
}

template <Grain grain>
HWY_INLINE void round_rows(const float* values, int count, int width, const float* factors, Pair* rows) {
    alignas(16) static constexpr std::array<std::uint8_t, 16> twice{0, 2,  0, 2,  4,  6,  4,  6,
                                                                    8, 10, 8, 10, 12, 14, 12, 14};
    const auto low_bytes_twice = hn::BitCast(halves, hn::LoadDup128(hn::ScalableTag<std::uint8_t>(), twice.data()));
    const int whole = width - width % (2 * lanes);
    for (int row = 0; row < count; ++row, values += width, rows += (width + 1) / 2) {
        const Floats factor = hn::Set(floats, factors[row]);
        Pair* next = rows;
        constexpr float zero = grain == Grain::raised ? raised_zero : 0;
        const auto store = [&](Floats lower, Floats upper) HWY_ATTR {
            auto both = hn::ConcatEven(halves, scaled_to_integers(floats, upper, factor, zero),
                                       scaled_to_integers(floats, lower, factor, zero));
            if (grain != Grain::fine) both = hn::TableLookupBytes(both, low_bytes_twice);
            hn::StoreU(hn::BitCast(pairs, both), pairs, next);
            next += lanes;
        };
        for (int at = 0; at < whole; at += 2 * lanes)
            store(hn::LoadU(floats, values + at), hn::LoadU(floats, values + at + lanes));
        if (whole < width)
            store(load_first(values + whole, width - whole), load_first(values + whole + lanes, width - whole - lanes));
    }
}

inline void quantise(Grain grain, std::span<const float> values, int width, float length, Pair* rows, float* units) {
    constexpr int block = 32;
    std::array<float, block> factors{};
    const std::ptrdiff_t all = std::ssize(values) / width;
    for (std::ptrdiff_t first = 0; first < all; first += block) {
        const auto count = static_cast<int>(std::min<std::ptrdiff_t>(block, all - first));
        const float* from = values.data() + first * width;
        Pair* to = rows + first * ((width + 1) / 2);
        measure_rows(from, count, width, length, factors.data(), units + first);
        switch (grain) {
            case Grain::fine: round_rows<Grain::fine>(from, count, width, factors.data(), to); break;
            case Grain::coarse: round_rows<Grain::coarse>(from, count, width, factors.data(), to); break;
            case Grain::raised: round_rows<Grain::raised>(from, count, width, factors.data(), to); break;
        }
    }
}

/// The sums of one vector of weights. A coarse vector has twice the columns, and so gives two parts.
template <Grain grain>
struct GrainSums : PairSums<std::remove_const_t<decltype(pairs)>> {
    static constexpr int parts = grain == Grain::coarse ? 2 : 1;

    HWY_INLINE GrainSums() {}
    HWY_INLINE void take(Pairs inputs, Pairs weights) {
        if constexpr (grain == Grain::coarse) {
            first = add_byte_products(first, inputs, weights);
        } else {
            add(inputs, weights);
        }
    }
    /// A coarse sum is read as the upper half of a 32-bit number. The lower half adds less than its rounding.
    HWY_INLINE Floats part(int which) const {
        return grain == Grain::fine ? total() : hn::ConvertTo(floats, which == 0 ? hn::ShiftLeft<16>(first) : first);
    }
};
