// Runs a call of Thrust on the device and on the host, which must agree.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include "tests/emulator/programs/sweep/sweep.cuh"

using add = cuda::std::plus<>;
using negative = cuda::std::negate<int>;

/// Returns the arrays as the call left them. Where a call leaves items unspecified, it trims them.
template <typename Vector, typename Call>
auto arrays_after(int size, Call call) {
  using host_vector = thrust::host_vector<typename Vector::value_type>;
  host_vector items(size), more(size), rising(size), others(size);
  for (int i = 0; i < size; ++i) {
    items[i] = sweep_item(i);
    more[i] = sweep_item(i + size);
    const int in_threes = i / 3;
    const int in_twos = i / 2;
    rising[i] = in_threes;
    others[i] = in_twos;
  }
  const typename Vector::value_type zero = 0;
  Vector arrays[] = {items, more, rising, others, Vector(2 * size, zero), Vector(2 * size, zero)};
  call(arrays[0], arrays[1], arrays[2], arrays[3], arrays[4], arrays[5], size);
  host_vector all;
  for (const Vector& array : arrays) {
    const host_vector copy = array;
    all.insert(all.end(), copy.begin(), copy.end());
  }
  return all;
}

template <typename T, typename Call>
void sweep_thrust(const char* name, Call call) {
  sweep(name, [&](int size) {
    if (arrays_after<thrust::device_vector<T>>(size, call) ==
        arrays_after<thrust::host_vector<T>>(size, call)) {
      return;
    }
    std::printf("the device and the host disagree on %d items\n", size);
    std::exit(EXIT_FAILURE);
  });
}

/// `a` and `b` are in no order, `up` and `up2` are sorted, and `out` and `out2` hold 2n zeros.
#define SWEEP_THRUST_OF(T, ...)                                                               \
  sweep_thrust<T>(                                                                            \
      #__VA_ARGS__ " of " #T,                                                                 \
      []([[maybe_unused]] auto& a, [[maybe_unused]] auto& b, [[maybe_unused]] auto& up,       \
         [[maybe_unused]] auto& up2, [[maybe_unused]] auto& out, [[maybe_unused]] auto& out2, \
         [[maybe_unused]] int n) {                                                            \
        using namespace thrust;                                                               \
        __VA_ARGS__;                                                                          \
      })
#define SWEEP_THRUST(...) SWEEP_THRUST_OF(int, __VA_ARGS__)

#define ALL(array) (array).begin(), (array).end()
