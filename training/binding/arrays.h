#pragma once

// NumPy arrays to and from the library's containers.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "numeric/table.h"

namespace earscore::binding {

namespace nb = nanobind;

using Floats = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;
using Rows = nb::ndarray<const double, nb::ndim<2>, nb::device::cpu>;

/// A row of a batch, which the caller owns and an example is written into.
using Slot = nb::ndarray<float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

inline void fill(const Slot& features, const Slot& targets, const auto& example) {
    if (features.size() != example.features.values().size() || targets.size() != example.targets.values().size())
        throw std::invalid_argument("the arrays do not have the example's shape");
    std::ranges::copy(example.features.values(), features.data());
    std::ranges::copy(example.targets.values(), targets.data());
}

inline std::span<const float> view(const Floats& array) { return {array.data(), array.size()}; }

inline std::vector<float> to_sound(const Floats& audio) { return {view(audio).begin(), view(audio).end()}; }

inline Table to_table(const Floats& array) {
    Table table(0, static_cast<int>(array.size() / array.shape(0)));
    table.append(view(array));
    return table;
}

inline nb::object to_array(std::span<const float> values) {
    return nb::ndarray<nb::numpy, const float>(values.data(), {values.size()}).cast(nb::rv_policy::copy);
}

inline nb::object to_array(const Table& table) {
    return to_array(table.values()).attr("reshape")(table.rows(), table.width());
}

void bind_music(nb::module_& module);
void bind_hearing(nb::module_& module);
void bind_players(nb::module_& module);
void bind_rhythm(nb::module_& module);

}  // namespace earscore::binding
