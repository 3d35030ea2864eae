__global__ void doubled(const int* in, int* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = 2 * in[i];
}

__global__ void first_doubled(const int* in, int* out, int* count, int n) {
  for (int i = 0; i < n; ++i) out[i] = 2 * in[i];
  *count = 1;
}

__global__ void ones(int* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = 1;
}
