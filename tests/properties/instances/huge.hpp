// Arrays too large for the host to make or check in good time: a formula gives each item, and a
// kernel writes or compares them all.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/span.hpp"

namespace scanlab::testing {

/// Every formula depends on all the bits of the place, so an index that wraps at 2^32 shows.
enum class formula {
  steps,             ///< Random bytes.
  sums,              ///< Their inclusive scan.
  column_steps,      ///< Rows of `run_size` bytes, whose scan by columns is `sums` too.
  keys,              ///< Runs of `run_size` equal keys.
  sums_within_runs,  ///< The inclusive scan of the steps, by those keys.
  run_keys,          ///< The key of each run.
  run_sums,          ///< The sum of the steps in each run.
  mostly_odd,        ///< Random odd bytes, with a zero at the end of each run.
  only_odd,          ///< The same without the zeros.
  run_numbers,       ///< The number of each item's run, counted from 0.
  run_starts,        ///< The place at which each run starts.
  zeros,
  ones,
};

inline constexpr std::size_t run_size = 1000;

/// T is a signed integer of 8, 32 or 64 bits, or double. Bytes hold the values modulo 256.
template <class T>
void fill(device_span<T> items, formula values);

/// The first place at which `items` differs from the formula, or its size if there is none.
template <class T>
std::size_t first_difference(device_span<const T> items, formula values);

}  // namespace scanlab::testing
