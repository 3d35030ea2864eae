// Add up floats, a tile in each block. README.md has the steps.

/// sums[b] becomes the sum of tile b, which is 2 * blockDim.x items; the last may be shorter.
/// blockDim.x is a power of two from 32 to 1024.
__global__ void sum_tiles(const float* in, float* sums, int n) {
  extern __shared__ float partial[];  // The launch gives it one float for each thread.
  // TODO: add two items in each thread, then the threads' sums in a tree.
}
