// The axioms of the PTX memory model ("Memory Consistency Model" in the PTX manual), for programs
// of a few accesses. It tries every order that the model leaves open, and shares no code with the
// emulator.
#pragma once

#include <vector>

namespace scanlab::emulator::litmus {

enum class action { load, store, exchange, fence };
/// `ordered` is acquire for a load, release for a store, and both for the others.
enum class strength { weak, relaxed, ordered, sequential };

struct operation {
  action does = action::fence;
  strength how = strength::relaxed;
  int word = -1;
  bool block_scope = false;
  int thread = 0;  ///< Threads 0 and 1 are two warps of one block, 2 and 3 of the next, and so on.

  [[nodiscard]] bool reads() const { return does == action::load || does == action::exchange; }
  [[nodiscard]] bool writes() const { return does == action::store || does == action::exchange; }
};

/// At most 32 operations, those of each thread in its order. Operation i writes the value i + 1.
using program = std::vector<operation>;
/// What each operation read; 0 if that was the initial value, or if it does not read.
using outcome = std::vector<int>;

bool is_allowed(const program& operations, const outcome& values);

}  // namespace scanlab::emulator::litmus
