// A type and an operator of our own: an account's balance, and the lowest that it has been.
#pragma once

#include <cstdint>
#include <scanlab/core/host_device.hpp>

namespace ledger {

/// Some payments in a row, measured from the balance before the first of them.
struct period {
  std::int64_t change;
  std::int64_t lowest;

  friend bool operator==(const period&, const period&) = default;
};

inline period payment(std::int64_t amount) { return {amount, amount}; }

/// It is associative, which is all that a scan asks. It does not commute.
struct then {
  SCANLAB_HOST_DEVICE period operator()(period first, period second) const {
    const std::int64_t later_low = first.change + second.lowest;
    return {first.change + second.change, first.lowest < later_low ? first.lowest : later_low};
  }
};

/// An inclusive scan of device memory, by the kernel in kernel.cu.
void running_periods(const period* in, period* out, int n);

/// Sets `*day` to one of the days whose balance is below zero, if there is any.
void find_overdrawn_day(const period* so_far, int n, int* day);

}  // namespace ledger
