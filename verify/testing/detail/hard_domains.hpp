// The hard items as users' kernels can take them: each with a default constructor and an identity.
#pragma once

#include <cstdint>
#include <type_traits>

#include "domain.hpp"
#include "hard_items.hpp"

namespace scanlab::detail::kit {

/// `Op`, on items that are packed into an integer.
template <class Item, class Op>
struct packed {
  /// The identity. It is no item of any of them, and not the zero that kernels like to pad with.
  static constexpr std::uint64_t nothing = 0x0000'0002'ffff'fff0;

  SCANLAB_HOST_DEVICE std::uint64_t operator()(std::uint64_t left, std::uint64_t right) const {
    if (left == nothing) return right;
    if (right == nothing) return left;
    return __builtin_bit_cast(
        std::uint64_t, Op{}(__builtin_bit_cast(Item, left), __builtin_bit_cast(Item, right)));
  }

  template <class T>
  SCANLAB_HOST_DEVICE static constexpr T identity() {
    return nothing;
  }
};

template <class Item, class Op>
struct packed_domain {
  using item = std::uint64_t;

  packed<Item, Op> op;

  static item_source source(const char* name, const char* legend) {
    const auto print = [](const std::byte* bits) -> std::string {
      if (load<item>(bits) == packed<Item, Op>::nothing) return "identity";
      return text_of(load<Item>(bits));
    };
    return {name, {sizeof(item), alignof(item), print}, item_maker<Item>(), legend};
  }
};

struct packed_intervals : packed_domain<interval<std::uint32_t>, join_intervals> {
  static item_source describe() {
    return source("intervals",
                  "1..3 is the fold of items 1 to 3, in order. A fold is broken if operands were\n"
                  "  swapped, or an item was skipped or used twice");
  }
};

struct packed_maps : packed_domain<affine, compose> {
  static item_source describe() {
    return source("affine_maps", "the operator applies its left map, then its right one");
  }
};

struct packed_seals : packed_domain<sealed, compose_sealed> {
  static item_source describe() {
    return source("sealed_maps",
                  "the operator traps on a value that is neither made from the input nor the\n"
                  "  identity, such as padding or unset memory");
  }
};

struct matrix_product_with_identity : matrix_product {
  template <class T>
  SCANLAB_HOST_DEVICE static constexpr T identity() {
    if constexpr (std::is_same_v<T, matrix>) {
      return {1, 0, 0, 1};
    } else {
      return {0, 0, 0};
    }
  }
};

struct small_matrices {
  using item = triple;

  matrix_product_with_identity op;

  static item_source describe() {
    return {
        "triples", describe_type<triple>(), item_maker<triple>(),
        "(x y z) is the matrix (1 x z; 0 1 y; 0 0 1), in three bytes, and the operator multiplies"};
  }
};

struct large_matrices {
  using item = matrix;

  matrix_product_with_identity op;

  static item_source describe() {
    return {"matrices", describe_type<matrix>(), item_maker<matrix>(),
            "the operator multiplies matrices"};
  }
};

}  // namespace scanlab::detail::kit
