// Bad addresses, unset values, barriers, masks and hangs. Each kernel is its own silent twin when
// `how` is `mended`, unless it has a twin by name.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cassert>
#include <cstdio>
#include <cuda/atomic>

#include "tests/emulator/checkers/kernel_interface.hpp"

namespace {

constexpr int threads = 64;
constexpr unsigned whole_warp = 0xffffffff;

struct alignas(8) padded {
  char flag;
  int value;
};

__device__ __noinline__ int first_of(int first, int second, bool swap) {
  return swap ? second : first;
}

__device__ __noinline__ int sum_below(const int* items, int count) {
  return count == 0 ? 0 : items[count - 1] ^ (2 * sum_below(items, count - 1));
}

}  // namespace

extern "C" {

__global__ void past_the_end(buffers at, variant how) {
  at.data[buffer_items - threads + threadIdx.x + (how == mended ? 0 : 1)] = 1;
}

__global__ void before_shared_array(buffers at, variant how) {
  __shared__ int first[threads];
  __shared__ int second[threads];
  const int place = static_cast<int>(threadIdx.x);
  first[place] = second[place] = 1;
  __syncthreads();
  at.data[place] = first[place] + second[how == mended ? place : place - 1];
}

// The twin reads the same item, through a pointer that it chose between the two arrays.
__global__ void jump_between_shared_arrays(buffers at, variant how) {
  __shared__ int first[threads];
  __shared__ int second[threads];
  first[threadIdx.x] = second[threadIdx.x] = 1;
  __syncthreads();
  at.flags[threadIdx.x] = static_cast<int>(second - first);
  const int distance = *static_cast<volatile int*>(at.flags + threadIdx.x);
  if (how == mended) {
    at.data[threadIdx.x] = (distance != 0 ? second : first)[threadIdx.x];
  } else {
    atomicAdd(at.data, first[distance + threadIdx.x]);
  }
}

__global__ void write_at(int* first, int* second, long long index) {
  first[0] = 1;
  second[index] = 1;
}

__global__ void store_byte(unsigned char* bytes, int index) {
  const cuda::atomic_ref<unsigned char, cuda::thread_scope_device> byte(bytes[index]);
  byte.store(1);
  static_cast<void>(byte.load());
}

__global__ void count_in_shared_byte(buffers at, variant how) {
  __shared__ __align__(4) unsigned char counts[5];
  if (threadIdx.x < 5) counts[threadIdx.x] = 0;
  __syncthreads();
  unsigned char& count = counts[at.flags[0] + (how == mended ? 4 : 5)];
  cuda::atomic_ref<unsigned char, cuda::thread_scope_block>(count).fetch_add(1);
}

__global__ void past_dynamic_shared(buffers at, variant how) {
  extern __shared__ int pool[];
  pool[how == mended ? threadIdx.x : 2 * threadIdx.x] = 1;
  __syncthreads();
  at.data[threadIdx.x] = pool[0];
}

__global__ void past_local_array(buffers at, variant how) {
  int items[8] = {};
  items[at.flags[0]] = 1;
  at.data[0] = items[at.flags[1] + (how == mended ? 7 : 8)];
}

__global__ void wide_load(buffers at, variant how) {
  const int4 four = *reinterpret_cast<int4*>(at.data + (how == mended ? 4 : 1));
  at.flags[0] = four.x + four.y + four.z + four.w;
}

__global__ void write_through(int* pointer) { pointer[1] = 1; }

__global__ void __launch_bounds__(threads)
    write_through_each(int* __restrict__ first, int second_one[], int* const third = nullptr) {
  first[1] = 1;
  second_one[1] = 1;
  third[1] = 1;
}

__global__ void branch_on_shared(buffers at, variant how) {
  __shared__ int tile[threads];
  if (how == mended || threadIdx.x < threads / 2) tile[threadIdx.x] = 1;
  __syncthreads();
  const int item = tile[threads - 1 - threadIdx.x];
  if (item > 0) atomicAdd(at.data, 1);
}

__global__ void index_by_global(buffers at, variant how) {
  const int index = (how == mended ? at.flags : at.fresh)[0];
  at.data[index & 15] = 1;
}

__global__ void add_to_local(buffers at, variant how) {
  int items[8];
  items[at.flags[0]] = 1;
  at.out[0] = items[at.flags[1] + (how == mended ? 0 : 1)] + 1;
}

__global__ void count_into_fresh(buffers at, variant how) {
  atomicAdd(how == mended ? at.data : at.out, 1);
}

__global__ void shuffle_from_exited(buffers at, variant how) {
  constexpr unsigned lanes = 20;
  if (threadIdx.x >= lanes) return;
  const int next = __shfl_down_sync(whole_warp, at.data[threadIdx.x], 1);
  at.out[threadIdx.x] = (how == mended && threadIdx.x + 1 == lanes ? 0 : next) + 1;
}

__global__ void through_calls(buffers at, variant how) {
  const int unset = at.fresh[0];
  at.out[0] = first_of(sum_below(at.data, 5), unset, how != mended) + 1;
}

__global__ void through_a_copy(buffers at, variant how) {
  __shared__ int tile[1];
  __pipeline_memcpy_async(tile, how == mended ? at.data : at.fresh, sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  at.out[0] = tile[0] + 1;
}

// The padding travels in words, through a load, a shuffle and shifts, and only `broken` uses it.
__global__ void move_padding(buffers at, variant how) {
  auto* items = reinterpret_cast<padded*>(at.fresh);
  items[threadIdx.x].flag = 1;
  items[threadIdx.x].value = 2;
  __syncthreads();
  auto word = reinterpret_cast<volatile unsigned long long*>(items)[threadIdx.x];
  word = __shfl_xor_sync(whole_warp, word, 1);
  reinterpret_cast<unsigned long long*>(at.out)[threadIdx.x] = word;
  const unsigned chosen = __byte_perm(word, word >> 32, how == mended ? 0x5400 : 0x5410);
  if (chosen % 3 == 0) atomicAdd(at.data, 1);
}

__global__ void vote_on_unset(buffers at, variant how) {
  if (threadIdx.x < 8) at.fresh[threadIdx.x] = 1;
  const unsigned votes = __ballot_sync(whole_warp, at.fresh[threadIdx.x] > 0);
  at.out[threadIdx.x] = __popc(votes & (how == mended ? 0xff : 0x1ff));
}

// The twin divides by zero too, and drops the result.
__global__ void divide_by_count(buffers at, variant how) {
  int share = 0;
  asm volatile("div.s32 %0, 7, %1;" : "=r"(share) : "r"(at.flags[0]));
  at.data[0] = how == mended ? 0 : share;
}

__global__ void index_by_remainder(buffers at, variant how) {
  const unsigned long long buckets = at.flags[0] + (how == mended ? 1 : 0);
  const auto bucket = static_cast<unsigned long long>(at.flags[1]) % buckets;
  at.data[bucket & 15] = 1;
}

// Both formats print nothing for zeros.
__global__ void print_item(buffers at, variant how) {
  printf("%.0d", (how == mended ? at.data : at.fresh)[0]);
}

__global__ void print_text(buffers at, variant how) {
  printf("%s", reinterpret_cast<char*>(how == mended ? at.data : at.fresh));
}

__global__ void add_in_place(buffers at, variant how) {
  int* sums = how == mended ? at.data : at.fresh;
  sums[threadIdx.x] += at.flags[0] * at.flags[1] + at.flags[2];
}

__global__ void count_and_forget(buffers at, variant how) {
  atomicAdd(how == mended ? at.data : at.fresh, 1);
}

// As kernels do that run over the unused end of a buffer.
__global__ void work_on_padding(buffers at, variant /*how*/) {
  int* item = at.fresh + threadIdx.x;
  item[0] *= 3;
  item[threads] += item[2 * threads];
  item[3 * threads] = item[4 * threads] + 1;
  atomicOr(item + 5 * threads, 1);
}

/// The first item is the input, and a tree adds it into the padding.
__global__ void add_into_padding(buffers at, variant /*how*/) {
  if (threadIdx.x == 0) at.fresh[0] = 1;
  __syncthreads();
  if (threadIdx.x == 1) at.fresh[1] += at.fresh[0];
}

__global__ void test_word(const unsigned* words, int* count, int index) {
  if (words[index] > 7) atomicAdd(count, 1);
}

__global__ void test_byte(const unsigned char* bytes, int* count, int index) {
  if (bytes[index] > 7) atomicAdd(count, 1);
}

__global__ void test_byte_of_word(const volatile unsigned* words, int* count, int index) {
  if ((words[index] & 0xffU) > 7) atomicAdd(count, 1);
}

__global__ void copy_word(unsigned* to, const unsigned* from, int index) {
  to[index] = from[index];
}

__global__ void copy_fresh(buffers at, variant /*how*/) { at.out[0] = at.fresh[0]; }

__global__ void fill_padded(buffers at, variant /*how*/) {
  auto* items = reinterpret_cast<padded*>(at.out);
  items[threadIdx.x].flag = 1;
  items[threadIdx.x].value = 2;
}

__global__ void barrier_in_branch(buffers at, variant /*how*/) {
  if (threadIdx.x < warpSize) {
    at.flags[threadIdx.x] = 1;
    __barrier_sync(0);  // What a thread_block's sync() calls.
  }
  at.data[threadIdx.x] = 1;
}

__global__ void barrier_after_return(buffers at, variant /*how*/) {
  if (threadIdx.x >= warpSize + 3) return;
  at.flags[threadIdx.x] = 1;
  __syncthreads();
  at.data[threadIdx.x] = at.flags[0];
}

__global__ void barrier_in_rounds(buffers at, variant /*how*/) {
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      at.data[threadIdx.x] += at.data[threadIdx.x + half];
      __syncthreads();
    }
  }
  if (threadIdx.x == 0) at.flags[0] = at.data[0];
}

