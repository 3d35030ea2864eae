// What each policy is excused from, and why. This is the only such list: naive, blelloch and
// optimized are not in it, and a policy is held to whatever it is not excused from here.
#pragma once

#include <array>
#include <string_view>

#include "tests/properties/kit/shared_kit.hpp"

namespace scanlab::testing {

enum class demand {
  reproducible_floats,  ///< The same bits on every run.
  bounded_rounding,     ///< Float errors within the bound of a known depth.
  any_launch_order,     ///< The shuffled schedule.
  real_operands_only,   ///< An operator that traps on padding.
  any_constructor,      ///< Items with no default constructor.
  large_items,          ///< Items of over 80 bytes.
  any_operator,         ///< Operators that do not commute.
  short_outputs,        ///< Outputs with less room than the input has items.
  exact_outputs,        ///< The item after an output is left alone.
  checked_indices,      ///< An index out of range is a data_error.
  graph_capture,
  in_place,        ///< The output is the input.
  inclusive_init,  ///< An inclusive scan with an initial value.
};

struct excuse {
  method tier;
  std::string_view algorithm;  ///< Empty for all of them.
  demand from;
  std::string_view reason;
};

// clang-format off
inline constexpr std::array excuses{
    excuse{method::cub_lookback, "", demand::reproducible_floats, "CUB folds whichever window of aggregates it happens to find"},
    excuse{method::cub_lookback, "", demand::large_items,         "where tiles pass items on, each lane of CUB's search holds one in registers"},

    excuse{method::atomics,      "", demand::reproducible_floats, "atomic additions land in any order"},
    excuse{method::atomics,      "", demand::any_operator,        "the hardware's atomics add, or take the least or greatest"},

    excuse{method::cub,          "", demand::reproducible_floats, "as for cub_lookback"},
    excuse{method::cub,          "", demand::any_launch_order,    "CUB's kernels take their tiles from blockIdx"},
    excuse{method::cub,          "", demand::real_operands_only,  "CUB folds whole tiles and windows, padding included"},
    excuse{method::cub,          "", demand::any_constructor,     "CUB's collectives declare plain variables of the item's type"},
    excuse{method::cub,          "", demand::large_items,         "CUB keeps a tile in registers and static shared memory"},
    excuse{method::cub,          "", demand::bounded_rounding,    "the stock libraries document no order of summation"},
    excuse{method::cub,          "", demand::short_outputs,       "CUB is not told where an output ends"},
    excuse{method::cub,    "reduce", demand::any_operator,        "cub::DeviceReduce needs an operator that commutes"},
    excuse{method::cub, "reduce_by_offsets", demand::checked_indices, "cub::DeviceSegmentedReduce trusts its offsets"},
    excuse{method::cub, "reduce_by_offsets", demand::any_operator, "as for reduce"},
    excuse{method::cub, "reduce_by_rows", demand::any_operator,   "as for reduce"},
    excuse{method::cub,   "compact", demand::in_place,            "DeviceSelect compacts in place by another call, with another kernel"},
    excuse{method::cub, "scan_by_keys", demand::inclusive_init,   "CUB's inclusive scan by key takes no initial value"},
    excuse{method::cub, "sort_by_rows", demand::graph_capture,    "DeviceSegmentedSort waits for a count of the segments of each size"},
    excuse{method::cub, "top_k_by_rows", demand::graph_capture,   "as for sort_by_rows"},
    excuse{method::cub,      "spmv", demand::checked_indices,     "cuSPARSE trusts its offsets and columns"},
    excuse{method::cub,      "spmv", demand::exact_outputs,       "cuSPARSE 13.0 reads unset shared memory, and may then write a zero after empty last rows"},
    excuse{method::cub,      "spmv", demand::graph_capture,       "cuSPARSE is loaded and set up at the call"},
};
// clang-format on

constexpr bool is_excused(method who, std::string_view algorithm, demand from) {
  for (const excuse& each : excuses) {
    const bool covers = each.algorithm.empty() || each.algorithm == algorithm;
    if (each.tier == who && each.from == from && covers) return true;
  }
  return false;
}

}  // namespace scanlab::testing
