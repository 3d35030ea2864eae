// The block scan and the look-back in a kernel of your own: numbers to text, in one pass.
//
// Where a number's digits go depends on the lengths of all the numbers before it. With a library's
// scan that takes three launches and an array of offsets. Here the scan is a step of the kernel.
#include <cstdio>
#include <exception>
#include <scanlab/core/device_array.hpp>
#include <scanlab/optimized/parts.cuh>
#include <string>
#include <vector>

namespace {

namespace parts = scanlab::parts;

/// The digits, and the newline after them.
__device__ std::size_t length_of(unsigned number) {
  std::size_t length = 2;
  for (; number >= 10; number /= 10) ++length;
  return length;
}

__global__ void print_kernel(parts::lookback<std::size_t> tiles,
                             scanlab::device_span<const unsigned> in, char* text) {
  // Load this block's tile. This thread's chunk of it is [tile.begin, tile.end).
  parts::shared_memory shared;
  const parts::tile tile = tiles.take_tile(in);
  const unsigned* numbers = parts::load<unsigned>(shared, tile.of(in));
  parts::wait_for_loads();

  // Reduce: how long is the text of each chunk, and of the tile?
  const scanlab::plus add;
  const auto mine =
      parts::fold(tile.begin, tile.end, add, [&](int i) { return length_of(numbers[i]); });
  const parts::block_sums<std::size_t> sums = parts::block_scan(tile, mine, add);
  tiles.publish(tile, sums.aggregate, add);

  // Look back: how long is the text of the earlier tiles?
  const parts::maybe<std::size_t> earlier = tiles.look_back(tile, sums.aggregate, add);
  const parts::maybe<std::size_t> start = parts::join(add, earlier, sums.before);

  // Write each number, from its last digit to its first.
  char* end = text + (start ? *start : 0);
  for (int i = tile.begin; i < tile.end; ++i) {
    char* const first = end;
    end += length_of(numbers[i]);
    char* at = end - 1;
    *at = '\n';
    for (unsigned rest = numbers[i]; at > first; rest /= 10)
      *--at = static_cast<char>('0' + rest % 10);
  }
}

}  // namespace

int main() try {
  std::vector<unsigned> numbers;
  std::string expected;
  for (unsigned i = 0; i < 6000; ++i) {
    numbers.push_back(i * 2654435761U >> i % 32);
    expected += std::to_string(numbers.back()) + '\n';
  }

  const scanlab::device_array<unsigned> in(numbers);
  scanlab::device_array<char> text(expected.size());
  parts::launch_tiles<unsigned>(scanlab::optimized, in.size(), print_kernel, in.view(),
                                text.data());

  const std::vector<char> printed = text.to_host();
  const bool right = std::string(printed.begin(), printed.end()) == expected;
  std::printf("%zu numbers in %zu bytes: %s\n", in.size(), text.size(), right ? "right" : "WRONG");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
