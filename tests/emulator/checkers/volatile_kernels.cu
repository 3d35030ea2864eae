// Volatile data, which needs the same order as any other, and volatile flags, which need none. Each
// kernel that looks at `how` is its own silent twin when that is `mended`.
#include <cassert>

#include "tests/emulator/checkers/kernel_interface.hpp"

namespace {

constexpr int threads = 64;

__device__ int thread_in_grid() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

}  // namespace

extern "C" {

__global__ void volatile_count(buffers at, variant how) {
  volatile int* count = at.data + (how == mended ? thread_in_grid() : 0);
  *count = *count + 1;
}

// A branch depends on what is loaded, as it would on a flag.
__global__ void volatile_slots(buffers at, variant how) {
  volatile int* used = at.flags + (how == mended ? thread_in_grid() : 0);
  const int slot = *used;
  *used = slot + 1;
  if (slot > buffer_items) at.data[0] = 1;
}

__global__ void volatile_maximum(buffers at, variant how) {
  volatile int* best = at.data;
  const int mine = at.flags[0] + thread_in_grid();
  if (how == mended) {
    if (mine > *best) atomicMax(at.data, mine);
  } else {
    if (mine > *best) *best = mine;
  }
}

__global__ void volatile_between_warps(buffers at, variant how) {
  __shared__ volatile int tile[threads];
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = 1;
  if (how == mended) __syncthreads();
  at.out[threadIdx.x] = tile[threadIdx.x ^ warpSize];
}

__global__ void volatile_under_lock(buffers at, variant how) {
  volatile int* owner = at.data;
  while (atomicCAS(at.flags, 0, 1) != 0) {
  }
  if (how != no_acquire) __threadfence();
  *owner = blockIdx.x + 1;
  if (how == narrow_release) __threadfence_block();
  if (how != no_release && how != narrow_release) __threadfence();
  atomicExch(at.flags, 0);
}

__global__ void volatile_cleared_late(buffers at, variant how) {
  volatile int* count = at.data;
  if (blockIdx.x == 0) count[how == mended ? 1 : 0] = 7;
  if (blockIdx.x == 1) atomicAdd(at.data, 1);
}

__global__ void volatile_asserted(buffers at, variant how) {
  volatile int* item = at.data + (how == mended ? blockIdx.x : 0);
  if (blockIdx.x == 0) *item = 1;
  if (blockIdx.x == 1) assert(*item <= 1);
}

// The rest are right.

// One thread looks at the flag for its block. Any finder may win, and a count is watched.
__global__ void search_until_found(buffers at, variant /*how*/) {
  __shared__ int stop;
  volatile int* found = at.flags;
  volatile int* finder = at.data;
  if (threadIdx.x == 0) stop = *found;
  __syncthreads();
  atomicAdd(at.data + 1, 1);
  at.out[thread_in_grid()] = finder[1];
  if (stop != 0 || threadIdx.x % 7 != 0) return;
  *finder = thread_in_grid();
  *found = 1;
}

// The word is the flag and the value at once, and is read again after the wait.
__global__ void pass_on_a_sum(buffers at, variant /*how*/) {
  volatile int* sums = at.flags + blockIdx.x;
  if (blockIdx.x > 0) {
    while (sums[-1] == 0) {
    }
  }
  *sums = (blockIdx.x > 0 ? sums[-1] : 0) + 1;
}

__global__ void ticket_lock(buffers at, variant /*how*/) {
  volatile int* serving = at.flags;
  const int ticket = atomicAdd(at.flags + 1, 1);
  int turn = *serving;
  while (turn != ticket) turn = *serving;
  __threadfence();
  at.data[0] += 1;
  __threadfence();
  *serving = turn + 1;
}

__global__ void unlock_by_a_store(buffers at, variant /*how*/) {
  volatile int* count = at.data;
  while (atomicExch(at.flags, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  *static_cast<volatile int*>(at.flags) = 0;
}

// Union-find with path halving: every value that a link ever holds is good enough.
__global__ void halve_paths(buffers at, variant /*how*/) {
  volatile int* parents = at.data;
  parents[threadIdx.x] = max(static_cast<int>(threadIdx.x) - 1, 0);
  __syncthreads();
  int before = threadIdx.x;
  int node = parents[before];
  for (int next = parents[node]; next < node; next = parents[node]) {
    parents[before] = next;
    before = node;
    node = next;
  }
}
}
