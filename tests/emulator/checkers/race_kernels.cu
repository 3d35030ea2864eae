// Litmus tests of the memory model. Each kernel is its own silent twin when `how` is `mended`.
#include <cuda_pipeline.h>

#include <cuda/atomic>

#include "tests/emulator/checkers/kernel_interface.hpp"

namespace {

using device_flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
using block_flag = cuda::atomic_ref<int, cuda::thread_scope_block>;

constexpr int threads = 64;
constexpr unsigned whole_warp = 0xffffffff;
constexpr int message = 42;

__device__ void raise(int& flag) { device_flag(flag).store(1, cuda::memory_order_relaxed); }

__device__ void await(int& flag, cuda::memory_order order = cuda::memory_order_relaxed) {
  while (device_flag(flag).load(order) == 0) {
  }
}

__device__ void fence(variant how, variant absent, variant narrow) {
  if (how == narrow) {
    __threadfence_block();
  } else if (how != absent) {
    __threadfence();
  }
}

}  // namespace

extern "C" {

__global__ void reverse_tile(buffers at, variant how) {
  __shared__ int tile[threads];
  tile[threadIdx.x] = 1;
  if (how == mended) __syncthreads();
  at.data[threadIdx.x] = tile[threads - 1 - threadIdx.x];
}

__global__ void reuse_tile(buffers at, variant how) {
  __shared__ int tile[threads];
  tile[threadIdx.x] = 1;
  __syncthreads();
  at.out[threadIdx.x] = tile[0];
  if (how == mended) __syncthreads();
  // The last reader is never the only one that counts.
  if (threadIdx.x == threads - 1) tile[0] = 2;
  __syncthreads();
  at.data[threadIdx.x] = tile[0];
}

__global__ void reuse_slot(buffers at, variant /*how*/) {
  __shared__ int slot;
  if (threadIdx.x == 0) slot = 1;
  __syncthreads();
  at.out[threadIdx.x] = slot;
  if (threadIdx.x == 0) slot = 2;
  __syncthreads();
  at.out[threadIdx.x] += slot;
}

__global__ void swap_neighbours(buffers at, variant how) {
  __shared__ int tile[threads];
  tile[threadIdx.x] = 1;
  const int moved = __shfl_xor_sync(whole_warp, 1, 1);
  if (how == mended) __syncwarp();
  at.data[threadIdx.x] = moved + tile[threadIdx.x ^ 1];
}

__global__ void sync_half_warps(buffers at, variant how) {
  __shared__ int tile[threads];
  tile[threadIdx.x] = 1;
  __syncwarp(0xffffU << (threadIdx.x & 16));
  at.data[threadIdx.x] = tile[threadIdx.x ^ (how == mended ? 8 : 16)];
}

__global__ void volatile_warp_sum(buffers at, variant how) {
  __shared__ volatile int tile[threads];
  tile[threadIdx.x] = 1;
  if (how == mended) __syncwarp();
  at.data[threadIdx.x] = tile[threadIdx.x ^ 1];
}

// A lane writes twice, and its second word is read before its first. Neither is a flag.
__global__ void volatile_pairs(buffers at, variant how) {
  __shared__ volatile int tile[threads];
  tile[threadIdx.x] = 1;
  tile[warpSize + threadIdx.x] = 2;
  if (how == mended) __syncwarp();
  const int own = tile[warpSize + threadIdx.x];
  at.data[threadIdx.x] = own + tile[threadIdx.x ^ 1];
}

__global__ void arrive_and_wait(buffers at, variant how) {
  __shared__ int tile[threads];
  if (threadIdx.x < warpSize) {
    if (how == mended) tile[threadIdx.x] = 1;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
    if (how != mended) tile[threadIdx.x] = 2;
  } else if (threadIdx.x < threads) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    at.data[threadIdx.x] = tile[threadIdx.x - warpSize];
  }
}

__global__ void neighbouring_bytes(buffers at, variant how) {
  if (threadIdx.x == 0) at.data[0] = -1;
  __syncthreads();
  auto* bytes = reinterpret_cast<unsigned char*>(at.data);
  bytes[threadIdx.x] = threadIdx.x;
  if (how != mended && threadIdx.x == threads - 1) at.flags[0] = at.data[0];
}

__global__ void count_threads(buffers at, variant how) {
  if (how == mended) {
    atomicAdd(at.data, 1);
  } else {
    at.data[0] += 1;
  }
}