__global__ void two_barriers(buffers at, variant how) {
  if ((how == mended ? blockIdx.x : threadIdx.x) < warpSize) {
    at.flags[threadIdx.x] = 1;
    __syncthreads();  // One.
    at.data[threadIdx.x] = 1;
  } else {
    __syncthreads();  // Another.
    atomicAdd(&at.data[threads], 1);
  }
}

__global__ void mask_in_branch(buffers at, variant how) {
  int item = 1;
  if (threadIdx.x < 16) item = __shfl_xor_sync(how == mended ? 0xffff : whole_warp, item, 1);
  at.data[threadIdx.x] = item;
}

__global__ void swap_among_active(buffers at, variant how) {
  if (threadIdx.x < (how == mended ? warpSize : 16)) {
    at.data[threadIdx.x] = __shfl_xor_sync(__activemask(), threadIdx.x, 1);
  }
}

// One atomic for all the lanes that happen to run together, whichever they are.
__global__ void count_among_active(buffers at, variant /*how*/) {
  if (threadIdx.x % 3 == 0) return;
  const unsigned lanes = __activemask();
  const unsigned leader = __ffs(static_cast<int>(lanes)) - 1;
  const int first = threadIdx.x == leader ? atomicAdd(at.flags, __popc(lanes)) : 0;
  at.data[threadIdx.x] = __shfl_sync(__activemask(), first, static_cast<int>(leader));
}

