// The types of a lab's items, and how their numbers are stored, read and shown.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scanlab::grader {

/// Holds every 64-bit integer and every double exactly.
using any_number = long double;

enum class scalar_kind : std::uint8_t { signed_whole, unsigned_whole, boolean, floating, bfloat };

/// One number within an item.
struct scalar_type {
  scalar_kind kind = scalar_kind::signed_whole;
  std::uint32_t bytes = 4;
  std::uint32_t offset = 0;

  [[nodiscard]] bool is_whole() const { return kind < scalar_kind::floating; }
  /// Whether `value` is in range, and for an integer type, whole.
  [[nodiscard]] bool holds(any_number value) const;
  [[nodiscard]] any_number load(std::string_view item) const;
  /// Converts as C++ does: a float rounds, and an integer wraps around.
  void store(any_number value, char* item) const;
};

/// An arithmetic type has one member. A struct has one for each number in it, however deep.
struct item_type {
  std::string name = "int";  ///< As C++ spells it.
  std::uint32_t bytes = 4;
  std::vector<scalar_type> members{{}};
  bool is_hexadecimal = false;

  [[nodiscard]] bool has_padding() const;
  [[nodiscard]] std::string text(std::string_view item) const;
};

/// Nothing for a struct or a rare spelling, which only the compiler can tell.
std::optional<item_type> common_type(std::string_view name);

}  // namespace scanlab::grader