__global__ void read_other_block(buffers at, variant how) {
  at.data[blockIdx.x] = 1;
  __syncthreads();
  at.out[blockIdx.x] = (how == mended ? at.flags : at.data)[blockIdx.x ^ 1];
}

__global__ void read_the_total(buffers at, variant how) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  if (threadIdx.x % warpSize == 0) atomicAdd(&total, 1);
  if (how == mended) __syncthreads();
  if (threadIdx.x == 0) at.data[0] = total;
}

__global__ void zero_the_counter(buffers at, variant how) {
  if (how != mended && blockIdx.x == 0) at.data[0] = 0;
  atomicAdd(at.data, 1);
}

// The loop that builds any atomic from atomicCAS. Its first load is plain.
__global__ void add_by_swapping(buffers at, variant /*how*/) {
  int found = at.data[0];
  int expected = 0;
  do {
    expected = found;
    found = atomicCAS(at.data, expected, expected + 3);
  } while (found != expected);
}

// Nothing is inlined here, as in a build with -G.
__device__ __noinline__ int swap_in(int* place, int expected, int wanted) {
  return atomicCAS(place, expected, wanted);
}

__global__ void add_by_calling(buffers at, variant how) {
  int found = at.data[0];
  int expected = 0;
  do {
    expected = found;
    found = swap_in(at.data, expected, expected + 3);
  } while (found != expected);
  if (how == mended) return;
  const int wanted = at.data[1];
  swap_in(at.data + 1, 0, wanted + 1);
}

__global__ void atomics_on_bytes(buffers at, variant /*how*/) {
  cuda::atomic_ref<unsigned char, cuda::thread_scope_device> count(
      reinterpret_cast<unsigned char*>(at.data)[threadIdx.x % 3]);
  count.fetch_add(1);
  at.out[blockIdx.x * blockDim.x + threadIdx.x] = count.load();
}

__global__ void atomic_beside_unset_bytes(buffers at, variant /*how*/) {
  auto* bytes = reinterpret_cast<unsigned char*>(at.fresh);
  if (threadIdx.x == 0) bytes[1] = 0;
  __syncthreads();
  cuda::atomic_ref<unsigned char, cuda::thread_scope_device>(bytes[1]).fetch_add(1);
}

// The plain store is to the other half of the word, or to the half that the atomics update.
__global__ void atomic_beside_plain_field(buffers at, variant how) {
  auto* halves = reinterpret_cast<unsigned short*>(at.data);
  if (blockIdx.x == 0) {
    halves[how == mended ? 1 : 0] = 0x700;
  } else {
    cuda::atomic_ref<unsigned short, cuda::thread_scope_device>(halves[0]).fetch_add(1);
  }
}

// The flag is stored by a swap of its word, and loaded as part of the word's upper half.
__global__ void message_by_a_byte(buffers at, variant how) {
  auto* bytes = reinterpret_cast<unsigned char*>(at.flags);
  cuda::atomic_ref<unsigned char, cuda::thread_scope_device> flag(bytes[3]);
  if (blockIdx.x == 0) {
    at.data[0] = message;
    flag.store(1, how == mended ? cuda::memory_order_release : cuda::memory_order_relaxed);
  } else {
    bytes[2] = 1;
    while (flag.load(cuda::memory_order_acquire) == 0) {
    }
    at.out[0] = at.data[0];
  }
}

__global__ void read_through_cache(buffers at, variant how) {
  const int next = (threadIdx.x + 1) % threads;
  // To read an item and then overwrite it is harmless.
  at.data[threadIdx.x] = __ldg(&at.data[threadIdx.x]) + 1;
  __syncthreads();
  at.out[threadIdx.x] = __ldg(how == mended ? &at.flags[next] : &at.data[next]);
}

__global__ void write_rows(unsigned* items, unsigned width) {
  items[blockIdx.x * width * width] = blockIdx.x + 1;
}

// Of the second block, one thread waits and lacks its fence. A bystander reads the flag too.
__global__ void message_with_bystander(buffers at, variant /*how*/) {
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    at.data[0] = message;
    __threadfence();
    raise(at.flags[0]);
  } else if (blockIdx.x == 1 && threadIdx.x == 0) {
    await(at.flags[0]);
    at.out[0] = at.data[0];
  } else if (blockIdx.x == 1 && threadIdx.x == warpSize) {
    await(at.flags[0]);
  }
}

