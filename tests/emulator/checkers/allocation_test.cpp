// Faults that depend on the allocation: on where it ends, and on who can write it.
#include <unistd.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstring>

#include "tests/emulator/checkers/test_device.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::size_t word_bytes = 4;

struct allocating_device : test_device {
  const device_allocation& allocate(std::size_t size,
                                    allocation_kind kind = allocation_kind::device) {
    return gpu.memory().allocate(size, kind);
  }

  std::vector<finding> faults_of(const char* kernel, std::array<std::uint64_t, 3> parameters) {
    launch({kernel}, std::as_bytes(std::span(parameters)));
    return take_faults();
  }

  /// Whether a kernel that branches on one item is told that it is unset.
  bool is_unset(const device_allocation& items, std::size_t index,
                const char* kernel = "test_word") {
    const device_address count = allocate(word_bytes).address;
    gpu.memory().fill(count, std::byte{0}, word_bytes);
    const std::vector<finding> faults = faults_of(kernel, {items.address, count, index});
    return !faults.empty() && faults[0].kind == finding_kind::unset_branch;
  }

  const device_allocation& copy_on_device(const device_allocation& from) {
    const device_allocation& to = allocate(from.size);
    gpu.memory().copy(to.address, from.address, from.size);
    return to;
  }
};

TEST_CASE_METHOD(allocating_device, "an index names its own array, however far off it is") {
  const std::int64_t index = GENERATE(-1LL, -30'000, 30'000, 1LL << 32, -(1LL << 36));
  const device_address first = allocate(64).address;
  const device_address second = allocate(64).address;
  allocate(64);
  const auto faults = faults_of("write_at", {first, second, static_cast<std::uint64_t>(index)});
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].kind == finding_kind::out_of_bounds);
  CHECK(faults[0].steps[0].action == "writes second[" + std::to_string(index) + "]");
}

TEST_CASE_METHOD(allocating_device, "a misaligned access past the end is told as misaligned") {
  const device_address bytes = allocate(8).address;
  const auto faults = faults_of("write_at", {bytes, bytes + 2, 1});
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].kind == finding_kind::misaligned);
}

TEST_CASE_METHOD(allocating_device, "an atomic may set the last byte, and not the one after") {
  const device_allocation& bytes = allocate(5);
  CHECK(text_of(faults_of("store_byte", {bytes.address, 4})).empty());
  CHECK(bytes.data[4] == std::byte{1});
  const auto faults = faults_of("store_byte", {bytes.address, 5});
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].steps[0].action == "writes bytes[5]");
}

TEST_CASE_METHOD(allocating_device, "pinned and managed words are unset until the host sets them") {
  const allocation_kind kind = GENERATE(allocation_kind::pinned, allocation_kind::managed);
  const device_allocation& words = allocate(GENERATE(64, 1 << 20), kind);
  std::memset(words.data, 0, word_bytes);
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  REQUIRE(write(ends[1], "word", word_bytes) == word_bytes);
  REQUIRE(read(ends[0], words.data + 5 * word_bytes, word_bytes) == word_bytes);
  for (const int end : ends) close(end);

  const device_allocation& seen = GENERATE(false, true) ? copy_on_device(words) : words;
  for (std::size_t i = 0; i < 16; ++i) CHECK(is_unset(seen, i) == (i != 0 && i != 5));
}

TEST_CASE_METHOD(allocating_device, "the host may set a lone byte to any value") {
  const device_allocation& words = allocate(256 * word_bytes, allocation_kind::managed);
  for (int value = 0; value < 256; ++value) words.data[value * word_bytes] = std::byte(value);
  const device_allocation& seen = GENERATE(false, true) ? copy_on_device(words) : words;
  for (std::size_t i = 0; i < 256; ++i) {
    REQUIRE_FALSE(is_unset(seen, i * word_bytes, "test_byte"));
    REQUIRE_FALSE(is_unset(seen, i, "test_byte_of_word"));
  }
}

TEST_CASE_METHOD(allocating_device,
                 "in a large allocation, one word may be the pattern by chance") {
  const device_allocation& words = allocate(1 << 20, allocation_kind::managed);
  std::memset(words.data + word_bytes, 0, words.size - word_bytes);
  CHECK_FALSE(is_unset(words, 0));
}

TEST_CASE_METHOD(allocating_device, "the host may set what a kernel or a copy left unset") {
  const device_allocation& words = allocate(64, allocation_kind::managed);
  const device_address fresh = allocate(64).address;
  CHECK(faults_of("copy_word", {words.address, fresh, 0}).empty());
  gpu.memory().copy(words.address + word_bytes, fresh, word_bytes);
  std::memset(words.data, 0, 2 * word_bytes);
  CHECK_FALSE(is_unset(words, 0));
  CHECK_FALSE(is_unset(words, 1));
}

TEST_CASE_METHOD(allocating_device, "most of a huge pinned allocation is left untouched") {
  const device_allocation& words = allocate(std::size_t{1} << 30U, allocation_kind::pinned);
  CHECK(is_unset(words, 0));
  CHECK(words.data[words.size / 2] == std::byte{0});
  CHECK_FALSE(is_unset(words, words.size / 2 / word_bytes));
}

}  // namespace
}  // namespace scanlab::emulator
