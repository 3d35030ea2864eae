// Group: sort, then find the stretch of the sorted items that each distinct key has.
//
//   keys     b  a  b  c  a  b
//   sorted   a  a  b  b  b  c
//   groups   [0, 2) [2, 5) [5, 6)     count[0] = 3
//   sizes    2 3 1
//
// `groups` or `sizes` needs room only for the groups that there are. If it has less, it is filled,
// the count still says how many there are, and the fault is `output_too_short`.
#pragma once

#include <concepts>

#include "sort.hpp"
#include "sort_records.hpp"

namespace scanlab {
namespace detail {

// The tiers find groups in anything that has a `size()` and says whether item i, from 1 on, has
// another key than item i - 1. Each tier's sort has checked that it can call the user's function.

template <class Less, memory Memory>
struct sorted_records {
  record_set<Memory> records;
  mutable Less less;

  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t size() const { return records.size(); }

  SCANLAB_ONE_SIDE_CALLS
  [[nodiscard]] SCANLAB_HOST_DEVICE bool starts_group(std::size_t i) const {
    return less(records.key(i - 1), records.key(i));
  }
};

template <class Key, class Order, memory Memory>
struct sorted_keys {
  span<const Key, Memory> keys;
  mutable Order order;

  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t size() const { return keys.size(); }

  SCANLAB_ONE_SIDE_CALLS
  [[nodiscard]] SCANLAB_HOST_DEVICE bool starts_group(std::size_t i) const {
    return order(keys[i - 1]) != order(keys[i]);
  }
};

/// A group as the range `Groups` wants it: its extent, or its size alone.
template <class Groups>
SCANLAB_HOST_DEVICE auto group_from(std::size_t begin, std::size_t end) {
  if constexpr (std::same_as<item_t<Groups>, extent>) {
    return extent{begin, end - begin};
  } else {
    return convert_for<Groups>(end - begin);
  }
}

}  // namespace detail

/// Two keys are in one group if they tie in the `order`. Each sorted output may be exactly its
/// input. The sorted keys are read back, so they must be an array.
template <execution_policy Policy, detail::input<Policy> Keys, detail::input<Policy> Values,
          detail::output<Policy> SortedKeys, detail::output<Policy> SortedValues,
          detail::output<Policy> Sizes, count_for<Policy> Count,
          order_of<detail::item_t<Keys>> Order = ascending>
  requires detail::array_range<SortedKeys> && std::integral<detail::written_t<Sizes, std::size_t>>
void group_pairs(const Policy& policy, const Keys& keys, const Values& values,
                 SortedKeys&& sorted_keys, SortedValues&& sorted_values, Sizes&& sizes,
                 Count&& count, Order order = {}) {
  const detail::argument first{"the keys", detail::view(keys)};
  const detail::argument second{"the values", detail::view(values)};
  const detail::argument third{"the sorted keys", detail::view(sorted_keys)};
  const detail::argument fourth{"the sorted values", detail::view(sorted_values)};
  const detail::argument fifth{"the output of sizes", detail::view(sizes)};
  detail::require_apart(fifth, {first, second, third, fourth});
  std::size_t* total =
      detail::count_output(detail::view(count), {first, second, third, fourth, fifth});
  scanlab::sort_pairs(policy, keys, values, sorted_keys, sorted_values, order);
  const detail::sorted_keys<detail::item_t<Keys>, Order, Policy::where> sorted{
      detail::const_view(sorted_keys).first(first.size), order};
  find_groups(policy, sorted, detail::view(sizes), total);
}

/// Two keys are in one group if neither is `less`. `sorted` may be exactly `in.index`.
template <execution_policy Policy, output_of<record, Policy> Sorted,
          output_of<extent, Policy> Groups, count_for<Policy> Count, class Less = by_bytes>
void group_records(const Policy& policy, record_set<Policy::where> in, Sorted&& sorted,
                   Groups&& groups, Count&& count, Less less = {}) {
  const detail::argument index("the index", in.index);
  const detail::argument first{"the sorted index", detail::view(sorted)};
  const detail::argument second{"the output of groups", detail::view(groups)};
  detail::require_apart(second, {index, first});
  detail::require_apart_from_pools(second, in);
  std::size_t* total = detail::count_output(detail::view(count), {index, first, second});
  detail::require_apart_from_pools({"the count", detail::view(count).first(1)}, in);
  scanlab::sort_records(policy, in, sorted, less);
  in.index = detail::view(sorted).first(in.size());
  find_groups(policy, detail::sorted_records<Less, Policy::where>{in, less}, detail::view(groups),
              total);
}

}  // namespace scanlab
