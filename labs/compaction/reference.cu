// The definitions that answers are compared with. One thread runs each of them.

constexpr int tile = 128;

__device__ void count_tiles(const int* in, int* counts, int n) {
  for (int start = 0; start < n; start += tile) {
    int kept = 0;
    for (int i = start; i < min(start + tile, n); ++i) kept += in[i] != 0;
    counts[start / tile] = kept;
  }
}

__device__ void add_up(const int* counts, int* offsets, int* count, int tiles) {
  int kept = 0;
  for (int b = 0; b < tiles; ++b) {
    offsets[b] = kept;
    kept += counts[b];
  }
  *count = kept;
}

__global__ void serial_count_kept(const int* in, int* counts, int n) { count_tiles(in, counts, n); }

__global__ void serial_scan_counts(const int* counts, int* offsets, int* count, int tiles) {
  add_up(counts, offsets, count, tiles);
}

/// What each array holds after the three launches.
__global__ void compact(const int* in, int* counts, int* offsets, int* count, int* out, int n) {
  count_tiles(in, counts, n);
  add_up(counts, offsets, count, (n + tile - 1) / tile);
  for (int i = 0, kept = 0; i < n; ++i) {
    if (in[i] != 0) out[kept++] = in[i];
  }
}
