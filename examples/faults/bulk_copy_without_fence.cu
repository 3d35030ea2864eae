// A bulk copy reads a tile that ordinary stores have filled, with only a barrier between them.
// The copy takes another path to memory, and needs a proxy fence too.
#include "example.cuh"

namespace faults::bulk_copy_without_fence {

template <bool Mended>
__global__ void reverse(const int* in, int* out) {
  __shared__ alignas(16) int tile[threads];
  const int t = threadIdx.x;
  tile[threads - 1 - t] = in[t];  // <- missing-proxy-fence
#if __CUDA_ARCH__ >= 900
  if (Mended) asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (t != 0) return;
  const auto from = static_cast<unsigned>(__cvta_generic_to_shared(tile));
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
               :
               : "l"(out), "r"(from), "n"(sizeof tile)  // <- missing-proxy-fence
               : "memory");
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
#else  // Older GPUs have no bulk copies.
  __syncthreads();
  out[t] = tile[t];
#endif
}

template <bool Mended>
bool run() {
  return gives(reverse<Mended>, {}, sample(threads), reversed(sample(threads)));
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::bulk_copy_without_fence
