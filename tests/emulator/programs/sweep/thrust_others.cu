// Thrust's reductions, searches, and algorithms that treat each item by itself.
#include <thrust/adjacent_difference.h>
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>
#include <thrust/uninitialized_copy.h>
#include <thrust/uninitialized_fill.h>

#include "tests/emulator/programs/sweep/thrust_sweep.cuh"

struct increment {
  __host__ __device__ void operator()(int& item) const { ++item; }
};

struct seven {
  __host__ __device__ int operator()() const { return 7; }
};

void run_sweep() {
  SWEEP_THRUST(out[0] = reduce(ALL(a)));
  SWEEP_THRUST(out[0] = transform_reduce(ALL(a), negative{}, 0, add{}));
  SWEEP_THRUST(out[0] = inner_product(ALL(a), b.begin(), 0));
  SWEEP_THRUST(out[0] = count(ALL(a), 7));
  SWEEP_THRUST(out[0] = count_if(ALL(a), is_small{}));
  SWEEP_THRUST(out[0] = min_element(ALL(a)) - a.begin());
  SWEEP_THRUST_OF(wide, out[0] = max_element(ALL(a)) - a.begin());
  SWEEP_THRUST(out[0] = minmax_element(ALL(a)).first - a.begin());
  SWEEP_THRUST(out[0] = all_of(ALL(a), is_small{}));
  SWEEP_THRUST(out[0] = any_of(ALL(a), is_small{}));
  SWEEP_THRUST(out[0] = none_of(ALL(a), is_small{}));
  SWEEP_THRUST(out[0] = find(ALL(a), 7) - a.begin());
  SWEEP_THRUST(out[0] = find_if(ALL(a), is_small{}) - a.begin());
  SWEEP_THRUST(out[0] = find_if_not(ALL(a), is_small{}) - a.begin());
  SWEEP_THRUST(out[0] = equal(ALL(a), b.begin()));
  SWEEP_THRUST(out[0] = mismatch(ALL(up), up2.begin()).first - up.begin());
  SWEEP_THRUST(out[0] = is_partitioned(ALL(up), is_small{}));
  SWEEP_THRUST(out[0] = partition_point(ALL(up), is_small{}) - up.begin());

  SWEEP_THRUST(adjacent_difference(ALL(a), out.begin()));
  SWEEP_THRUST(adjacent_difference(ALL(a), a.begin()));
  SWEEP_THRUST(thrust::transform(ALL(a), a.begin(), negative{}));
  SWEEP_THRUST(thrust::transform(ALL(a), b.begin(), out.begin(), add{}));
  SWEEP_THRUST(thrust::transform(ALL(a), b.begin(), b.begin(), add{}));
  SWEEP_THRUST(transform_if(ALL(a), a.begin(), negative{}, is_small{}));
  SWEEP_THRUST(for_each(ALL(a), increment{}); for_each_n(b.begin(), n, increment{}));
  SWEEP_THRUST(copy(ALL(a), out.begin()); copy_n(b.rbegin(), n, out2.begin()));
  SWEEP_THRUST(fill(ALL(a), 7); fill_n(b.begin(), n, 8));
  SWEEP_THRUST(generate(ALL(a), seven{}); generate_n(b.begin(), n, seven{}));
  SWEEP_THRUST(sequence(ALL(a)); tabulate(ALL(b), negative{}));
  SWEEP_THRUST(uninitialized_copy(ALL(a), out.begin());
               uninitialized_copy_n(b.begin(), n, out2.begin()));
  SWEEP_THRUST(uninitialized_fill(ALL(a), 7); uninitialized_fill_n(b.begin(), n, 8));
  SWEEP_THRUST(replace(ALL(a), 7, 8); replace_if(ALL(b), is_small{}, 0));
  SWEEP_THRUST(replace_copy(ALL(a), out.begin(), 7, 8));
  SWEEP_THRUST(replace_copy_if(ALL(a), out.begin(), is_small{}, 0));
  SWEEP_THRUST(reverse(ALL(a)); reverse_copy(ALL(b), out.begin()));
  SWEEP_THRUST(swap_ranges(ALL(a), b.begin()));
  SWEEP_THRUST(gather(ALL(a), b.begin(), out.begin()));
  SWEEP_THRUST(gather_if(ALL(a), b.begin(), up.begin(), out.begin()));
  SWEEP_THRUST(sequence(ALL(b)); scatter(ALL(a), b.rbegin(), out.begin()));
  SWEEP_THRUST(sequence(ALL(b)); scatter_if(ALL(a), b.rbegin(), up.begin(), out.begin()));
}
