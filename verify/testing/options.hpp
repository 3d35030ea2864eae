// What a function under test accepts, and so which calls it is given.
#pragma once

#include <cstddef>

namespace scanlab::testing {

struct options {
  /// The items that one block handles. Lengths end on and beside its multiples.
  std::size_t tile = 256;

  std::size_t min_length = 0;
  /// The default lets tiles of 1024 have more totals than one block can scan.
  std::size_t max_length = 1'100'000;
  std::size_t multiple_of = 1;
  bool powers_of_two = false;

  /// Each output is the same array as its input.
  bool in_place = false;
  /// Arrays may have only their item's alignment, and not 16 bytes.
  bool unaligned = false;
  /// The function's last argument is any value to start from, and not the operator's identity.
  bool initial_value = false;

  /// Tried besides the lengths at the edges.
  int random_cases = 30;
};

}  // namespace scanlab::testing
