// The definition that answers are compared with. One thread runs it.
#include <lab.cuh>

constexpr int tile = 128;

__global__ void scan_by_tiles(const int* in, int* out, int* aggregates, int* prefixes, int n) {
  int total = identity;
  for (int start = 0; start < n; start += tile) {
    int aggregate = identity;
    for (int i = start; i < min(start + tile, n); ++i) {
      aggregate = combine(aggregate, in[i]);
      out[i] = total = combine(total, in[i]);
    }
    aggregates[start / tile] = aggregate;
    prefixes[start / tile] = total;
  }
}
