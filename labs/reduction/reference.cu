// The right answers, by one thread. It adds in double, so its own rounding errors do not count.

__device__ float sum_of(const float* in, int first, int end) {
  double sum = 0;
  for (int i = first; i < end; ++i) sum += in[i];
  return static_cast<float>(sum);
}

__global__ void add_tiles(const float* in, float* sums, int tile, int n) {
  for (int first = 0; first < n; first += tile) *sums++ = sum_of(in, first, min(first + tile, n));
}

__global__ void add_all(const float* in, float* sums, float* total, int tile, int n) {
  for (int first = 0; first < n; first += tile) *sums++ = sum_of(in, first, min(first + tile, n));
  *total = sum_of(in, 0, n);
}
