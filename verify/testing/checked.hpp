// Turns what the emulator's checkers find in a call into an exception, which any test can see.
//
//   const std::vector<int> out = checked([&] { return my_scan(in); });
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <string_view>
#include <type_traits>
#include <utility>

namespace scanlab::testing {

/// The order in which the emulator runs blocks and warps. A GPU ignores it.
struct schedule {
  std::string_view name = "rising";  ///< Or "stalling", or "shuffled".
  std::uint64_t seed = 0;

  friend std::ostream& operator<<(std::ostream& out, const schedule& order) {
    return out << order.name << ", seed " << order.seed;
  }
};

/// Whether a finding that is no fault, such as threads that all write one value, fails a call.
enum class notes { pass, fail };

}  // namespace scanlab::testing

namespace scanlab::detail::kit {
void run_checked(const std::function<void()>& call, testing::schedule order, testing::notes strict);
}

namespace scanlab::testing {

/// Makes the call, waits for the device, and returns the call's result. Throws std::runtime_error
/// if a launch failed or a checker found a fault. Without a GPU, a program that has this call in it
/// runs on the emulator.
template <class Call>
auto checked(Call&& call, schedule order = {}, notes strict = notes::pass) {
  if constexpr (std::is_void_v<decltype(call())>) {
    detail::kit::run_checked(std::ref(call), order, strict);
  } else {
    std::optional<std::decay_t<decltype(call())>> result;
    detail::kit::run_checked([&] { result.emplace(call()); }, order, strict);
    return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access): else it has thrown
  }
}

}  // namespace scanlab::testing