// All scopes are right, but the warp that reads is not the one that waited for the flag.
__global__ void message_to_wrong_warp(buffers at, variant /*how*/) {
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    at.data[0] = message;
    __threadfence();
    raise(at.flags[0]);
  } else if (blockIdx.x == 1 && threadIdx.x == 0) {
    await(at.flags[0]);
    raise(at.flags[1]);
  } else if (blockIdx.x == 1 && threadIdx.x == warpSize) {
    await(at.flags[1]);
    at.out[0] = at.data[0];
  }
}

// The reads are more than the checker puts off.
__global__ void reuse_after_many_reads(buffers at, variant how) {
  __shared__ int tile[threads];
  tile[threadIdx.x] = 0;
  __syncthreads();
  int next = tile[threadIdx.x == 0 ? threads - 1 : 0];
  if (how == mended) __syncthreads();
  if (threadIdx.x < warpSize) {
#pragma unroll 1
    for (int i = 0; i < 5000; ++i) next = tile[next];
    if (threadIdx.x == 1) tile[threads - 1] = next + 1;
  }
  at.out[threadIdx.x] = next;
}

__global__ void block_scoped_atomic(buffers at, variant how) {
  atomicAdd_block(&at.data[how == mended ? blockIdx.x : 0], 1);
}

__global__ void atomics_of_two_sizes(buffers at, variant how) {
  if (blockIdx.x == 0) {
    atomicAdd(reinterpret_cast<unsigned long long*>(at.data), 1);
  } else {
    atomicAdd(&at.data[how == mended ? 2 : 1], 1);
  }
}

__global__ void message_by_fences(buffers at, variant how) {
  if (blockIdx.x == 0) {
    at.data[0] = message;
    fence(how, no_release, narrow_release);
    raise(at.flags[0]);
  } else {
    await(at.flags[0]);
    fence(how, no_acquire, narrow_acquire);
    at.out[0] = at.data[0];
  }
}

__global__ void message_by_orders(buffers at, variant how) {
  if (blockIdx.x == 0) {
    at.data[0] = message;
    const auto order = how == no_release ? cuda::memory_order_relaxed : cuda::memory_order_release;
    device_flag(at.flags[0]).store(1, order);
  } else {
    await(at.flags[0], how == no_acquire ? cuda::memory_order_relaxed : cuda::memory_order_acquire);
    at.out[0] = at.data[0];
  }
}

__global__ void message_by_volatiles(buffers at, variant how) {
  volatile int* data = at.data;
  volatile int* flag = at.flags;
  if (blockIdx.x == 0) {
    data[0] = message;
    if (how != broken) __threadfence();
    flag[0] = 1;
  } else {
    while (flag[0] == 0) {
    }
    if (how != no_acquire) __threadfence();
    at.out[0] = data[0];
  }
}

// No race in either variant, but only the fences keep the message from being stale.
__global__ void message_by_relaxed_atomics(buffers at, variant how) {
  if (blockIdx.x == 0) {
    device_flag(at.fresh[0]).store(message, cuda::memory_order_relaxed);
    if (how == mended) cuda::atomic_thread_fence(cuda::memory_order_release);
    raise(at.flags[0]);
  } else {
    await(at.flags[0]);
    cuda::atomic_thread_fence(cuda::memory_order_acquire);
    at.out[0] = device_flag(at.fresh[0]).load(cuda::memory_order_relaxed) + 1;
  }
}

__global__ void message_in_block(buffers at, variant how) {
  if (threadIdx.x == 0) {
    at.data[0] = message;
    const auto order = how == mended ? cuda::memory_order_release : cuda::memory_order_relaxed;
    block_flag(at.flags[0]).store(1, order);
  } else if (threadIdx.x == threads - 1) {
    while (block_flag(at.flags[0]).load(cuda::memory_order_acquire) == 0) {
    }
    at.out[0] = at.data[0];
  }
}

// As in a look-back, the reader may see the first flag when the second has been set.
__global__ void message_with_two_flags(buffers at, variant how) {
  if (blockIdx.x == 0) {
    at.data[0] = message;
    fence(how, no_release, narrow_release);
    raise(at.flags[0]);
    device_flag(at.flags[0]).store(2, cuda::memory_order_relaxed);
  } else {
    await(at.flags[0], cuda::memory_order_acquire);
    at.out[0] = at.data[0];
  }
}

