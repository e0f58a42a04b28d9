// Part of kernels.cpp, which includes it once for each set of instructions.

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
