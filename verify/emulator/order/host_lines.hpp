// Which line of the program made a call. Taking a stack is cheap, and only a report looks it up.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "verify/emulator/checkers/finding.hpp"

namespace scanlab::emulator {

struct call_stack {
  /// Thrust's calls lie this deep when nothing is inlined.
  static constexpr std::size_t capacity = 40;

  std::array<std::uintptr_t, capacity> addresses;
  std::size_t depth = 0;

  static call_stack here();
};

/// The innermost line outside the toolkit's, the system's and scanlab's own headers. It has no file
/// if the host code was built without -g. nvcc gives each kernel a host function of the same name,
/// so for a launch, `kernel` says which frame to pass over.
source_place users_line(const call_stack& stack, std::string_view kernel = {},
                        std::size_t callers_out = 0);

struct host_symbol {
  std::string name;  ///< Mangled; empty if it is not known.
  std::uintptr_t start = 0;
};

/// The function that holds the address. It needs no -g, but the program must not be stripped.
const host_symbol& symbol_at(std::uintptr_t address);

/// Whether the call came through scanlab's own library.
bool is_from_scanlab(const call_stack& stack);

/// "items", if `made` is a call such as `cudaMalloc(&items, ...)`, in a function that is also on
/// the stack of `used`. Otherwise empty: a helper's own name for its result would only mislead.
std::string variable_made_by(const call_stack& made, const call_stack& used);

}  // namespace scanlab::emulator
