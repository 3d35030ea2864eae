// Runs a few lines of PTX as a kernel. The arithmetic is tested against a GPU by the conformance
// test; the tests in this folder are of everything around it.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "verify/emulator/machine/machine.hpp"

namespace scanlab::emulator::test {

using words = std::vector<std::uint32_t>;
using Catch::Matchers::ContainsSubstring;

/// A module with the kernel `test`. Before its body runs,
///   %t, %b and %i are the thread, the block and the thread's number in the grid;
///   %data points to a zeroed allocation of `data_words` words, and %result is 0;
///   %r0-15, %rd0-7, %f0-3 and %p0-7 are free to use.
/// A thread that gets to the end stores %result. `.loc 1 LINE 0` names a line of kernel.cu.
std::string module_around(const std::string& body, const std::string& top_level = "");

inline constexpr std::size_t data_words = 256;

class test_kernel {
 public:
  explicit test_kernel(const std::string& body, const std::string& top_level = "");

  /// Zeroes the data, launches, and returns each thread's %result.
  words run(std::uint32_t threads, std::uint32_t blocks = 1);
  words run(const launch_shape& shape);
  [[nodiscard]] words data() const;
  const ptx_kernel& kernel() { return *module.kernel("test"); }

  /// What a launch throws. The test fails if it throws no such thing.
  template <class Error>
  Error failure(std::uint32_t threads, std::uint32_t blocks = 1) {
    try {
      run(threads, blocks);
    } catch (const Error& error) {
      return error;
    }
    throw std::logic_error("the launch did not fail");
  }

  machine device;
  ptx_module& module;
  const device_allocation& data_allocation;
  std::uint64_t steps = 0;
};

template <class Function>
words each_thread(std::uint32_t count, Function value_of) {
  words values(count);
  for (std::uint32_t i = 0; i < count; ++i) values[i] = value_of(i);
  return values;
}

}  // namespace scanlab::emulator::test
