// Turns a choice of type and operator, made at run time, into template arguments.
//
// Most choices become words and a `chosen_operator`. A sum of one of the few types that an
// algorithm names as plain becomes that type and `plus`: these are the instances that benchmarks
// time, so that no tier pays for a switch and the peer gets its tuned path.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>

#include "cli/solve/words.hpp"
#include "core/gpu_policy.hpp"

namespace scanlab::cli {

struct fold {
  number_type type;
  operation op = operation::sum;
  std::optional<scalar> init;
};

template <class T, class Op>
struct typed_fold {
  typed_fold(const fold& chosen, Op function) : op(function) {
    if (chosen.init) init = with_bits_of<T>(*chosen.init);
  }

  Op op;
  std::optional<T> init;
};

/// Sums of signed and of unsigned integers have the same bits.
constexpr number_type without_sign(number_type type) {
  if (type == number_type::i32) return number_type::u32;
  return type == number_type::i64 ? number_type::u64 : type;
}

/// Calls `use(typed_fold<T, plus>)` if `chosen` is a sum of a T in `Plain`. Returns whether it is.
template <class... Plain, class Use>
bool with_plain_sum(const fold& chosen, Use use) {
  const auto attempt = [&]<class T>(T /*type*/) {
    if (chosen.op != operation::sum || without_sign(chosen.type) != number_type_of<T>) return false;
    use(typed_fold<T, plus>(chosen, {}));
    return true;
  };
  return (attempt(Plain{}) || ...);
}

template <class Policy, class Use>
void with_words(const Policy& /*policy*/, const fold& chosen, Use use) {
  // These two tiers promise more of floats than of any words, and so must see that they are floats.
  if constexpr (std::same_as<Policy, cpu_policy> || std::same_as<Policy, optimized_policy>) {
    if (with_plain_sum<float, double>(chosen, use)) return;
  }
  if constexpr (std::same_as<Policy, cpu_policy>) {
    if (chosen.type == number_type::f32 && chosen.op == operation::product) {
      return use(typed_fold<float, multiplies>(chosen, {}));
    }
  }
  const chosen_operator op{chosen.op, meaning(chosen.type)};
  if (width_of(chosen.type) == sizeof(word32)) {
    use(typed_fold<word32, chosen_operator>(chosen, op));
  } else {
    use(typed_fold<word64, chosen_operator>(chosen, op));
  }
}

/// Calls `use(typed_fold)`.
template <class... Plain, class Use>
void with_fold(const auto& policy, const fold& chosen, Use use) {
  if (!with_plain_sum<Plain...>(chosen, use)) with_words(policy, chosen, use);
}

/// Calls `use(Key{})` for keys of 8 bytes. They are only compared, so the sign does not matter.
template <class Use>
void with_wide_keys(number_type type, Use use) {
  if (is_floating(type)) {
    use(double{});
  } else {
    use(std::uint64_t{});
  }
}

/// Calls `use(Key{}, typed_fold)`. Keys have 8 bytes, or are u32 beside a plain sum.
template <class... Plain, class Use>
void with_keyed_fold(const auto& policy, number_type key_type, const fold& chosen, Use use) {
  const auto plain = [&](const auto& typed) { use(std::uint32_t{}, typed); };
  if (key_type == number_type::u32 && with_plain_sum<Plain...>(chosen, plain)) return;
  with_wide_keys(key_type, [&](auto key) {
    with_words(policy, chosen, [&](const auto& typed) { use(key, typed); });
  });
}

}  // namespace scanlab::cli
