// The sweep runs every device algorithm of CUB and Thrust, and the checkers must find no fault.
// Each program runs all its calls, or with an argument only those whose names start with it.
#pragma once

#include <cstdio>
#include <string_view>

#include "tests/emulator/programs/support.cuh"

/// Part of one tile, and several tiles with a partial one at the end.
constexpr int sweep_sizes[] = {101, 30011};

/// Too wide for a look-back's status of one store.
struct wide {
  int parts[5];
  wide() = default;
  __host__ __device__ wide(int value) : parts{value, 1, 2, 3, value} {}
  __host__ __device__ wide operator+(const wide& other) const { return parts[0] + other.parts[4]; }
  __host__ __device__ bool operator==(const wide& other) const {
    return parts[0] == other.parts[4];
  }
  __host__ __device__ bool operator<(const wide& other) const { return parts[0] < other.parts[4]; }
};

struct is_small {
  template <typename T>
  __host__ __device__ bool operator()(const T& item) const {
    return item < T(40);
  }
};

/// From 0 to 99, in runs of 1 to 3.
inline int sweep_item(int index) { return static_cast<int>(scramble(index / 3 + index / 7) % 100); }

inline std::string_view wanted_calls;

/// Calls `run(size)` for each size. The name is printed first, so that it stands above any report.
template <typename Run>
void sweep(const char* name, Run run) {
  if (!std::string_view(name).starts_with(wanted_calls)) return;
  std::puts(name);
  for (const int size : sweep_sizes) run(size);
}

void run_sweep();

// NOLINTNEXTLINE(bugprone-exception-escape): to end the program is how a sweep fails
int main(int argc, char** argv) {
  if (argc > 1) wanted_calls = argv[1];
  run_sweep();
}