__global__ void count_in_coalesced_group(buffers at, variant /*how*/) {
  if (threadIdx.x % 3 == 0) return;
  const auto group = cooperative_groups::coalesced_threads();
  const int first =
      group.thread_rank() == 0 ? atomicAdd(at.flags, static_cast<int>(group.size())) : 0;
  at.data[threadIdx.x] = group.shfl(first, 0) + group.shfl_down(first, 1);
}

__global__ void mask_without_self(buffers at, variant how) {
  at.data[threadIdx.x] = __any_sync(how == mended ? whole_warp : 0xffff, 1);
}

__global__ void mask_before_barrier(buffers at, variant how) {
  if (threadIdx.x < 16) __syncwarp(how == mended ? 0xffff : whole_warp);
  __syncthreads();
  at.data[threadIdx.x] = 1;
}

__global__ void wait_for_nobody(buffers at, variant how) {
  if (how == mended) atomicExch(at.flags + 3, 1);
  while (atomicAdd(at.flags + 3, 0) == 0) {
  }
}

__global__ void wait_for_block_before(buffers at, variant how) {
  volatile int* done = at.flags;
  const unsigned tile = how == mended ? atomicAdd(at.data, 1) : blockIdx.x;
  while (tile > 0 && done[tile - 1] == 0) {
  }
  done[tile] = 1;
}

__global__ void double_the_distance(buffers at, variant how) {
  for (int distance = at.flags[0] + (how == mended ? 1 : 0); distance < threads; distance *= 2) {
    __syncthreads();
  }
}

__global__ void free_twice(buffers at, variant how) {
  auto* kept = reinterpret_cast<void* volatile*>(at.data);
  *kept = malloc(sizeof(int));
  free(*kept);
  if (how != mended) free(*kept);
}

__global__ void call_nothing(buffers at, variant /*how*/) {
  (*reinterpret_cast<void (*volatile*)()>(at.data))();
}

__global__ void assert_mended(buffers /*at*/, variant how) { assert(how == mended); }
}
