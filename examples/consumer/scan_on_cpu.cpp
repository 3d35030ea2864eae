// Scans our own type with our own operator. This needs no CUDA.
#include <iostream>
#include <scanlab/reference_cpu/scan.hpp>
#include <vector>

#include "ledger.hpp"

int main() try {
  using ledger::payment;
  const std::vector payments{payment(50), payment(-80), payment(100), payment(-20)};
  std::vector<ledger::period> so_far(payments.size());
  scanlab::inclusive_scan(scanlab::cpu, payments, so_far, ledger::then{});

  for (const auto& [balance, lowest] : so_far) {
    std::cout << "balance " << balance << ", lowest " << lowest << '\n';
  }
  return so_far.back() == ledger::period{.change = 50, .lowest = -30} ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
