// For each algorithm: the arguments of a user's function, and the CPU tier's call on the same ones.
#pragma once

#include <cstddef>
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

template <class T>
host_span<T> array_of(const call& c, std::size_t index) {
  return c.arrays[index].as<T>(cpu);
}

template <class T>
host_span<T> result_of(const call& c) {
  return untyped_span{c.result, 1}.as<T>(cpu);
}

template <class Function, class Domain, class T = typename Domain::item>
candidate scan_candidate(algorithm job, Function& function, const Domain& domain) {
  const auto op = operator_of<plus>(domain);
  candidate made = signature<T, void, T, T>::of(job, function, op, domain.describe());
  made.reference = [job, op](const call& c) {
    const auto in = array_of<T>(c, 0);
    const auto out = array_of<T>(c, 1);
    if (c.start == nullptr) return scanlab::inclusive_scan(cpu, in, out, op);
    const T start = load<T>(c.start);
    if (job == algorithm::inclusive_scan) return scanlab::inclusive_scan(cpu, in, out, op, start);
    scanlab::exclusive_scan(cpu, in, out, op, start);
  };
  return made;
}

template <class Flag, class Function, class Domain, class T = typename Domain::item>
candidate segmented_scan_candidate(algorithm job, Function& function, const Domain& domain) {
  const auto op = operator_of<plus>(domain);
  candidate made = signature<T, void, Flag, T, T>::of(job, function, op, domain.describe());
  // A bool is stored as a byte that is 0 or 1, and cannot be printed as a number.
  made.second_type = describe_type<std::conditional_t<std::is_same_v<Flag, bool>, char, Flag>>();
  made.reference = [job, op](const call& c) {
    const auto heads = by_flags(array_of<Flag>(c, 0));
    const auto in = array_of<T>(c, 1);
    const auto out = array_of<T>(c, 2);
    if (c.start == nullptr) return scanlab::inclusive_segmented_scan(cpu, heads, in, out, op);
    const T start = load<T>(c.start);
    if (job == algorithm::inclusive_segmented_scan) {
      return scanlab::inclusive_segmented_scan(cpu, heads, in, out, op, start);
    }
    scanlab::exclusive_segmented_scan(cpu, heads, in, out, op, start);
  };
  return made;
}

template <class Function, class Domain, class T = typename Domain::item>
candidate reduce_candidate(Function& function, const Domain& domain) {
  const auto op = operator_of<plus>(domain);
  candidate made = signature<T, T, T>::of(algorithm::reduce, function, op, domain.describe());
  made.reference = [op](const call& c) {
    const auto in = array_of<T>(c, 0);
    if (c.start == nullptr) return scanlab::reduce(cpu, in, result_of<T>(c), op);
    scanlab::reduce(cpu, in, result_of<T>(c), op, load<T>(c.start));
  };
  return made;
}

template <class Key, class Function, class Domain, class T = typename Domain::item>
candidate reduce_by_key_candidate(Function& function, const Domain& domain) {
  const auto op = operator_of<plus>(domain);
  candidate made = signature<T, std::size_t, Key, T, Key, T>::of(algorithm::reduce_by_key, function,
                                                                 op, domain.describe());
  made.second_type = describe_type<Key>();
  made.make_key = key_maker<Key>();
  made.reference = [op](const call& c) {
    scanlab::reduce_by_key(cpu, array_of<Key>(c, 0), array_of<T>(c, 1), array_of<Key>(c, 2),
                           array_of<T>(c, 3), result_of<std::size_t>(c), op);
  };
  return made;
}

template <class Function, class T, class Op>
candidate compact_candidate(Function& function, const domain<T, Op>& items) {
  const auto keep = operator_of<nonzero>(items);
  candidate made =
      signature<T, std::size_t, T, T>::of(algorithm::compact, function, keep, items.describe());
  made.keeps = [keep](const std::byte* item) -> bool { return keep(load<T>(item)); };
  made.reference = [keep](const call& c) {
    scanlab::compact(cpu, array_of<T>(c, 0), array_of<T>(c, 1), result_of<std::size_t>(c), keep);
  };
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
  made.reference = [equal](const call& c) {
    scanlab::run_length_encode(cpu, array_of<T>(c, 0), array_of<T>(c, 1), array_of<Length>(c, 2),
                               result_of<std::size_t>(c), equal);
  };
  return made;
}

template <class Function, class Key, class Op>
candidate sort_keys_candidate(Function& function, const domain<Key, Op>& keys) {
  const auto order = operator_of<ascending>(keys);
  candidate made =
      signature<Key, void, Key, Key>::of(algorithm::sort_keys, function, order, keys.describe());
  made.reference = [order](const call& c) {
    scanlab::sort_keys(cpu, array_of<Key>(c, 0), array_of<Key>(c, 1), order);
  };
  return made;
}

template <class Value, class Function, class Key, class Op>
candidate sort_pairs_candidate(Function& function, const domain<Key, Op>& keys) {
  const auto order = operator_of<ascending>(keys);
  candidate made = signature<Key, void, Key, Value, Key, Value>::of(algorithm::sort_pairs, function,
                                                                    order, keys.describe());
  made.second_type = describe_type<Value>();
  made.reference = [order](const call& c) {
    scanlab::sort_pairs(cpu, array_of<Key>(c, 0), array_of<Value>(c, 1), array_of<Key>(c, 2),
                        array_of<Value>(c, 3), order);
  };
  return made;
}

}  // namespace scanlab::detail::kit
