// A user's test with every call and option of scanlab::testing. It is only run to replay a token:
// the function that the token names prints its arguments, and ends the program.
#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <scanlab/testing/verify.hpp>
#include <vector>

using namespace scanlab::testing;

namespace {

void print_bytes(const void* bytes, std::size_t count) {
  std::printf("\nargument ");
  for (std::size_t i = 0; i < count; ++i) {
    std::printf("%02x", static_cast<const unsigned char*>(bytes)[i]);
  }
  std::printf("\n");
}

/// The array's bytes, and then its distance from a multiple of 16 bytes.
void print_array(const void* array, std::size_t bytes) {
  std::vector<unsigned char> copy(bytes);
  cudaMemcpy(copy.data(), array, bytes, cudaMemcpyDeviceToHost);
  print_bytes(copy.data(), bytes);
  const auto offset = static_cast<unsigned char>(reinterpret_cast<std::uintptr_t>(array) % 16);
  print_bytes(&offset, 1);
}

template <class... T>
int print_and_exit(std::size_t n, const T*... inputs) {
  (print_array(inputs, n * sizeof(T)), ...);
  std::fflush(stdout);
  std::_Exit(0);
}

struct depth {
  int change;
  int lowest;
};

}  // namespace

TEST_CASE("every call") {
  const auto plain = [](auto* in, auto*, int n) { return print_and_exit(n, in); };
  const auto generic = [](auto* in, auto*, int n, auto) { print_and_exit(n, in); };
  const auto from_start = [](int* in, int*, int n, auto, int start) {
    print_bytes(&start, sizeof start);
    print_and_exit(n, in);
  };
  const auto segmented = [](auto* flags, int* in, int*, int n) { print_and_exit(n, flags, in); };
  const auto pairs = [](auto* keys, auto* values, auto*, auto*, int n) {
    return print_and_exit(n, keys, values);
  };
  const auto first = [](depth left, depth) { return left; };
  const auto make = [](std::uint64_t bits) {
    return depth{static_cast<int>(bits), static_cast<int>(bits >> 32U)};
  };

  verify_inclusive_scan(plain, over<int>());
  verify_inclusive_scan(plain, over<std::uint8_t>(scanlab::maximum{}));
  verify_inclusive_scan(plain, over<std::int64_t>());
  verify_inclusive_scan(plain, over<float>());
  verify_inclusive_scan(generic, over<depth>(first, make));
  verify_inclusive_scan(generic, hard_operators);
  verify_inclusive_scan(generic, hard_types);
  verify_exclusive_scan(from_start, over<int>(),
                        {.tile = 128,
                         .min_length = 1,
                         .max_length = 100,
                         .multiple_of = 1,
                         .powers_of_two = false,
                         .in_place = false,
                         .unaligned = true,
                         .initial_value = true,
                         .random_cases = 1});
  verify_inclusive_segmented_scan(segmented, over<int>());
  verify_exclusive_segmented_scan<int>(segmented, over<int>());
  verify_reduce([](int* in, int n) { return print_and_exit(n, in); }, over<int>());
  verify_reduce_by_key<short>(pairs, over<int>());
  verify_compact(plain, over<int>());
  verify_run_length_encode<unsigned>(
      [](int* in, int*, unsigned*, int n) { return print_and_exit(n, in); }, over<int>());
  verify_sort_keys(plain, over<float>());
  verify_sort_pairs<short>(pairs, over<int>());
}
