// The programs that the search is tried on. Each checks its own result, and exits with 0 only if
// that is right. Usage: searched NAME TILES WINDOW
#include <cstdio>
#include <cuda/atomic>
#include <map>
#include <string>
#include <vector>

#include "core/device_array.hpp"
#include "core/operators.hpp"
#include "optimized/compact.cuh"
#include "optimized/scan.cuh"

namespace {

using scanlab::device_array;
using scanlab::optimized_policy;

/// Writes one row of decimal digits after another, so any other order of operands shows.
struct concatenate {
  __host__ __device__ unsigned operator()(unsigned left, unsigned right) const {
    for (unsigned rest = right; rest != 0; rest /= 10) left *= 10;
    return left + right;
  }
};

/// A status of this takes two stores. It holds one number in each, so a mixture of two statuses
/// shows too.
struct wide {
  unsigned digits[4];
  __host__ __device__ explicit wide(unsigned number) : digits{number, number, number, number} {}
  bool operator==(const wide&) const = default;
};

struct concatenate_each {
  __host__ __device__ wide operator()(wide left, const wide& right) const {
    for (int i = 0; i < 4; ++i) left.digits[i] = concatenate{}(left.digits[i], right.digits[i]);
    return left;
  }
};

/// 1, 2, 3 must give 1, 12, 123.
template <class T, class Op>
bool scans(const optimized_policy& policy, unsigned tiles) {
  std::vector<T> items;
  std::vector<T> expected;
  for (unsigned digit = 1, row = 1; digit <= tiles; row = 10 * row + ++digit) {
    items.emplace_back(digit);
    expected.emplace_back(row);
  }
  const device_array<T> in(items);
  device_array<T> out(tiles);
  scanlab::inclusive_scan(policy, in.view(), out.view(), Op{});
  return out.to_host() == expected;
}

struct is_positive {
  __host__ __device__ bool operator()(int item) const { return item > 0; }
};

/// Only the first item is dropped, so each later tile writes where the one before it reads.
bool compacts_in_place(const optimized_policy& policy, unsigned tiles) {
  std::vector<int> numbers(tiles);
  for (unsigned i = 0; i < tiles; ++i) numbers[i] = i;
  device_array<int> items(numbers);
  device_array<std::size_t> count(1);
  scanlab::compact(policy, items.view(), items.view(), count.view(), is_positive{});
  std::vector<int> kept = items.to_host();
  kept.resize(count.to_host()[0]);
  return kept == std::vector(numbers.begin() + 1, numbers.end());
}

constexpr int slots = 128;  // A round takes several of the longest turns that a warp can get.

/// The planted fault. Each block claims the next slot and marks it, and then checks that its mark
/// is still there. The counter wraps, so slots are reused, and the marks are meant to be gone by
/// then. That fails only if one block stands still between its two accesses while the other goes
/// round all the slots, which a random schedule almost never lets it do.
__global__ void ring(unsigned* next, volatile int* marks, int* overwritten) {
  const int turns = blockIdx.x == 0 ? 1 : slots;
  for (int turn = 0; turn < turns; ++turn) {
    const unsigned slot = atomicInc(next, slots - 1);
    marks[slot] = blockIdx.x;
    if (marks[slot] != blockIdx.x) *overwritten = 1;
  }
}

bool keeps_its_marks(const optimized_policy& /*policy*/, unsigned /*tiles*/) {
  device_array<unsigned> next(std::vector<unsigned>{0});
  device_array<int> marks(std::vector<int>(slots, 0));
  device_array<int> overwritten(std::vector<int>{0});
  ring<<<2, 1>>>(next.data(), marks.data(), overwritten.data());
  return overwritten.to_host()[0] == 0;
}

/// No checker objects, since all accesses are atomic. But nothing orders the message and its flag.
__global__ void hand_over(int* words) {
  using word = cuda::atomic_ref<int, cuda::thread_scope_device>;
  const word message(words[0]), flag(words[1]);
  if (blockIdx.x == 0) {
    message.store(1, cuda::memory_order_relaxed);
    flag.store(1, cuda::memory_order_relaxed);
  } else {
    while (flag.load(cuda::memory_order_relaxed) == 0) continue;
    words[2] = message.load(cuda::memory_order_relaxed);
  }
}

bool gets_its_message(const optimized_policy& /*policy*/, unsigned /*tiles*/) {
  device_array<int> words(std::vector<int>(3));
  hand_over<<<2, 1>>>(words.data());
  return words.to_host()[2] == 1;
}

}  // namespace

int main(int argc, char** argv) try {
  constexpr int wrong = 10;
  const std::map<std::string, bool (*)(const optimized_policy&, unsigned)> programs{
      {"scan", scans<unsigned, concatenate>},
      {"wide-scan", scans<wide, concatenate_each>},
      {"compact-in-place", compacts_in_place},
      {"relaxed-message", gets_its_message},
      {"ring", keeps_its_marks}};
  const std::vector<std::string> words(argv + 1, argv + argc);
  const scanlab::tiling one_item_a_tile{1, 1, std::stoi(words.at(2))};
  const bool right =
      programs.at(words.at(0))(scanlab::optimized.with(one_item_a_tile), std::stoi(words.at(1)));
  std::puts(right ? "right" : "wrong");
  return right ? 0 : wrong;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\nusage: searched NAME TILES WINDOW\n", error.what());
  return 2;
}
