// One registration gives an algorithm all the tests of "every tier equals the reference".
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "optimized/parts/tuning.hpp"
#include "tests/properties/kit/for_all.hpp"

namespace scanlab::testing {

using kernel = detail::optimized::algorithm;

struct equivalence {
  std::string_view algorithm;  ///< As its instances call it.
  std::string tag;             ///< Catch2's, such as "[scan]".
  /// Makes an input, and requires the same result of `trial.tested()` and `trial.reference()`.
  law equals_reference;

  /// The algebra of the few cases that are long, or that run under compute-sanitizer.
  std::string_view plain_algebra = i32_sum::name;
  /// What the optimized tier looks up its tuning by, for that algebra.
  kernel tuned_as;
  std::size_t item_bytes;

  bool looks_back = true;
  bool has_witness = true;
};

/// An object of this type, at namespace scope, adds the tests to Catch2.
struct equivalence_tests {
  explicit equivalence_tests(const equivalence& spec);
};

/// As for_each. On the emulator, some thread must also have read more than one earlier tile.
void for_each_far_look_back(const subjects& all, const cases_for& cases, const law& claim);

/// `tiles` tiles of this shape, the last of them short, with runs that cross them.
test_case case_of_tiles(const subject& who, std::size_t tiles, std::optional<tiling> shape);

/// The major compute capability of the GPU, real or emulated.
int compute_major();

}  // namespace scanlab::testing
