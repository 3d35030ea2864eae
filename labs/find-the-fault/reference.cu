// The definitions that answers are compared with. One thread runs each of them.

constexpr int tile = 128;

__device__ int sum(const int* in, int start, int end) {
  int total = 0;
  for (int i = start; i < end; ++i) total += in[i];
  return total;
}

__device__ void scan(const int* in, int* out, int n) {
  for (int i = 0, total = 0; i < n; ++i) out[i] = total += in[i];
}

__global__ void serial_sums(const int* in, int* out, int n) { scan(in, out, n); }

__global__ void serial_block_total(const int* in, int* out, int n) { *out = sum(in, 0, n); }

__global__ void serial_grid_total(const int* in, int* out, int* totals, int n) {
  for (int start = 0; start < n; start += tile) {
    totals[start / tile] = sum(in, start, min(start + tile, n));
  }
  *out = sum(in, 0, n);
}

__global__ void serial_chained_sums(const int* in, int* out, int* links, int n) {
  scan(in, out, n);
  for (int start = 0; start < n; start += tile) links[start / tile] = out[min(start + tile, n) - 1];
}
