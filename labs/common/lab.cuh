// The operator that your kernels scan with. The grader uses its own copy of this file.
//
// Your file is compiled once for each operator, so write combine(a, b) and never a + b, and write
// identity and never 0.
#pragma once

#ifdef LAB_COUNTING  // How the grader counts the calls of combine.
#include <operations.cuh>
#endif

#if defined(LAB_MAX)

// The inputs are negative, so a stray zero shows.
constexpr int identity = -2147483647 - 1;
__device__ inline int operation(int left, int right) { return max(left, right); }

#elif defined(LAB_APPEND)

// Writes the digits of `right` after those of `left`, and keeps the last eight. A scan of 1 2 3 is
// 1 12 123. That is associative but not commutative, so swapped operands show.
constexpr int identity = 0;
__device__ inline int operation(int left, int right) {
  const int bits = (35 - __clz(right)) / 4 * 4;  // The digits are hexadecimal.
  return static_cast<int>(static_cast<unsigned long long>(left) << bits) | right;
}

#else

constexpr int identity = 0;
__device__ inline int operation(int left, int right) { return left + right; }

#endif

/// `earlier` stands for items that come before those of `later`.
__device__ inline int combine(int earlier, int later) {
#ifdef LAB_COUNTING
  count_operation();
#endif
#ifdef LAB_SWAPPED  // How the grader learns what swapped operands would give.
  return operation(later, earlier);
#else
  return operation(earlier, later);
#endif
}
