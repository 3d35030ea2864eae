// What all scans and reductions share, and what all sorts share, when they are made candidates.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <scanlab/core/operators.hpp>
#include <scanlab/core/policy.hpp>
#include "signature.hpp"

namespace scanlab::detail::kit {

/// Calls the CPU tier through an algorithm's description. The sizes that follow the arrays among
/// the arguments are cut off.
template <class Description, class In, class Key = In, class Out = In, class Op>
erased_function reference_by(Op op, bool exclusive = false) {
  return [=](const invocation& given) {
    call with{.arrays = given.arguments,
              .init = given.start,
              .exclusive = exclusive,
              .k = given.sizes.k,
              .width = given.sizes.width,
              .function = &op};
    with.arrays.resize(Description::arrays.size());
    Description::template run<described::algebra_of<In, Op, Key, Out>>(cpu, with);
  };
}

inline parameter_list<std::size_t> just_the_length() {
  return testing::arguments(testing::arg::length);
}

template <class T>
typed_parameter<T*> input_of(std::string name, parameter::filling holds, item_source source) {
  return {
      {std::move(name), parameter::passing::in, std::move(source), testing::arg::length, holds}};
}

template <class T>
typed_parameter<T*> input_of(std::string name, parameter::filling holds) {
  return input_of<T>(std::move(name), holds, usual_source<T>());
}

// Scans and reductions.

inline algorithm_traits scan_traits(bool exclusive) {
  return {.may_be_in_place = true,
          .may_start_anywhere = true,
          .is_scan = true,
          .is_exclusive = exclusive};
}

/// `Out` is void for the items' own type. `Key` is the type of any flags, keys or offsets.
template <class Domain, class Out, class Key = std::uint8_t>
struct fold_types {
  using in = typename Domain::item;
  using out = std::conditional_t<std::is_void_v<Out>, in, Out>;
  using key = Key;
  using accumulator = accumulator_t<in, out>;
  using start = std::conditional_t<std::is_same_v<in, out>, in, accumulator>;

  static typed_parameter<in*> items(std::string name, const Domain& domain) {
    auto made = input_of<in>(std::move(name), parameter::filling::random, domain.describe());
    made.described.is_folded = true;
    return made;
  }

  static typed_parameter<out*> results(std::string name,
                                       const size_rule& size = testing::arg::length) {
    auto made = testing::arg::out<out>(std::move(name), size);
    made.described.is_folded = true;
    return made;
  }
};

template <class Description, class Types, class Op>
folding folding_of(Op op, bool exclusive) {
  using In = typename Types::in;
  using Out = typename Types::out;
  using Acc = typename Types::accumulator;
  folding made{describe_own_type<Acc>(), [](const std::byte* item, std::byte* accumulated) {
                 store(convert<Acc>(load<In>(item)), accumulated);
               }};
  if constexpr (has_identity<Op, Acc>) {
    store(static_cast<Acc>(op.template identity<Acc>()), made.identity.emplace(sizeof(Acc)).data());
  } else if constexpr (adds<Op, Acc> && std::is_arithmetic_v<Acc>) {
    made.identity.emplace(sizeof(Acc));
  }
  if constexpr (std::floating_point<Acc> ? plain_number<Out>
                                         : std::is_class_v<Acc> && std::same_as<Acc, Out>) {
    constexpr bool only_picks = std::same_as<Op, minimum> || std::same_as<Op, maximum>;
    if (only_picks || !made.accumulator.has_floats()) return made;
    made.kind = adds_floats<Op, Acc> ? folding::arithmetic::sum : folding::arithmetic::unknown;
    made.join = [op](const std::byte* left, const std::byte* right, std::byte* joined) mutable {
      store(static_cast<Acc>(op(load<Acc>(left), load<Acc>(right))), joined);
    };
    made.recorded = [exclusive](fold_recorder recorder) {
      return reference_by<Description, std::size_t, typename Types::key>(recorder, exclusive);
    };
  }
  return made;
}

/// `Result` is what the function returns: void, the type of a total, or `count_result`.
template <class Description, class Types, class Result = void, class Function, class Domain,
          class Arrays, class Sizes>
candidate fold_candidate(const char* name, algorithm_traits traits, Function& function,
                         const Domain& domain, const Arrays& arrays, const Sizes& sizes) {
  using Out = typename Types::out;
  using Acc = typename Types::accumulator;
  constexpr bool keeps_type = std::is_same_v<typename Types::in, Out>;
  auto op = operator_of<plus>(domain);
  candidate made{name, traits, domain.describe()};
  made.fold = folding_of<Description, Types>(op, traits.is_exclusive);
  bind_function<Result>(made, function, extras<decltype(op), typename Types::start, Acc>{op},
                        arrays, sizes);
  made.reference =
      reference_by<Description, Acc, typename Types::key, Out>(op, traits.is_exclusive);
  if constexpr (keeps_type) {
    // A domain may print its items in a way of its own.
    for (parameter& each : made.parameters) {
      if (each.is_folded) each.source = made.source;
    }
  } else {
    made.source.name += "_to_" + name_of_type<Out>();
    made.traits.may_be_in_place = false;
  }
  return made;
}

// Sorts and top-k. Their arrays are the keys, any values, the keys in order, and any values or
// places beside those. In a matrix, each row is sorted by itself.

template <class Key, class Op>
typed_parameter<Key*> keys_to_sort(std::string name, const domain<Key, Op>& keys) {
  return input_of<Key>(std::move(name), parameter::filling::sort_keys, keys.describe());
}

template <class Key, class Function, class Order, class Arrays, class Sizes>
candidate sort_candidate(candidate made, Function& function, Order order, const Arrays& arrays,
                         const Sizes& sizes, erased_function reference) {
  bind_function<void>(made, function, extras<Order>{order}, arrays, sizes);
  made.rank = [order](const std::byte* key) -> std::uint64_t { return order(load<Key>(key)); };
  made.reference = std::move(reference);
  return made;
}

}  // namespace scanlab::detail::kit
