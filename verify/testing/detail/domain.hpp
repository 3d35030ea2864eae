// A domain is an item type with an operator. It has a member type `item`, a member `op`, and a
// function `describe` that says the rest at run time.
#pragma once

#include <catch2/catch_tostring.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "candidate.hpp"
#include "members.hpp"
#include "values.hpp"

namespace scanlab::detail::kit {

/// Stands for whichever operator the algorithm has by default.
struct usual_operator {};

template <class T, class Op>
struct domain {
  using item = T;

  Op op;
  item_source source;

  [[nodiscard]] item_source describe() const { return source; }
};

/// What Catch2 gives for a type that it cannot print.
inline constexpr std::string_view unprintable = "{?}";

/// As Catch2 prints it, or else its members, or else its bytes.
template <class T>
std::string print_item(const std::byte* item) {
  std::string text = Catch::StringMaker<T>::convert(load<T>(item));
  if (text != unprintable) return text;
  return members_of<T>().empty() ? hexadecimal(item, sizeof(T))
                                 : text_of_members(members_of<T>(), item);
}

template <class T>
item_type describe_own_type() {
  static_assert(std::is_trivially_copyable_v<T>, "items are copied to the device as plain bytes");
  static_assert(alignof(T) <= alignof(std::max_align_t),
                "items may be aligned to at most 16 bytes");
  if constexpr (std::is_same_v<T, bool>) {
    return describe_type<char>();  // It is a byte that is 0 or 1, and cannot print as a number.
  } else if constexpr (plain_number<T>) {
    return describe_type<T>();
  } else {
    item_type described{sizeof(T), alignof(T), print_item<T>};
    described.members = members_of<T>;
    if constexpr (std::equality_comparable<T>) {
      described.are_equal = [](const std::byte* left, const std::byte* right) -> bool {
        return load<T>(left) == load<T>(right);
      };
    } else if (has_padding(members_of<T>(), sizeof(T))) {
      described.are_equal = [](const std::byte* left, const std::byte* right) {
        return have_same_members(members_of<T>(), left, right);
      };
    }
    return described;
  }
}

/// Such as "i32" or "f64", for replay tokens.
template <class T>
std::string name_of_type() {
  if constexpr (short_float<T>) {
    constexpr float nine_bits = 257;  // A half holds this, and a bfloat16 does not.
    if (static_cast<float>(static_cast<T>(nine_bits)) != nine_bits) return "bf16";
  }
  if (!plain_number<T>) return "own_type";
  const char* kind = float_like<T> ? "f" : std::is_signed_v<T> ? "i" : "u";
  return kind + std::to_string(8 * sizeof(T));
}

template <class T>
algebra::maker item_maker() {
  return [](std::uint64_t code, std::size_t place, std::byte* item) {
    store(item_for(type<T>{}, code, place), item);
  };
}

/// Bit 3 of a code is the sign, so that a negative number can shrink to a small one too.
constexpr std::uint64_t with_low_sign(std::uint64_t code) {
  constexpr std::uint64_t sign = 8;
  const std::uint64_t magnitude = code / (2 * sign) * sign + code % sign;
  return (code & sign) != 0 ? ~magnitude : magnitude;
}

template <class T>
algebra::maker number_maker() {
  return [](std::uint64_t code, std::size_t place, std::byte* item) {
    store(item_for(type<T>{}, std::signed_integral<T> ? with_low_sign(code) : code, place), item);
  };
}

/// The integers that a kernel might mistake for "no key".
template <std::integral Key>
algebra::maker key_maker() {
  return [](std::uint64_t code, std::size_t place, std::byte* key) {
    store(key_for(type<Key>{}, code, place), key);
  };
}

template <class T, class Op>
domain<T, Op> numbers_with(Op op) {
  return {op,
          {.name = name_of_type<T>(),
           .type = describe_type<T>(),
           .make = number_maker<T>(),
           .is_any_number = true}};
}

template <class T, class Op, class Make>
domain<T, Op> made_by(Op op, Make make) {
  const auto make_item = [make](std::uint64_t code, std::size_t /*place*/,
                                std::byte* item) mutable {
    store(static_cast<T>(make(code)), item);
  };
  const bool prints = Catch::StringMaker<T>::convert(make(std::uint64_t{0})) != unprintable ||
                      !describe_own_type<T>().fields().empty();
  return {
      op,
      {.name = std::is_arithmetic_v<T> ? name_of_type<T>() : "own_type",
       .type = describe_own_type<T>(),
       .make = make_item,
       .legend = prints ? nullptr : "items are shown as bytes, as their type has no operator<<"}};
}

/// The domain's operator, or `Usual` if it leaves that to the algorithm.
template <class Usual, class Domain>
auto operator_of(const Domain& items) {
  if constexpr (std::same_as<decltype(items.op), usual_operator>) {
    return Usual{};
  } else {
    return items.op;
  }
}

}  // namespace scanlab::detail::kit
