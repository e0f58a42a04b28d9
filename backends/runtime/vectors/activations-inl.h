// Part of kernels.cpp, which includes it once for each set of instructions.

HWY_INLINE Floats exponential(Floats values) {
    const Floats limit = hn::Set(floats, 60);  // beyond it come denormals, which are slow
    return hn::Exp(floats, hn::Min(hn::Max(values, hn::Neg(limit)), limit));
}

HWY_INLINE Floats logistic(Floats values) {
    const Floats one = hn::Set(floats, 1);
    return one / (one + exponential(hn::Neg(values)));
}

/// Nine terms of Lambert's continued fraction, within 0.00001.
HWY_INLINE Floats hyperbolic_tangent(Floats values) {
    const Floats limit = hn::Set(floats, 6.25F);
    const Floats x = hn::Min(hn::Max(values, hn::Neg(limit)), limit);
    const auto polynomial = [square = x * x](float highest, auto... lower) HWY_ATTR {
        Floats sum = hn::Set(floats, highest);
        ((sum = hn::MulAdd(sum, square, hn::Set(floats, lower))), ...);
        return sum;
    };
    return x * polynomial(1, 990.0F, 135135.0F, 4729725.0F, 34459425.0F) /
           polynomial(45, 13860.0F, 945945.0F, 16216200.0F, 34459425.0F);
}

inline void sigmoid(std::span<float> values) {
    for (std::ptrdiff_t at = 0; at < std::ssize(values); at += lanes) {
        const std::ptrdiff_t left = std::ssize(values) - at;
        store_first(logistic(load_first(&values[at], left)), &values[at], left);
    }
}

inline void softmax(std::span<float> values, std::span<const int> widths) {
    const auto for_each_row = [&](auto change) HWY_ATTR {
        for (std::span<float> rest = values; !rest.empty();) {
            for (const int width : widths) {
                change(rest.first(width));
                rest = rest.subspan(width);
            }
        }
    };
    for_each_row([](std::span<float> row) HWY_ATTR {
        Floats largest = hn::Set(floats, row.back());
        std::size_t at = 0;
        for (; at + lanes <= row.size(); at += lanes) largest = hn::Max(largest, hn::LoadU(floats, &row[at]));
        float most = hn::GetLane(hn::MaxOfLanes(floats, largest));
        for (const float value : row.subspan(at)) most = std::max(most, value);
        for (float& value : row) value -= most;
    });
    for (std::ptrdiff_t at = 0; at < std::ssize(values); at += lanes) {
        const std::ptrdiff_t left = std::ssize(values) - at;
        store_first(exponential(load_first(&values[at], left)), &values[at], left);
    }
    for_each_row([](std::span<float> row) HWY_ATTR {
        const auto width = std::ssize(row);
        Floats sums = hn::Zero(floats);
        for (int at = 0; at < width; at += lanes) sums += load_first(&row[at], width - at);
        const float share = 1 / sum_of(sums);
        for (float& value : row) value *= share;
    });
}

inline void normalise(std::span<float> values, std::span<const float> gain, const float* bias, float epsilon) {
    const auto width = std::ssize(gain);
    for (std::size_t start = 0; start < values.size(); start += width) {
        const std::span<float> row = values.subspan(start, width);
        Floats sums = hn::Zero(floats);
        for (int at = 0; at < width; at += lanes) sums += load_first(&row[at], width - at);
        const float mean = sum_of(sums) / static_cast<float>(width);
        for (float& value : row) value -= mean;
        Floats squares = hn::Zero(floats);
        for (int at = 0; at < width; at += lanes) {
            const Floats centred = load_first(&row[at], width - at);
            squares = hn::MulAdd(centred, centred, squares);
        }
        const float factor = 1 / std::sqrt(sum_of(squares) / static_cast<float>(width) + epsilon);
        for (int at = 0; at < width; ++at) row[at] = row[at] * factor * gain[at] + bias[at];
    }
}

/// In short passes, whose steps the processor can overlap. A gate's logistic function is a shifted tangent.
inline void remember(float* gates, std::span<float> cells, float* hidden) {
    const auto width = std::ssize(cells);
    const Floats half = hn::Set(floats, 0.5F);
    const auto in_place = [](float* first, std::ptrdiff_t many, auto change) HWY_ATTR {
        std::ptrdiff_t at = 0;
        for (; at + lanes <= many; at += lanes)
            hn::StoreU(change(hn::LoadU(floats, first + at), at), floats, first + at);
        if (at < many) store_first(change(hn::LoadU(floats, first + at), at), first + at, many - at);
    };
    const auto gate = [&](int number, std::ptrdiff_t at)
                          HWY_ATTR { return hn::LoadU(floats, gates + number * width + at); };
    in_place(gates, 3 * width, [&](Floats sums, std::ptrdiff_t) HWY_ATTR {
        return hn::MulAdd(hyperbolic_tangent(sums * half), half, half);
    });
    in_place(cells.data(), width, [&](Floats cell, std::ptrdiff_t at) HWY_ATTR {
        return hn::MulAdd(gate(0, at), hyperbolic_tangent(gate(3, at)), gate(2, at) * cell);
    });
    in_place(hidden, width, [&](Floats, std::ptrdiff_t at) HWY_ATTR {
        return gate(1, at) * hyperbolic_tangent(hn::LoadU(floats, &cells[at]));
    });
}
