// The same scan in the optimized tier, over several tiles, and compared with the CPU tier.
#include <iostream>
#include <scanlab/optimized/scan.cuh>
#include <scanlab/reference_cpu/scan.hpp>
#include <vector>

#include "ledger.hpp"

int main() try {
  constexpr int days = 20'000;
  std::vector<ledger::period> payments;
  payments.reserve(days);
  for (int day = 0; day < days; ++day) payments.push_back(ledger::payment(day % 30 ? -7 : 200));

  std::vector<ledger::period> expected(payments.size());
  scanlab::inclusive_scan(scanlab::cpu, payments, expected, ledger::then{});

  scanlab::device_array<ledger::period> items(payments);
  scanlab::inclusive_scan(scanlab::optimized, items, items, ledger::then{});
  scanlab::optimized.check();

  const bool agree = items.to_host() == expected;
  std::cout << (agree ? "The tiers agree.\n" : "The tiers differ.\n");
  return agree ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
