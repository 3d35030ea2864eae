// How numbers and the hard items are made from random codes, and how they are printed.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <concepts>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>

#include <scanlab/core/accumulator.hpp>
#include "hard_items.hpp"
#include "items.hpp"

namespace scanlab::detail::kit {

/// A built-in number, half or bfloat16.
template <class T>
concept plain_number = std::is_arithmetic_v<T> || short_float<T>;

// Printing.

template <class T>
  requires std::is_arithmetic_v<T>
std::string text_of(T value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

template <short_float T>
std::string text_of(T value) {
  return text_of(static_cast<float>(value));
}

inline std::string text_of(const affine& map) {
  return text_of(map.scale) + "x+" + text_of(map.shift);
}

inline std::string text_of(const matrix& m) {
  return "(" + text_of(m.a) + " " + text_of(m.b) + "; " + text_of(m.c) + " " + text_of(m.d) + ")";
}

inline std::string text_of(const triple& t) {
  return "(" + text_of(t.x) + " " + text_of(t.y) + " " + text_of(t.z) + ")";
}

inline std::string text_of(const kilobyte& item) {
  return "(" + text_of(item.maps[0]) + " ... " + text_of(item.maps[kilobyte::size - 1]) + ")";
}

template <class Place>
std::string text_of(const interval<Place>& item) {
  if (item.last == interval<Place>::broken) return "broken";
  return text_of(item.first) + ".." + text_of(item.last);
}

inline std::string text_of(const sealed& item) {
  try {
    return text_of(item.open());
  } catch (const std::logic_error&) {
    return "forged";
  }
}

// Items.

template <class T>
using type = std::type_identity<T>;

/// 0, 1, -1, 2, -2 and so on, up to 8.
inline int small_integer(std::uint64_t code) {
  const int step = static_cast<int>(code % 17);
  return step % 2 == 1 ? (step + 1) / 2 : -step / 2;
}

template <std::integral T>
T item_for(type<T> /*item*/, std::uint64_t code, std::size_t /*place*/) {
  return static_cast<T>(code);
}

template <std::floating_point T>
T item_for(type<T> /*item*/, std::uint64_t code, std::size_t /*place*/) {
  return static_cast<T>(small_integer(code)) / 2;
}

template <short_float T>
T item_for(type<T> /*item*/, std::uint64_t code, std::size_t place) {
  return static_cast<T>(item_for(type<float>{}, code, place));
}

inline affine item_for(type<affine> /*item*/, std::uint64_t code, std::size_t /*place*/) {
  return {static_cast<std::uint32_t>(code), static_cast<std::uint32_t>(code >> 1) * 2 + 3};
}

/// The determinant is 1, so no product forgets a factor.
inline matrix item_for(type<matrix> /*item*/, std::uint64_t code, std::size_t /*place*/) {
  const auto b = static_cast<std::uint32_t>(code);
  const auto c = static_cast<std::uint32_t>(code >> 32) + 1;
  return {1, b, c, b * c + 1};
}

inline triple item_for(type<triple> /*item*/, std::uint64_t code, std::size_t /*place*/) {
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>((code >> 8) + 1),
          static_cast<std::uint8_t>(code >> 16)};
}

inline sealed item_for(type<sealed> /*item*/, std::uint64_t code, std::size_t place) {
  return sealed(item_for(type<affine>{}, code, place));
}

inline kilobyte item_for(type<kilobyte> /*item*/, std::uint64_t code, std::size_t place) {
  kilobyte item{};
  for (int i = 0; i < kilobyte::size; ++i) {
    item.maps[i] = item_for(type<affine>{}, i == 0 ? code : random_at(code, i), place);
  }
  return item;
}

template <class Place>
interval<Place> item_for(type<interval<Place>> /*item*/, std::uint64_t /*code*/,
                         std::size_t place) {
  const auto here = static_cast<Place>(place % interval<Place>::broken);
  return {here, here};
}

// Keys: the values that a kernel might mistake for "no key".

template <std::integral T>
T key_for(type<T> /*key*/, std::uint64_t code, std::size_t /*place*/) {
  using limits = std::numeric_limits<T>;
  return std::array<T, algebra::key_codes>{0, 1, static_cast<T>(-1), limits::max(), limits::min(),
                                           2}
      .at(code);
}

// The same, behind function pointers.

template <class T>
T load(const std::byte* item) {
  std::array<std::byte, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), item, sizeof(T));
  return std::bit_cast<T>(bytes);
}

template <class T>
void store(const T& value, std::byte* item) {
  std::memcpy(item, &value, sizeof(T));
}

template <class T>
constexpr item_type describe_type() {
  item_type described{sizeof(T), alignof(T),
                      [](const std::byte* item) { return text_of(load<T>(item)); }};
  if constexpr (plain_number<T>) {
    described.to_number = [](const std::byte* item) {
      return static_cast<number>(static_cast<at_least_float<T>>(load<T>(item)));
    };
    described.from_number = [](number value, std::byte* item) {
      store(static_cast<T>(static_cast<at_least_float<T>>(value)), item);
    };
  }
  return described;
}

template <class T>
const item_type& type_of() {
  static constexpr item_type described = describe_type<T>();
  return described;
}

}  // namespace scanlab::detail::kit
