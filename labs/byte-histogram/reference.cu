// The right answer, by one thread.
__global__ void count_bytes(const unsigned char* in, unsigned* bins, int n) {
  for (int i = 0; i < n; ++i) ++bins[in[i]];
}
