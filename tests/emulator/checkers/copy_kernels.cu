// Copies that signal an mbarrier, and bulk copies. Each kernel is its own silent twin when `how` is
// `mended`.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>

#include "tests/emulator/checkers/kernel_interface.hpp"

namespace {

namespace ptx = cuda::ptx;
using block_barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr int threads = 64;
constexpr std::uint32_t tile_bytes = threads * sizeof(int);

/// Shared variables can have no constructor, so the object gets bare bytes.
template <class Object>
__device__ Object& in_shared_memory() {
  alignas(Object) __shared__ char bytes[sizeof(Object)];
  return *reinterpret_cast<Object*>(bytes);
}

}  // namespace

extern "C" {

// In the second round, the barrier's first phase has ended and the copy's own has not.
__global__ void bulk_copy_in_rounds(buffers at, variant how) {
  __shared__ alignas(16) int tile[threads];
  auto& ready = in_shared_memory<block_barrier>();
  if (threadIdx.x == 0) init(&ready, threads);
  __syncthreads();
#pragma unroll 1
  for (int round = 0; round < 2; ++round) {
    cuda::memcpy_async(cooperative_groups::this_thread_block(), tile, at.data,
                       cuda::aligned_size_t<16>(tile_bytes), ready);
    if (how == mended || round == 0) {
      ready.arrive_and_wait();
    } else {
      ready.wait_parity(false);
      __syncthreads();
    }
    at.out[blockIdx.x * threads + threadIdx.x] = tile[threadIdx.x];
    __syncthreads();
  }
}

// The first warp copies and leaves. Of the other two, the last may fail to wait.
__global__ void copy_for_other_warps(buffers at, variant how) {
  __shared__ int tile[threads];
  __shared__ std::uint64_t ready;
  if (threadIdx.x == 0) ptx::mbarrier_init(&ready, warpSize);
  __syncthreads();
  if (threadIdx.x < warpSize) {
    __pipeline_memcpy_async(&tile[threadIdx.x], &at.data[threadIdx.x], sizeof(int));
    __pipeline_arrive_on(&ready);
    ptx::mbarrier_arrive(&ready);
  }
  __syncthreads();
  if (threadIdx.x < warpSize) {
    if (threadIdx.x % 2 == 0) asm volatile("cp.async.wait_all;" ::: "memory");
    return;
  }
  while ((how == mended || threadIdx.x < threads) && !ptx::mbarrier_try_wait_parity(&ready, 0)) {
  }
  at.out[threadIdx.x] = tile[threadIdx.x % warpSize | 1];
  at.flags[threadIdx.x] = how == mended ? tile[threadIdx.x % warpSize] : 0;
}

__global__ void pipeline_of_two_stages(buffers at, variant /*how*/) {
  constexpr int rounds = 5;
  __shared__ int tiles[2][threads];
  auto& state = in_shared_memory<cuda::pipeline_shared_state<cuda::thread_scope_block, 2>>();
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
#pragma unroll 1
  for (int round = 0, fetched = 0; round < rounds; ++round) {
    for (; fetched < rounds && fetched < round + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], at.data + fetched * threads, tile_bytes,
                         pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    at.out[blockIdx.x * threads + threadIdx.x] = tiles[round % 2][threads - 1 - threadIdx.x];
    pipeline.consumer_release();
  }
}

// The fence may come from each writer, or from the thread that copies.
__global__ void bulk_copy_out(buffers at, variant how) {
  __shared__ alignas(16) int tile[threads];
  tile[threadIdx.x] = 1;
  if (how == narrow_release) ptx::fence_proxy_async(ptx::space_global);
  if (how == mended && blockIdx.x % 2 == 0) ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (threadIdx.x != 0) return;
  if (how == mended && blockIdx.x % 2 == 1) ptx::fence_proxy_async();
  int* target = at.data + blockIdx.x * threads;
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, target, tile, sizeof tile);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
}

__global__ void wait_for_the_source(buffers at, variant how) {
  __shared__ alignas(16) int tile[4];
  for (int& item : tile) item = 1;
  ptx::fence_proxy_async();
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, at.data, tile, 16);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
  static_cast<volatile int*>(tile)[0] = 2;
  asm volatile("cp.async.wait_all;" ::: "memory");
  if (how == mended) ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
  at.out[0] = at.data[1];
}

__global__ void wait_for_bulk_group(buffers at, variant how) {
  __shared__ int item;
  __pipeline_memcpy_async(&item, at.data, sizeof(int));
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
  if (how == mended) asm volatile("cp.async.wait_all;" ::: "memory");
  at.out[0] = item;
}
}
