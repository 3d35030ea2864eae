// Arrays whose item type is a run-time value, so that one law serves every type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "dice.hpp"

namespace scanlab::detail::kit {

/// Wide enough to hold any built-in number exactly.
using number = long double;
using numbers = std::vector<number>;

struct item_type;

/// A number within an item.
struct item_field {
  std::size_t offset;
  const item_type* type;
};

struct item_type {
  std::size_t size;
  std::size_t alignment;
  std::string (*to_text)(const std::byte* item);
  /// Null unless the items are numbers.
  number (*to_number)(const std::byte* item) = nullptr;
  void (*from_number)(number value, std::byte* item) = nullptr;
  /// Null if items are compared bit for bit. Else they may have padding, which is left out.
  bool (*are_equal)(const std::byte* left, const std::byte* right) = nullptr;
  /// The members of a struct that holds only numbers. Null, or empty, for any other type.
  const std::vector<item_field>& (*members)() = nullptr;

  [[nodiscard]] bool same(const std::byte* left, const std::byte* right) const;
  /// The numbers that an item is made of: itself, or its members, or none that are known.
  [[nodiscard]] std::vector<item_field> fields() const;
  /// The nearest value that a number of this type can hold.
  [[nodiscard]] number rounded(number value) const;
  [[nodiscard]] bool is_float() const;
  [[nodiscard]] bool has_floats() const;
};

/// What a float type can hold.
struct float_limits {
  explicit float_limits(const item_type& type);

  number roundoff = 1;  ///< The largest relative error of one rounding.
  number least = 1;     ///< The smallest value above 0.
  number least_normal;
};

/// What an output is filled with before the call. As a float it is huge, so that a function that
/// adds to an output without clearing it gets a wrong result.
inline constexpr std::byte poison{0xe5};

extern const item_type flag_type;   ///< std::uint8_t
extern const item_type count_type;  ///< std::size_t

/// The types that an algorithm is tried with, and how their values are made.
struct algebra {
  /// Writes the value that `code` stands for at `place`. Items count from 1, and an initial value
  /// has place 0.
  using maker = std::function<void(std::uint64_t code, std::size_t place, std::byte* item)>;

  /// Keys are made from the codes below this. Different codes give different keys.
  static constexpr std::uint64_t key_codes = 6;

  std::string_view name;
  item_type in;
  item_type out;
  item_type key;
  maker make_item;
  maker make_key;
};

/// Defined in values.hpp.
template <class T>
const item_type& type_of();

class items {
 public:
  template <class T>
    requires std::is_arithmetic_v<T>
  items(const std::vector<T>& values) : items(type_of<T>(), values.size()) {
    std::copy_n(reinterpret_cast<const std::byte*>(values.data()), bytes_.size(), bytes_.data());
  }
  /// `count` items of zero bytes.
  items(const item_type& type, std::size_t count);
  static items of(const item_type& type, const numbers& values);
  static items of_bytes(const item_type& type, std::vector<std::byte> bytes);

  [[nodiscard]] const item_type& type() const { return *type_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size() / type_->size; }
  [[nodiscard]] const std::vector<std::byte>& bytes() const { return bytes_; }
  [[nodiscard]] std::byte* at(std::size_t i) { return bytes_.data() + i * type_->size; }
  [[nodiscard]] const std::byte* at(std::size_t i) const { return bytes_.data() + i * type_->size; }

  [[nodiscard]] items slice(std::size_t first, std::size_t count) const;
  [[nodiscard]] items last() const { return slice(size() - 1, 1); }
  void append(const items& more);

  [[nodiscard]] numbers to_numbers() const;
  /// Is the item as an output starts? Too small an item might be so by chance, and never counts.
  [[nodiscard]] bool is_poison(std::size_t i) const;
  /// A few items around `middle`, or all of them if they are few.
  [[nodiscard]] std::string to_text(std::size_t middle = 0) const;

 private:
  const item_type* type_;
  std::vector<std::byte> bytes_;
};

/// Such as "(0.9 3)".
std::string text_of_members(const std::vector<item_field>& members, const std::byte* item);

/// Bit for bit, but without the padding between them.
bool have_same_members(const std::vector<item_field>& members, const std::byte* left,
                       const std::byte* right);

/// Such as "<01 ff>", for an item that cannot print itself.
std::string hexadecimal(const std::byte* item, std::size_t size);

}  // namespace scanlab::detail::kit
