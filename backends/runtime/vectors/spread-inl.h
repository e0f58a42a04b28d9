// Part of kernels.cpp, which includes it once for each set of instructions.

/// A bit for each pair that is not zero.
HWY_INLINE std::uint64_t pairs_in_use(const Pair* row, int count) {
    std::uint64_t bits = 0;
    for (int at = 0; at < count; at += lanes) {
        std::uint64_t zeros = 0;
        hn::StoreMaskBits(pairs, hn::LoadU(pairs, row + at) == hn::Zero(pairs),
                          reinterpret_cast<std::uint8_t*>(&zeros));
        bits |= zeros << at;
    }
    return ~bits & ~std::uint64_t{0} >> (64 - count);
}

template <Grain grain, int chunk>
HWY_NOINLINE void spread_in_chunks(const Spread& given) {
    constexpr int parts = GrainSums<grain>::parts;
    constexpr int terms = 3;
    constexpr int block = 32;
    const Spread line = given;  // which no store can then change
    const Floats floor = hn::Set(floats, line.is_rectified ? 0 : std::numeric_limits<float>::lowest());
    // Found beforehand, so that the processor knows early where each loop ends.
    std::array<std::uint64_t, block> in_use{};
    for (std::ptrdiff_t row = 0; row < line.row_count; ++row) {
        const Pair* inputs = line.rows + row * line.pairs;
        for (int next = 0; row % block == 0 && next < std::min<std::ptrdiff_t>(block, line.row_count - row); ++next)
            in_use[next] = pairs_in_use(inputs + next * line.pairs, line.pairs);
        const Pair* weights = line.weights;
        for (int column = 0; column < line.columns; column += chunk * parts * lanes) {
            GrainSums<grain> sums[terms * chunk];
#pragma GCC unroll 12
            for (int vector = 0; vector < terms * chunk; ++vector) sums[vector].clear();
            std::uint64_t left = std::max<std::uint64_t>(in_use[row % block], 1);
            do {
                const std::ptrdiff_t pair = std::countr_zero(left);
                const Pairs input = hn::Set(pairs, inputs[pair]);
                const Pair* own = weights + pair * (terms * chunk * lanes);
#pragma GCC unroll 12
                for (int vector = 0; vector < terms * chunk; ++vector)
                    sums[vector].take(input, hn::Load(pairs, own + vector * lanes));
            } while ((left &= left - 1) != 0);
            weights += line.pairs * (terms * chunk * lanes);

            const Floats unit = hn::Set(floats, line.row_units[row]);
#pragma GCC unroll 8
            for (int part = 0; part < chunk * parts; ++part) {
                const std::ptrdiff_t place = column + part * lanes;
                const std::ptrdiff_t at = row * line.columns + place;
                const auto added_to = [&](const float* before, int term) HWY_ATTR {
                    const Floats total = sums[term * chunk + part / parts].part(part % parts);
                    return hn::MulAdd(total * hn::LoadU(floats, line.column_units[term] + place), unit,
                                      hn::LoadU(floats, before));
                };
                const Floats finished = added_to(line.begun + at, 2) + hn::LoadU(floats, line.addend + at);
                hn::StoreU(hn::Max(finished, floor), floats, line.out + at);
                hn::StoreU(added_to(line.continued + at, 1), floats, line.continued + at);
                hn::StoreU(added_to(line.bias + place, 0), floats, line.begun + at);
            }
        }
    }
}

template <Grain grain>
void spread_at(const Spread& line) {
    switch (spread_chunk(line.columns / lanes / GrainSums<grain>::parts)) {
        case 4: return spread_in_chunks<grain, 4>(line);
        case 3: return spread_in_chunks<grain, 3>(line);
        case 2: return spread_in_chunks<grain, 2>(line);
        default: return spread_in_chunks<grain, 1>(line);
    }
}

inline void spread(const Spread& line) {
    if constexpr (has_coarse_grain) {
        if (line.grain == Grain::coarse) return spread_at<Grain::coarse>(line);
    }
    spread_at<Grain::fine>(line);
}
