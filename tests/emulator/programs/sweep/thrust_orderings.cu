// Thrust's sorts, and its algorithms on sorted ranges.
#include <thrust/binary_search.h>
#include <thrust/merge.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>

#include "tests/emulator/programs/sweep/thrust_sweep.cuh"

/// Thrust sorts by radix if it knows the comparison, and by merging if not.
struct by_tens {
  __host__ __device__ bool operator()(int left, int right) const { return left / 10 < right / 10; }
};

#define OUTPUTS out.begin(), out2.begin()

void run_sweep() {
  SWEEP_THRUST(sort(ALL(a)));
  SWEEP_THRUST(sort_by_key(ALL(a), b.begin()); b.clear());
  SWEEP_THRUST(stable_sort(ALL(a), by_tens{}));
  SWEEP_THRUST(stable_sort_by_key(ALL(a), b.begin(), by_tens{}));
  SWEEP_THRUST(out[0] = is_sorted(ALL(up)));
  SWEEP_THRUST(out[0] = is_sorted_until(ALL(a)) - a.begin());

  SWEEP_THRUST(merge(ALL(up), ALL(up2), out.begin()));
  SWEEP_THRUST(merge_by_key(ALL(up), ALL(up2), a.begin(), b.begin(), OUTPUTS));

  SWEEP_THRUST(set_difference(ALL(up), ALL(up2), out.begin()));
  SWEEP_THRUST_OF(double, set_intersection(ALL(up), ALL(up2), out.begin()));
  SWEEP_THRUST(set_symmetric_difference(ALL(up), ALL(up2), out.begin()));
  SWEEP_THRUST(set_union(ALL(up), ALL(up2), out.begin(), by_tens{}));
  SWEEP_THRUST(set_difference_by_key(ALL(up), ALL(up2), a.begin(), b.begin(), OUTPUTS));
  SWEEP_THRUST(set_intersection_by_key(ALL(up), ALL(up2), a.begin(), OUTPUTS));
  SWEEP_THRUST(set_symmetric_difference_by_key(ALL(up), ALL(up2), a.begin(), b.begin(), OUTPUTS));
  SWEEP_THRUST(set_union_by_key(ALL(up), ALL(up2), a.begin(), b.begin(), OUTPUTS));

  SWEEP_THRUST(lower_bound(ALL(up), ALL(a), out.begin()));
  SWEEP_THRUST(upper_bound(ALL(up), ALL(a), out.begin()));
  SWEEP_THRUST(binary_search(ALL(up), ALL(a), out.begin()));
  SWEEP_THRUST(out[0] = binary_search(ALL(up), 7));
  SWEEP_THRUST(out[0] = equal_range(ALL(up), 7).second - up.begin());
}
