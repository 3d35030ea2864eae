// Count bytes, with private bins in each block. README.md has the steps.

constexpr int bin_count = 256;

/// Adds to bins[v] the number of bytes of `in` that are v. The grid may have any size, and a block
/// any number of threads.
__global__ void histogram(const unsigned char* in, unsigned* bins, int n) {
  // TODO: clear the block's own bins, count in them, and add them to `bins`.
}
