// Part of kernels.cpp, which includes it once for each set of instructions.

constexpr hn::ScalableTag<Pair> pairs;
constexpr hn::ScalableTag<std::int16_t> halves;
using Pairs = hn::Vec<decltype(pairs)>;

constexpr int tile_rows = 6;  // with two vectors across, the sums fill the registers of AVX2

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

/// Rounds the products. Each is then in the low half of its lane.
template <class Tag>
HWY_INLINE auto scaled_to_integers(Tag tag, hn::Vec<Tag> values, hn::Vec<Tag> factor) {
    return hn::BitCast(hn::Repartition<std::int16_t, Tag>(), hn::MulAdd(values, factor, hn::Set(tag, 0x1.8p23F)));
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
        const auto store = [&](Floats lower, Floats upper) HWY_ATTR {
            auto both = hn::ConcatEven(halves, scaled_to_integers(floats, upper, factor),
                                       scaled_to_integers(floats, lower, factor));
            if (grain == Grain::coarse) both = hn::TableLookupBytes(both, low_bytes_twice);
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
        if (grain == Grain::coarse) {
            round_rows<Grain::coarse>(from, count, width, factors.data(), to);
        } else {
            round_rows<Grain::fine>(from, count, width, factors.data(), to);
        }
    }
}

template <class Value>
struct Strided {
    Value* first;
    std::ptrdiff_t stride;

    HWY_INLINE Value* at(int row, int part) const { return first + row * stride + part * lanes; }
};

/// A few rows of a product, for the columns of a few vectors of weights. A coarse vector has twice the columns.
template <Grain grain, int rows, int vectors>
struct Tile {
    static constexpr int parts_a_vector = grain == Grain::coarse ? 2 : 1;
    static constexpr int across = vectors * parts_a_vector;
    static constexpr int columns = across * lanes;

    static HWY_INLINE void for_each_vector(auto visit) {
#pragma GCC unroll 8
        for (int row = 0; row < rows; ++row) {
#pragma GCC unroll 4
            for (int part = 0; part < across; ++part) visit(row, part);
        }
    }

    /// Gives `take` each vector of a term, added to one of `before`.
    static HWY_INLINE void add(const Term& term, std::ptrdiff_t depth, std::ptrdiff_t first_row, std::ptrdiff_t column,
                               Strided<const float> before, auto take) {
        const Pair* inputs = term.rows + first_row * depth;
        const Pair* weights = term.weights + (column >> (parts_a_vector - 1)) * depth;
        PairSums<std::remove_const_t<decltype(pairs)>> sums[rows][vectors];
        for_each_vector([&](int row, int part) HWY_ATTR { sums[row][part / parts_a_vector].clear(); });
        std::ptrdiff_t pair = 0;
        do {
            Pairs weight[vectors];
            for (int part = 0; part < vectors; ++part)
                weight[part] = hn::Load(pairs, weights + (part * depth + pair) * lanes);
#pragma GCC unroll 8
            for (int row = 0; row < rows; ++row) {
                const Pairs input = hn::Set(pairs, inputs[row * depth + pair]);
#pragma GCC unroll 4
                for (int part = 0; part < vectors; ++part) {
                    if constexpr (grain == Grain::coarse) {
                        sums[row][part].first = add_byte_products(sums[row][part].first, input, weight[part]);
                    } else {
                        sums[row][part].add(input, weight[part]);
                    }
                }
            }
        } while (++pair < depth);
        const float* row_units = term.row_units + first_row;
        const float* column_units = term.column_units + column;
        for_each_vector([&](int row, int part) HWY_ATTR {
            const auto& own = sums[row][part / parts_a_vector];
            // A coarse sum is read as the upper half of a 32-bit number. The lower half adds less than its rounding.
            const Floats total = grain == Grain::fine
                                     ? own.total()
                                     : hn::ConvertTo(floats, part % 2 == 0 ? hn::ShiftLeft<16>(own.first) : own.first);
            take(row, part,
                 hn::MulAdd(total * hn::LoadU(floats, column_units + part * lanes), hn::Set(floats, row_units[row]),
                            hn::LoadU(floats, before.at(row, part))));
        });
    }

