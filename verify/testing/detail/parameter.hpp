// One parameter of a function under test: what it is for, how long it is, and what it holds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>

#include "items.hpp"

namespace scanlab::detail::kit {

struct case_sizes {
  std::size_t length = 0;
  std::size_t rows = 1;  ///< An input that is no matrix is one row.
  std::size_t width = 0;
  std::size_t k = 0;
  std::size_t segments = 0;
};

/// A number that follows from a case's sizes, such as `rows * k`.
struct size_rule {
  /// The sizes that a case has only if some rule uses them.
  enum : unsigned { matrix = 1, k = 2, segments = 4 };

  size_rule(std::size_t fixed) : value([fixed](const case_sizes& /*sizes*/) { return fixed; }) {}
  size_rule(std::function<std::size_t(const case_sizes&)> rule, unsigned used)
      : value(std::move(rule)), uses(used) {}

  friend size_rule operator+(const size_rule& a, const size_rule& b) {
    return {[=](const case_sizes& s) { return a.value(s) + b.value(s); }, a.uses | b.uses};
  }
  /// It stops at 0.
  friend size_rule operator-(const size_rule& a, const size_rule& b) {
    return {[=](const case_sizes& s) { return a.value(s) - std::min(a.value(s), b.value(s)); },
            a.uses | b.uses};
  }
  friend size_rule operator*(const size_rule& a, const size_rule& b) {
    return {[=](const case_sizes& s) { return a.value(s) * b.value(s); }, a.uses | b.uses};
  }
  /// It rounds down.
  friend size_rule operator/(const size_rule& a, std::size_t b) {
    return {[=](const case_sizes& s) { return a.value(s) / b; }, a.uses};
  }

  std::function<std::size_t(const case_sizes&)> value;
  unsigned uses = 0;
};

struct item_source {
  std::string name;
  item_type type;
  algebra::maker make = {};
  const char* legend = nullptr;  ///< How to read the items in a report.
  bool is_any_number = false;    ///< `make` is only a default, and other values would do.
};

struct parameter {
  enum class passing {
    in,
    out,
    in_out,
    value,  ///< One item, which the function gets by value.
    total,  ///< One item, which the function returns.
    count,  ///< The same. It says how many items of each output are the result.
  };

  /// What an input holds. Each is made to be hard for the algorithms that take it.
  enum class filling { random, head_flags, runs, kept_or_not, sort_keys, places, offsets, size };

  std::string name;
  passing use;
  item_source source;
  size_rule size = 1;  ///< In items. With `filling::size`, it is the value.
  filling holds = filling::random;
  bool is_folded = false;  ///< It holds the items that the operator folds, or the results.

  [[nodiscard]] bool is_result() const { return use != passing::in && use != passing::value; }
  [[nodiscard]] bool is_array() const { return use <= passing::in_out; }
};

}  // namespace scanlab::detail::kit
