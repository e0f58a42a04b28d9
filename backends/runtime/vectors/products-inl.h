// Part of kernels.cpp, which includes it once for each set of instructions.

constexpr int tile_rows = 6;  // with two vectors across, the sums fill the registers of AVX2

template <class Value>
struct Strided {
    Value* first;
    std::ptrdiff_t stride;

    HWY_INLINE Value* at(int row, int part) const { return first + row * stride + part * lanes; }
};

/// A few rows of a product, for the columns of a few vectors of weights.
template <Grain grain, int rows, int vectors>
struct Tile {
    static constexpr int parts_a_vector = GrainSums<grain>::parts;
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
    static HWY_INLINE void add(const Product& product, const Term& term, std::ptrdiff_t first_row,
                               std::ptrdiff_t column, Strided<const float> before, auto take) {
        const std::ptrdiff_t depth = product.pairs;
        const std::ptrdiff_t step = product.row_step;
        const Pair* inputs = term.rows + first_row * step * depth;
        const Pair* weights = term.weights + (column >> (parts_a_vector - 1)) * depth;
        GrainSums<grain> sums[rows][vectors];
        for_each_vector([&](int row, int part) HWY_ATTR {
            auto& own = sums[row][part / parts_a_vector];
            own.clear();
            if (grain != Grain::fine) own.first = hn::Load(pairs, term.starts + column / 2 + part / 2 * lanes);
        });
        std::ptrdiff_t pair = 0;
        do {
            Pairs weight[vectors];
            for (int part = 0; part < vectors; ++part)
                weight[part] = hn::Load(pairs, weights + (part * depth + pair) * lanes);
#pragma GCC unroll 8
            for (int row = 0; row < rows; ++row) {
                const Pairs input = hn::Set(pairs, inputs[row * step * depth + pair]);
#pragma GCC unroll 4
                for (int part = 0; part < vectors; ++part) sums[row][part].take(input, weight[part]);
            }
        } while (++pair < depth);
        const float* row_units = term.row_units + first_row * step;
        const float* column_units = term.column_units + column;
        for_each_vector([&](int row, int part) HWY_ATTR {
            const Floats total = sums[row][part / parts_a_vector].part(part % parts_a_vector);
            take(row, part,
                 hn::MulAdd(total * hn::LoadU(floats, column_units + part * lanes),
                            hn::Set(floats, row_units[row * step]), hn::LoadU(floats, before.at(row, part))));
        });
    }

    static HWY_NOINLINE void run(const Product& product, std::ptrdiff_t first_row, std::ptrdiff_t column) {
        alignas(64) static constexpr std::array<float, columns> zeros{};
        alignas(64) float own[rows * columns];
        const Strided<float> so_far{own, columns};
        Strided<const float> before{product.bias + column, 0};
        for (const Term& term : product.terms.first(product.terms.size() - 1)) {
            add(product, term, first_row, column, before,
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
        add(product, product.terms.back(), first_row, column, before, [&](int row, int part, Floats sums) HWY_ATTR {
            hn::StoreU(hn::Max(sums + hn::LoadU(floats, addend.at(row, part)), hn::Set(floats, floor)), floats,
                       finished.at(row, part));
        });
        for (int row = 0; row < rows && !is_whole; ++row) {
            for (int part = 0; part * lanes < width - column; ++part)
                store_first(hn::Load(floats, so_far.at(row, part)), out.at(row, part), width - column - part * lanes);
        }
    }
};

/// So many rows at a time as fill the registers, and then the rest.
template <Grain grain, int vectors, int rows = tile_rows>
HWY_INLINE void multiply_columns(const Product& product, int row, int column) {
    for (; row + rows <= product.rows; row += rows) Tile<grain, rows, vectors>::run(product, row, column);
    if constexpr (rows > 1) {
        if (row < product.rows) multiply_columns<grain, vectors, rows - 1>(product, row, column);
    }
}

/// A tile's weights stay in the nearest cache for all the rows.
template <Grain grain>
void multiply_at(const Product& product) {
    constexpr int step = Tile<grain, 1, 1>::columns;
    int column = 0;
    for (; column + step < product.columns; column += 2 * step) multiply_columns<grain, 2>(product, 0, column);
    if (column < product.columns) multiply_columns<grain, 1>(product, 0, column);
}

inline void multiply(const Product& product) {
    if constexpr (has_coarse_grain) {
        if (product.grain != Grain::fine) return multiply_at<Grain::coarse>(product);
    }
    multiply_at<Grain::fine>(product);
}
