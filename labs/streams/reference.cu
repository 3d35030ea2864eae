// The right answers, by one thread.

__global__ void scaled(const float* in, float* out, int n, float factor) {
  for (int i = 0; i < n; ++i) out[i] = factor * in[i];
}

__global__ void steps(const float* in, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i] = i == 0 ? in[0] : in[i] - in[i - 1];
}
