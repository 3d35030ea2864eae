// What a function under test accepts, and so which calls it is given.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>

namespace scanlab::testing {

/// How far off a float may be: `absolute + relative * size`. The size is that of the expected
/// result, or for a sum, that of its terms with their signs dropped. Giving either part replaces
/// the default, which follows from the type and the length.
struct error_limits {
  std::optional<double> relative = {};
  std::optional<double> absolute = {};
};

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

  error_limits tolerance = {};

  /// Keys that tie keep their order, in a sort or a top-k.
  bool stable = true;
  /// A top-k gives its results best first.
  bool sorted = true;

  /// k is also no more than the length, or than the width of a matrix.
  std::size_t min_k = 1;
  std::size_t max_k = std::numeric_limits<std::size_t>::max();

  /// Of a matrix. There `multiple_of` and `powers_of_two` are about the width too.
  std::size_t min_width = 1;
  std::size_t max_width = std::numeric_limits<std::size_t>::max();
};

}  // namespace scanlab::testing
