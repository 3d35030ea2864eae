// Thrust's scans, and the algorithms that are built on one.
#include <thrust/copy.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/shuffle.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

#include "tests/emulator/programs/sweep/thrust_sweep.cuh"

void run_sweep() {
  SWEEP_THRUST(inclusive_scan(ALL(a), out.begin()));
  SWEEP_THRUST(inclusive_scan(ALL(a), a.begin()));
  SWEEP_THRUST(exclusive_scan(ALL(a), a.begin(), 3));
  SWEEP_THRUST(inclusive_scan_by_key(ALL(a), b.begin(), b.begin()));
  SWEEP_THRUST(inclusive_scan_by_key(ALL(a), b.begin(), a.begin()));
  SWEEP_THRUST(exclusive_scan_by_key(ALL(a), b.begin(), b.begin()));
  SWEEP_THRUST(exclusive_scan_by_key(ALL(a), b.begin(), out.begin()));
  SWEEP_THRUST(transform_inclusive_scan(ALL(a), a.begin(), negative{}, add{}));
  SWEEP_THRUST(transform_exclusive_scan(ALL(a), a.begin(), negative{}, 3, add{}));
  SWEEP_THRUST(reduce_by_key(ALL(a), b.begin(), out.begin(), out2.begin()));
  SWEEP_THRUST_OF(wide, reduce_by_key(ALL(a), b.begin(), out.begin(), out2.begin()));

  SWEEP_THRUST(copy_if(ALL(a), out.begin(), is_small{}));
  SWEEP_THRUST(copy_if(ALL(a), b.begin(), out.begin(), is_small{}));
  SWEEP_THRUST(a.erase(thrust::remove(ALL(a), 7), a.end()));
  SWEEP_THRUST(a.erase(remove_if(ALL(a), is_small{}), a.end()));
  SWEEP_THRUST(a.erase(remove_if(ALL(a), b.begin(), is_small{}), a.end()));
  SWEEP_THRUST(remove_copy(ALL(a), out.begin(), 7));
  SWEEP_THRUST(remove_copy_if(ALL(a), out.begin(), is_small{}));

  SWEEP_THRUST_OF(char, a.erase(unique(ALL(a)), a.end()));
  SWEEP_THRUST_OF(wide, up.erase(unique(ALL(up)), up.end()));
  SWEEP_THRUST(unique_copy(ALL(a), out.begin()));
  SWEEP_THRUST(out[0] = unique_count(ALL(a)));
  SWEEP_THRUST(unique_by_key_copy(ALL(a), b.begin(), out.begin(), out2.begin()));

  SWEEP_THRUST(out[0] = partition(ALL(a), is_small{}) - a.begin(); a.clear());
  SWEEP_THRUST(out[0] = partition(ALL(a), b.begin(), is_small{}) - a.begin(); a.clear());
  SWEEP_THRUST(stable_partition(ALL(a), is_small{}));
  SWEEP_THRUST(partition_copy(ALL(a), out.begin(), out2.begin(), is_small{}));
  SWEEP_THRUST(stable_partition_copy(ALL(a), b.begin(), out.begin(), out2.begin(), is_small{}));

  SWEEP_THRUST(shuffle(ALL(a), default_random_engine(1)));
  SWEEP_THRUST(shuffle_copy(ALL(a), out.begin(), default_random_engine(1)));
}
