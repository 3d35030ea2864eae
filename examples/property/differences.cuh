// The opposite of a running sum: out[i] = in[i] - in[i - 1].
#pragma once

#include <scanlab/core/device_array.hpp>
#include <vector>

constexpr int tile = 128;

/// With `Wrong`, it forgets that the item before a tile belongs to another block.
template <bool Wrong>
__global__ void differences_kernel(const unsigned* in, unsigned* out, int n) {
  __shared__ unsigned items[1 + tile];
  const int t = threadIdx.x;
  const int i = blockIdx.x * tile + t;
  if (t == 0) items[0] = i == 0 || Wrong ? 0 : in[i - 1];
  if (i < n) items[1 + t] = in[i];
  __syncthreads();  // Each thread's write of its item, before its neighbour's read.
  if (i < n) out[i] = items[1 + t] - items[t];
}

template <bool Wrong = false>
std::vector<unsigned> differences(const std::vector<unsigned>& in) {
  const int n = static_cast<int>(in.size());
  const scanlab::device_array<unsigned> on_device(in);
  scanlab::device_array<unsigned> out(n);
  if (n > 0)
    differences_kernel<Wrong><<<(n + tile - 1) / tile, tile>>>(on_device.data(), out.data(), n);
  return out.to_host();
}
