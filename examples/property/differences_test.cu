// A law of differences.cuh, as RapidCheck properties. docs/properties.md explains each test.
#include <catch2/catch_test_macros.hpp>
#include <scanlab/reference_cpu/scan.hpp>
#include <scanlab/testing/rapidcheck.hpp>
#include <vector>

#include "differences.cuh"

using namespace scanlab::testing;

std::vector<unsigned> running_sum(std::vector<unsigned> items) {
  scanlab::inclusive_scan(scanlab::cpu, items, items);
  return items;
}

TEST_CASE("a first law") {
  const auto law = [] {
    const auto in = *rc::gen::arbitrary<std::vector<unsigned>>();
    const auto out = checked([&] { return differences(running_sum(in)); });
    RC_ASSERT(out == in);
  };
  REQUIRE(rc::check("differences undo a running sum", law));
}

TEST_CASE("across tiles") {
  const auto law = [] {
    const auto in = *gen::items<unsigned>({.tile = tile});
    const auto out = checked([&] { return differences(running_sum(in)); }, *gen::schedules());
    RC_ASSERT(out == in);
  };
  REQUIRE(rc::check("differences undo a running sum, across tiles", law));
}

// It fails, so it runs only when it is asked for.
TEST_CASE("a wrong kernel", "[.wrong]") {
  const auto law = [] {
    const auto in = *gen::items<unsigned>({.tile = tile});
    const auto out = checked([&] { return differences</*Wrong=*/true>(running_sum(in)); });
    RC_ASSERT(out == in);
  };
  REQUIRE(rc::check("the wrong kernel", law));
}
