// For each algorithm: the parameters of a user's function, and the description that calls the CPU
// tier on the same ones. A new algorithm needs a function here, and one in verify.hpp.
#pragma once

#include <cstddef>
#include <scanlab/algorithms/compact.hpp>
#include <scanlab/algorithms/reduce.hpp>
#include <scanlab/algorithms/reduce_by_key.hpp>
#include <scanlab/algorithms/run_length.hpp>
#include <scanlab/algorithms/scan.hpp>
#include <scanlab/algorithms/segmented_scan.hpp>
#include <scanlab/algorithms/sort.hpp>
#include <type_traits>
#include <vector>

#include <scanlab/reference_cpu/compact.hpp>
#include <scanlab/reference_cpu/reduce.hpp>
#include <scanlab/reference_cpu/reduce_by_key.hpp>
#include <scanlab/reference_cpu/run_length.hpp>
#include <scanlab/reference_cpu/scan.hpp>
#include <scanlab/reference_cpu/segmented_scan.hpp>
#include <scanlab/reference_cpu/sort.hpp>
#include <scanlab/reference_cpu/top_k.hpp>
#include "families.hpp"

namespace scanlab::detail::kit {

template <class Out, class Function, class Domain>
candidate scan_candidate(bool exclusive, Function& function, const Domain& domain) {
  using types = fold_types<Domain, Out>;
  return fold_candidate<described::scan_call, types>(
      exclusive ? "exclusive_scan" : "inclusive_scan", scan_traits(exclusive), function, domain,
      listed(types::items("in", domain), types::results("out")), just_the_length());
}

template <class Flag, class Out, class Function, class Domain>
candidate segmented_scan_candidate(bool exclusive, Function& function, const Domain& domain) {
  using types = fold_types<Domain, Out, Flag>;
  return fold_candidate<described::scan_by_flags_call, types>(
      exclusive ? "exclusive_segmented_scan" : "inclusive_segmented_scan", scan_traits(exclusive),
      function, domain,
      listed(input_of<Flag>("flags", parameter::filling::head_flags), types::items("in", domain),
             types::results("out")),
      just_the_length());
}

template <class Total, class Function, class Domain>
candidate reduce_candidate(Function& function, const Domain& domain) {
  using types = fold_types<Domain, Total>;
  return fold_candidate<described::reduce_call, types, typename types::out>(
      "reduce", {.may_start_anywhere = true}, function, domain, listed(types::items("in", domain)),
      just_the_length());
}

template <class Key, class Total, class Function, class Domain>
candidate reduce_by_key_candidate(Function& function, const Domain& domain) {
  using types = fold_types<Domain, Total, Key>;
  auto keys = input_of<Key>("keys", parameter::filling::runs);
  keys.described.source.make = key_maker<Key>();
  return fold_candidate<described::reduce_by_key_call, types, count_result>(
      "reduce_by_key", {}, function, domain,
      listed(keys, types::items("values", domain), testing::arg::out<Key>("out_keys"),
             types::results("totals")),
      just_the_length());
}

template <class Function, class T, class Op>
candidate compact_candidate(Function& function, const domain<T, Op>& items) {
  auto keep = operator_of<nonzero>(items);
  candidate made{"compact", {.may_be_in_place = true}, items.describe()};
  bind_function<count_result>(
      made, function, extras<decltype(keep)>{keep},
      listed(input_of<T>("in", parameter::filling::kept_or_not, made.source),
             testing::arg::out<T>("kept")),
      just_the_length());
  made.keeps = [keep](const std::byte* item) -> bool { return keep(load<T>(item)); };
  made.reference = reference_by<described::compact_call, T>(keep);
  return made;
}

template <class Length, class Function, class T, class Op>
candidate run_length_candidate(Function& function, const domain<T, Op>& items) {
  auto equal = operator_of<equal_to>(items);
  candidate made{"run_length_encode", {}, items.describe()};
  if constexpr (std::integral<T>) {
    if (made.source.is_any_number) made.source.make = key_maker<T>();
  }
  bind_function<count_result>(
      made, function, extras<decltype(equal)>{equal},
      listed(input_of<T>("in", parameter::filling::runs, made.source),
             testing::arg::out<T>("values"), testing::arg::out<Length>("lengths")),
      just_the_length());
  made.reference = reference_by<described::run_length_call, T, T, Length>(equal);
  return made;
}

template <class Function, class Key, class Op>
candidate sort_keys_candidate(Function& function, const domain<Key, Op>& keys) {
  const auto order = operator_of<ascending>(keys);
  return sort_candidate<Key>({"sort_keys", {.may_be_in_place = true}, keys.describe()}, function,
                             order, listed(keys_to_sort("in", keys), testing::arg::out<Key>("out")),
                             just_the_length(),
                             reference_by<described::sort_keys_call, Key>(order));
}

template <class Value, class Function, class Key, class Op>
candidate sort_pairs_candidate(Function& function, const domain<Key, Op>& keys) {
  const auto order = operator_of<ascending>(keys);
  return sort_candidate<Key>(
      {"sort_pairs", {.may_be_in_place = true}, keys.describe()}, function, order,
      listed(keys_to_sort("keys", keys), input_of<Value>("values", parameter::filling::places),
             testing::arg::out<Key>("out_keys"), testing::arg::out<Value>("out_values")),
      just_the_length(), reference_by<described::sort_pairs_call, Value, Key>(order));
}

/// The CPU tier on each row. Its places are std::size_t, and the user's may be of any type or void.
template <class Key, class Place, class Order>
erased_function top_k_reference(Order order) {
  return [order](const invocation& with) {
    const auto [length, rows, width, k, segments] = with.sizes;
    std::vector<std::size_t> places(k);
    for (std::size_t row = 0; row < rows; ++row) {
      const host_span<const Key> in(passed_as<Key*>(with.arguments[0]) + row * width, width);
      const host_span<Key> best(passed_as<Key*>(with.arguments[1]) + row * k, k);
      scanlab::top_k(cpu, in, k, best, places, order);
      if constexpr (!std::is_void_v<Place>) {
        Place* const out = passed_as<Place*>(with.arguments[2]) + row * k;
        for (std::size_t i = 0; i < k; ++i) out[i] = static_cast<Place>(places[i]);
      }
    }
  };
}

template <class Place, class Function, class Key, class Op>
candidate top_k_candidate(Function& function, const domain<Key, Op>& keys) {
  namespace arg = testing::arg;
  const auto order = operator_of<descending>(keys);
  const auto with = [&](const auto&... places) {
    return sort_candidate<Key>(
        {"top_k", {.is_top_k = true}, keys.describe()}, function, order,
        listed(keys_to_sort("in", keys), arg::out<Key>("best", arg::k), places...),
        testing::arguments(arg::length, arg::k), top_k_reference<Key, Place>(order));
  };
  if constexpr (std::is_void_v<Place>) {
    return with();
  } else {
    return with(arg::out<Place>("places", arg::k));
  }
}

/// The reference takes the same arguments on the host. What it returns is compared too.
template <class Function, class Reference, class... Passed>
candidate own_candidate(Function& function, Reference& reference,
                        const parameter_list<Passed...>& parameters) {
  static_assert(std::is_invocable_v<Reference&, Passed...>,
                "the reference must take the arguments that are listed, in their order");
  using result = std::decay_t<std::invoke_result_t<Reference&, Passed...>>;
  using called =
      signature<result, Reference, extras<>, parameter_list<Passed...>, parameter_list<>>;
  candidate made{"function", {.has_own_reference = true}, {"no_items", count_type}};
  bind_function<result>(made, function, extras<>{}, parameters, parameter_list<>{});
  made.reference = [&reference](const invocation& with) { called::run(reference, {}, with); };
  const auto first = std::ranges::find_if(made.parameters, &parameter::is_array);
  if (first != made.parameters.end()) made.source = first->source;
  return made;
}

}  // namespace scanlab::detail::kit