    static HWY_NOINLINE void run(const Product& product, std::ptrdiff_t first_row, std::ptrdiff_t column) {
        alignas(64) static constexpr std::array<float, columns> zeros{};
        alignas(64) float own[rows * columns];
        const Strided<float> so_far{own, columns};
        Strided<const float> before{product.bias + column, 0};
        for (const Term& term : product.terms.first(product.terms.size() - 1)) {
            add(term, product.pairs, first_row, column, before,
                [&](int row, int part, Floats sums) HWY_ATTR { hn::Store(sums, floats, so_far.at(row, part)); });
            before = {own, columns};
        }
        const std::ptrdiff_t width = product.columns;
        const Strided<float> out{product.out + first_row * width + column, width};
        const bool is_whole = column + columns <= width;
        const Strided<float> finished = is_whole ? out : so_far;
        const Strided<const float> addend =
            product.addend ? Strided{product.addend + first_row * width + column, width} : Strided{zeros.data(), 0};
        const float floor = product.is_rectified ? 0 : std::numeric_limits<float>::lowest();
        add(product.terms.back(), product.pairs, first_row, column, before,
            [&](int row, int part, Floats sums) HWY_ATTR {
                hn::StoreU(hn::Max(sums + hn::LoadU(floats, addend.at(row, part)), hn::Set(floats, floor)), floats,
                           finished.at(row, part));
            });
        for (int row = 0; row < rows && !is_whole; ++row) {
            for (int part = 0; part * lanes < width - column; ++part)
                store_first(hn::Load(floats, so_far.at(row, part)), out.at(row, part), width - column - part * lanes);
        }
    }
};

template <Grain grain, int rows = tile_rows>
void multiply_from(const Product& product, int row) {
    constexpr int step = Tile<grain, rows, 1>::columns;
    for (; row + rows <= product.rows; row += rows) {
        int column = 0;
        for (; column + step < product.columns; column += 2 * step) Tile<grain, rows, 2>::run(product, row, column);
        if (column < product.columns) Tile<grain, rows, 1>::run(product, row, column);
    }
    if constexpr (rows > 1) {
        if (row < product.rows) multiply_from<grain, rows - 1>(product, row);
    }
}

inline void multiply(const Product& product) {
    if constexpr (has_coarse_grain) {
        if (product.grain == Grain::coarse) return multiply_from<Grain::coarse>(product, 0);
    }
    multiply_from<Grain::fine>(product, 0);
}

/// Each lane is a channel.
template <class Tag>
HWY_NOINLINE void sum_intervals_from(Tag tag, const IntervalSums& job, int channel) {
    using PairTag = hn::Rebind<Pair, Tag>;
    const std::ptrdiff_t columns = job.columns;
    const std::ptrdiff_t channels = job.channels;
    constexpr auto width = static_cast<std::ptrdiff_t>(hn::MaxLanes(Tag()));
    const auto input = [&](std::ptrdiff_t column) HWY_ATTR {
        return column < columns ? hn::LoadU(tag, job.line + column * channels + channel) : hn::Zero(tag);
    };
    auto squares = hn::Set(tag, least_square);
    for (int column = 0; column < columns; ++column) squares = hn::MulAdd(input(column), input(column), squares);
    const auto factor = hn::Set(tag, fine_length) / hn::Sqrt(squares);
    for (int column = 0; column < columns; column += 2) {
        const auto lower = scaled_to_integers(tag, input(column), factor);
        const auto upper =
            hn::ShiftLeft<16>(hn::BitCast(PairTag(), scaled_to_integers(tag, input(column + 1), factor)));
        const auto both = hn::OddEven(hn::BitCast(hn::DFromV<decltype(lower)>(), upper), lower);
        hn::StoreU(hn::BitCast(PairTag(), both), PairTag(), job.scratch + column / 2 * width);
    }
    const auto units = hn::LoadU(tag, job.units + channel) / factor;
    for (std::ptrdiff_t first = 0; first < columns; first += interval_block) {
        PairSums<PairTag> sums[interval_block];
#pragma GCC unroll 16
        for (int to = 0; to < interval_block; ++to) sums[to].clear();
        std::ptrdiff_t from = 0;
        do {
            const auto inputs = hn::LoadU(PairTag(), job.scratch + from / 2 * width);
            const Pair* weights =
                job.weights + channel * (2 * columns + interval_block) + (first - from + columns - 1) * width;
#pragma GCC unroll 16
            for (int to = 0; to < interval_block; ++to)
                sums[to].add(inputs, hn::LoadU(PairTag(), weights + to * width));
        } while ((from += 2) < columns);
#pragma GCC unroll 16
        for (int to = 0; to < interval_block; ++to) {
            if (first + to < columns)
                hn::StoreU(sums[to].total() * units, tag, job.out + (first + to) * channels + channel);
        }
    }
}

inline void sum_intervals(const IntervalSums& job) {
    const int group = interval_group(lanes, job.channels);
    for (int channel = 0; channel < job.channels; channel += group) {
        if (group == lanes) {
            sum_intervals_from(floats, job, channel);
        } else {
            sum_intervals_from(hn::CappedTag<float, 8>(), job, channel);
        }
    }
}