// Each lane fills a node and links it by a swap; then it follows its neighbour's link.
__global__ void link_nodes(buffers at, variant how) {
  at.data[threadIdx.x] = message;
  int unlinked = 0;
  const auto order = how == mended ? cuda::memory_order_release : cuda::memory_order_relaxed;
  device_flag(at.flags[threadIdx.x]).compare_exchange_strong(unlinked, 1, order);
  await(at.flags[threadIdx.x ^ 1], cuda::memory_order_acquire);
  at.out[threadIdx.x] = at.data[threadIdx.x ^ 1];
}

// The first block's data reaches the last through each block in between.
__global__ void relay(buffers at, variant how) {
  if (blockIdx.x == 0) at.data[0] = message;
  if (blockIdx.x > 0) await(at.flags[blockIdx.x - 1]);
  if (how == mended || blockIdx.x != 1) __threadfence();
  raise(at.flags[blockIdx.x]);
  if (blockIdx.x == gridDim.x - 1) at.out[0] = at.data[0];
}

// One thread waits on behalf of its block.
__global__ void message_to_block(buffers at, variant how) {
  if (blockIdx.x == 0) {
    at.data[threadIdx.x] = message;
    __syncthreads();
    if (threadIdx.x == 0) device_flag(at.flags[0]).store(1, cuda::memory_order_release);
    return;
  }
  if (threadIdx.x == 0) await(at.flags[0], cuda::memory_order_acquire);
  if (how == mended) __syncthreads();
  __shfl_sync(whole_warp, 0, 0);
  at.out[threadIdx.x] = at.data[threadIdx.x];
}

// Every thread fences, one takes the ticket, and the last block resets the counter plainly.
__global__ void last_block_sums(buffers at, variant how) {
  __shared__ bool is_last;
  at.data[blockIdx.x * threads + threadIdx.x] = 1;
  fence(how, no_release, narrow_release);
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(at.flags, 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  fence(how, no_acquire, narrow_acquire);
  int sum = 0;
#pragma unroll 1
  for (unsigned block = 0; block < gridDim.x; ++block)
    sum += at.data[block * threads + threadIdx.x];
  at.out[threadIdx.x] = sum;
  if (threadIdx.x == 1) at.flags[0] = 0;
}

__global__ void count_under_lock(buffers at, variant how) {
  while (atomicCAS(at.flags, 0, 1) != 0) {
  }
  fence(how, no_acquire, narrow_acquire);
  at.data[0] += 1;
  fence(how, no_release, narrow_release);
  atomicExch(at.flags, 0);
}

__global__ void copy_asynchronously(buffers at, variant how) {
  __shared__ int tile[threads];
  __shared__ int later[threads];
  __pipeline_memcpy_async(&tile[threadIdx.x], &at.data[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __pipeline_memcpy_async(&later[threadIdx.x], &at.data[threadIdx.x], sizeof(int));
  __pipeline_commit();
  if (how != broken) __pipeline_wait_prior(1);
  if (how != no_barrier) __syncthreads();
  at.out[threadIdx.x] = tile[threads - 1 - threadIdx.x];
  __pipeline_wait_prior(0);
}

__global__ void raise_one_flag(buffers at, variant /*how*/) { at.flags[0] = 1; }

// Store buffering: with fences, at least one block sees the other's store.
__global__ void each_looks_at_other(buffers at, variant how) {
  raise(at.flags[blockIdx.x]);
  if (how == mended) __threadfence();
  at.out[blockIdx.x] = device_flag(at.flags[blockIdx.x ^ 1]).load(cuda::memory_order_relaxed);
}

// Coherence: what a thread reads from one place never goes back in time.
__global__ void watch_a_count(buffers at, variant /*how*/) {
  constexpr int rounds = 64;
  int last = 0;
  int steps_back = 0;
  for (int round = 1; round <= rounds; ++round) {
    if (blockIdx.x == 0) device_flag(at.data[0]).store(round, cuda::memory_order_relaxed);
    const int seen = device_flag(at.data[0]).load(cuda::memory_order_relaxed);
    steps_back += seen < last ? 1 : 0;
    last = seen;
  }
  atomicAdd(at.flags, steps_back);
}
}
