#include <lab.cuh>
#include <tile_scan.cuh>

#include "given.cuh"

static_assert(tile_size == 128 && sizeof(scan_tile(0)) == sizeof(tile_prefix));

__global__ void twice(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = combine(identity, factor * in[i]);
#ifdef WRONG
  if (i < n) out[i] = 0;
#endif
}

/// Right, but the lanes of a warp write different values to one cell.
__global__ void racy(const int* in, int* out, int* cell, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  cell[0] = i;
  if (i < n) out[i] = factor * in[i];
}

__global__ void store(int* out, int value) { *out = value; }

/// Writes 1 for each array that holds what the manifest says.
__global__ void inspect(const int* in, const int* same, int* zeros, const float* places,
                        const int* few, const int* runs, const int* digits, int* out, int n) {
  int least = in[0], most = in[0], copied = 0, zero = 0, in_place = 0;
  int set = 0, changes = 0, longest = 0;
  for (int i = 0; i < n; ++i) {
    least = min(least, in[i]);
    most = max(most, in[i]);
    copied += same[i] == in[i];
    zero += zeros[i] == 0;
    in_place += places[i] == static_cast<float>(i);
    set += few[i] != 0;
    changes += i > 0 && runs[i] != runs[i - 1];
    longest = max(longest, digits[i]);
  }
  zeros[2 * n + 2] = 0;  // The last item that is allocated.
  out[0] = least == -3 && most == 4;
  out[1] = copied == n;
  out[2] = zero == n;
  out[3] = in_place == n;
  out[4] = set > 0 && set < n / 4;
  out[5] = changes > 0 && changes < n / 4;
  out[6] = longest > 0x100 && longest <= 0x999;
#if __CUDA_ARCH__ == 800
  out[7] = 1;
#endif
}
