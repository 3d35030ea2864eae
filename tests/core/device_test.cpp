// Arrays in device memory.
#include "tests/core/counting_scan.hpp"

namespace scanlab {
namespace {

using namespace testing;

/// More than any device has.
constexpr std::size_t petabyte = std::size_t{1} << 50;

TEST_CASE("a device array holds a copy, and a move hands it over") {
  device_array<int> first(ints{3, 1, 4});
  const int* address = first.data();
  const device_array<int> second(std::move(first));
  CHECK(second.data() == address);
  CHECK(second.to_host() == ints{3, 1, 4});
  CHECK(device_array<int>(0).to_host().empty());
}

TEST_CASE("a device array of bools has a byte for each") {
  const std::vector<bool> flags{true, false, true};
  const device_array<bool> copied(flags);
  CHECK(copied.view().size_bytes() == 3);
  CHECK(copied.to_host() == flags);
}

TEST_CASE("running out of device memory is a clear error that spoils no later call") {
  try {
    const device_array<std::byte> too_large(petabyte);
    FAIL("the allocation succeeded");
  } catch (const out_of_device_memory& error) {
    CHECK(error.bytes() == petabyte);
    CHECK(std::string(error.what()).starts_with("allocating 1125899906842624 bytes on the device"));
  }
  // This many bytes would wrap to 0.
  CHECK_THROWS_AS(device_array<int>(std::size_t{1} << 62), out_of_device_memory);

  scratch_pool pool;
  const optimized_policy policy = small_tiles().with(pool);
  CHECK_THROWS_AS(detail::scratch(policy).take<std::byte>(petabyte), out_of_device_memory);
  counting_scan scan(100);
  scan.run(policy);
  policy.check();
  CHECK(scan.is_done());
}

}  // namespace
}  // namespace scanlab
