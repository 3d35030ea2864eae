// The cases that a user's function gets: only sizes that it accepts, and many at its edges.
#pragma once

#include <cstdint>
#include <vector>

#include "../options.hpp"
#include "generators.hpp"

namespace scanlab::detail::kit {

/// What cases have besides a length.
struct case_needs {
  bool matrix = false;
  bool k = false;
  std::uint64_t digits = 0;  ///< Some cases have this, and the others 0.
};

class case_space {
 public:
  /// Throws std::invalid_argument if the options leave no case.
  explicit case_space(const testing::options& limits, case_needs needs = {});

  [[nodiscard]] bool allows(const test_case& c) const;

  [[nodiscard]] std::vector<test_case> at_edges() const;
  [[nodiscard]] test_case draw(const dice& random, int size = usual_size) const;
  [[nodiscard]] std::vector<test_case> simpler_than(const test_case& c) const;

 private:
  [[nodiscard]] std::vector<test_case> edges_of_array() const;
  [[nodiscard]] std::vector<test_case> edges_of_matrix() const;

  /// The least width that has the right factors and is no less than this one.
  [[nodiscard]] std::uint64_t rounded_up(std::uint64_t width) const;
  /// The same, but within the bounds.
  [[nodiscard]] std::uint64_t allowed_near(std::uint64_t width) const;
  /// Do some number of such rows have a length that is allowed?
  [[nodiscard]] bool can_fill(std::uint64_t width) const;
  /// The case, with each of its sizes moved to one that is allowed.
  [[nodiscard]] test_case fitted(test_case c) const;

  testing::options limits_;
  case_needs needs_;
  std::uint64_t longest_ = 0;
  // Of the width of a matrix, or the length of anything else.
  std::uint64_t least_ = 0;
  std::uint64_t most_ = 0;
};

}  // namespace scanlab::detail::kit
