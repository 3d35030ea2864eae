// Holds the kernel in kernel.cu to scanlab's reference, at many lengths and under the checkers.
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
