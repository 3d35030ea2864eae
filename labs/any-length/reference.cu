// The definition that answers are compared with. One thread runs it.
#include <lab.cuh>

constexpr int tile = 128;

__device__ void scan(const int* in, int* out, int n) {
  int total = identity;
  for (int i = 0; i < n; ++i) out[i] = total = combine(total, in[i]);
}

/// Returns the number of tiles.
__device__ int reduce_tiles(const int* in, int* totals, int n) {
  int tiles = 0;
  for (int start = 0; start < n; start += tile) {
    int total = identity;
    for (int i = start; i < min(start + tile, n); ++i) total = combine(total, in[i]);
    totals[tiles++] = total;
  }
  return tiles;
}

/// What each array holds after the five launches.
__global__ void all_levels(const int* in, int* out, int* totals, int* offsets, int* totals2,
                           int* offsets2, int* total, int n) {
  scan(in, out, n);
  const int tiles = reduce_tiles(in, totals, n);
  scan(totals, offsets, tiles);
  const int groups = reduce_tiles(totals, totals2, tiles);
  scan(totals2, offsets2, groups);
  *total = out[n - 1];
}
