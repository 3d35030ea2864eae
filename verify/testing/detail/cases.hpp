// The cases that a user's function gets: only lengths that it accepts, and many at its edges.
#pragma once

#include <cstdint>
#include <vector>

#include "../options.hpp"
#include "generators.hpp"

namespace scanlab::detail::kit {

class case_space {
 public:
  /// Throws std::invalid_argument if the options leave no length.
  explicit case_space(const testing::options& limits);

  [[nodiscard]] bool allows(const test_case& c) const;

  [[nodiscard]] std::vector<test_case> at_edges() const;
  [[nodiscard]] test_case draw(const dice& random, int size = usual_size) const;
  [[nodiscard]] std::vector<test_case> simpler_than(const test_case& c) const;

 private:
  /// The least length that has the right factors and is no less than this one.
  [[nodiscard]] std::uint64_t rounded_up(std::uint64_t length) const;
  /// The same, but within the bounds.
  [[nodiscard]] std::uint64_t allowed_near(std::uint64_t length) const;

  testing::options limits_;
  std::uint64_t least_ = 0;
  std::uint64_t most_ = 0;
};

}  // namespace scanlab::detail::kit
