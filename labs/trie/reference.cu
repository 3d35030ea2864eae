// The definitions that answers are compared with.

/// The first `asked` words are looked up, after all n have been inserted.
__global__ void count_equal(const unsigned* words, int* out, int asked, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= asked) return;
  int count = 0;
  for (int j = 0; j < n; ++j) count += words[j] == words[i];
  out[i] = count;
}

__global__ void set_flag(int* full) { *full = 1; }
