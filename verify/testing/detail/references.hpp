// For each algorithm: the arguments of a user's function, and the description that calls the CPU
// tier on the same ones.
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

#include <scanlab/reference_cpu/compact.hpp>
#include <scanlab/reference_cpu/reduce.hpp>
#include <scanlab/reference_cpu/reduce_by_key.hpp>
#include <scanlab/reference_cpu/run_length.hpp>
#include <scanlab/reference_cpu/scan.hpp>
#include <scanlab/reference_cpu/segmented_scan.hpp>
#include <scanlab/reference_cpu/sort.hpp>
#include "erase.hpp"

namespace scanlab::detail::kit {

template <class Description, class In, class Key = In, class Out = In, class Op>
erased_function reference_by(Op op, bool exclusive = false) {
  return [=](call with) {
    with.arrays.resize(Description::arrays.size());
    with.function = &op;
    with.exclusive = exclusive;
    Description::template run<described::algebra_of<In, Op, Key, Out>>(cpu, with);
  };
}

template <class Function, class Domain, class T = typename Domain::item>
candidate scan_candidate(algorithm job, Function& function, const Domain& domain) {
  const auto op = operator_of<plus>(domain);
  candidate made = signature<T, void, T, T>::of(job, function, op, domain.describe());
  made.reference = reference_by<described::scan_call, T>(op, job == algorithm::exclusive_scan);
  return made;
}

template <class Flag, class Function, class Domain, class T = typename Domain::item>
candidate segmented_scan_candidate(algorithm job, Function& function, const Domain& domain) {
  const auto op = operator_of<plus>(domain);
  candidate made = signature<T, void, Flag, T, T>::of(job, function, op, domain.describe());
  // A bool is stored as a byte that is 0 or 1, and cannot be printed as a number.
  made.second_type = describe_type<std::conditional_t<std::is_same_v<Flag, bool>, char, Flag>>();
  made.reference = reference_by<described::scan_by_flags_call, T, Flag>(
      op, job == algorithm::exclusive_segmented_scan);
  return made;
}

template <class Function, class Domain, class T = typename Domain::item>
candidate reduce_candidate(Function& function, const Domain& domain) {
  const auto op = operator_of<plus>(domain);
  candidate made = signature<T, T, T>::of(algorithm::reduce, function, op, domain.describe());
  made.reference = reference_by<described::reduce_call, T>(op);
  return made;
}

template <class Key, class Function, class Domain, class T = typename Domain::item>
candidate reduce_by_key_candidate(Function& function, const Domain& domain) {
  const auto op = operator_of<plus>(domain);
  candidate made = signature<T, std::size_t, Key, T, Key, T>::of(algorithm::reduce_by_key, function,
                                                                 op, domain.describe());
  made.second_type = describe_type<Key>();
  made.make_key = key_maker<Key>();
  made.reference = reference_by<described::reduce_by_key_call, T, Key>(op);
  return made;
}

template <class Function, class T, class Op>
candidate compact_candidate(Function& function, const domain<T, Op>& items) {
  const auto keep = operator_of<nonzero>(items);
  candidate made =
      signature<T, std::size_t, T, T>::of(algorithm::compact, function, keep, items.describe());
  made.keeps = [keep](const std::byte* item) -> bool { return keep(load<T>(item)); };
  made.reference = reference_by<described::compact_call, T>(keep);
  return made;
}

template <class Length, class Function, class T, class Op>
candidate run_length_candidate(Function& function, const domain<T, Op>& items) {
  const auto equal = operator_of<equal_to>(items);
  candidate made = signature<T, std::size_t, T, T, Length>::of(algorithm::run_length_encode,
                                                               function, equal, items.describe());
  made.second_type = describe_type<Length>();
  made.make_key = made.source.make;
  if constexpr (std::integral<T>) {
    if (made.source.is_any_number) made.make_key = key_maker<T>();
  }
  made.reference = reference_by<described::run_length_call, T, T, Length>(equal);
  return made;
}

template <class Function, class Key, class Op>
candidate sort_keys_candidate(Function& function, const domain<Key, Op>& keys) {
  const auto order = operator_of<ascending>(keys);
  candidate made =
      signature<Key, void, Key, Key>::of(algorithm::sort_keys, function, order, keys.describe());
  made.reference = reference_by<described::sort_keys_call, Key>(order);
  return made;
}

template <class Value, class Function, class Key, class Op>
candidate sort_pairs_candidate(Function& function, const domain<Key, Op>& keys) {
  const auto order = operator_of<ascending>(keys);
  candidate made = signature<Key, void, Key, Value, Key, Value>::of(algorithm::sort_pairs, function,
                                                                    order, keys.describe());
  made.second_type = describe_type<Value>();
  made.reference = reference_by<described::sort_pairs_call, Value, Key>(order);
  return made;
}

}  // namespace scanlab::detail::kit
