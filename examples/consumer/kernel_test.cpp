// Holds the scan in kernel.cu to scanlab's reference, at many lengths and under the checkers.
#include <cuda_runtime_api.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <scanlab/testing/verify.hpp>

#include "ledger.hpp"

TEST_CASE("running_periods is an inclusive scan") {
  using namespace scanlab::testing;
  const auto make = [](std::uint64_t bits) {
    return ledger::payment(static_cast<std::int8_t>(bits));
  };
  verify_inclusive_scan(ledger::running_periods, over<ledger::period>(ledger::then{}, make),
                        {.tile = 64, .max_length = 1000});
}

TEST_CASE("find_overdrawn_day names a day below zero") {
  struct account {
    ledger::period so_far[3];
    int day;
  };
  void* memory = nullptr;
  REQUIRE(cudaMallocManaged(&memory, sizeof(account)) == cudaSuccess);
  account& mine = *static_cast<account*>(memory);
  mine = {{{50, 50}, {-30, -30}, {-10, -30}}, 0};
  ledger::find_overdrawn_day(mine.so_far, 3, &mine.day);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  CHECK(mine.so_far[mine.day].change < 0);
  cudaFree(memory);
}
