// Calls any algorithm by its description, and compares what calls leave behind.
#pragma once

#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tests/properties/kit/workspace.hpp"

namespace scanlab::testing {

/// Where an output goes, and how much of it is the result. The rest must be left alone.
struct room {
  std::size_t size = 0;
  std::size_t spare = 0;
  bool is_counted = false;                ///< The result is as many items as the call's count.
  std::optional<std::size_t> input = {};  ///< The input that it overwrites.

  /// An output may be longer than its result.
  static room of(std::size_t results) { return {results, 1}; }
  static room up_to(std::size_t results) { return {results, 0, true}; }
  [[nodiscard]] room in_place_if(bool in_place, std::size_t index) const {
    return {size, spare, is_counted, in_place ? std::optional(index) : std::nullopt};
  }
};

struct outcome {
  std::vector<std::pair<std::string, items>> outputs;  ///< The count comes first.
  fault_message fault;

  [[nodiscard]] items operator[](std::string_view name) const;
  [[nodiscard]] std::size_t count() const;
  /// The one output of a call that must not fault.
  [[nodiscard]] items result() const;
};

extern const item_type extent_type;
extern const item_type record_type;

outcome outcome_of(std::string_view algorithm, std::span<const array> arrays, const runner& who,
                   const std::vector<items>& inputs, const std::vector<room>& rooms, call with);

/// `inputs` and `rooms` are in the order of the description's arrays.
template <class Description>
outcome outcome_of(const runner& who, const std::vector<items>& inputs,
                   const std::vector<room>& rooms, const call& with = {}) {
  return outcome_of(Description::name, Description::arrays, who, inputs, rooms, with);
}

/// True if two results agree. If not, RC_ASSERT prints where they first differ.
struct comparison {
  std::string difference;

  explicit operator bool() const { return difference.empty(); }
  friend std::ostream& operator<<(std::ostream& out, const comparison& made) {
    return out << made.difference;
  }
};

/// The same bits. So a NaN equals only itself, and -0.0 is not +0.0.
comparison same(const items& actual, const items& expected, const std::string& name = "out");
comparison same(const items& actual, const numbers& expected);
comparison same(const outcome& actual, const outcome& expected);

/// |actual[i] - exact[i]| <= tolerance[i] everywhere, which no NaN satisfies. With no tolerance:
/// the same values, whichever sign their zeros have.
comparison near(const items& actual, const numbers& exact, const numbers& tolerance = {});

bool operator==(const outcome& actual, const outcome& expected);
std::ostream& operator<<(std::ostream& out, const outcome& made);

}  // namespace scanlab::testing

namespace scanlab::detail::kit {

bool operator==(const items& actual, const items& expected);
std::ostream& operator<<(std::ostream& out, const items& values);

}  // namespace scanlab::detail::kit
