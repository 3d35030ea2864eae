// The arguments of the sorts and of the algorithms on records, without their types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "core/interface/gather_records.hpp"
#include "core/interface/group.hpp"
#include "core/interface/sort.hpp"
#include "core/interface/top_k.hpp"
#include "verify/testing/detail/untyped_span.hpp"
#include "tests/properties/kit/shared_kit.hpp"

namespace scanlab::testing {

/// Both stock orders in one instance. An item that is no number is ranked by its first two bytes.
struct either_order {
  bool falling = false;

  template <class T>
  SCANLAB_HOST_DEVICE auto operator()(const T& key) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return falling ? descending{}(key) : ascending{}(key);
    } else {
      std::uint16_t start = 0;
      memcpy(&start, &key, sizeof start);
      return falling ? descending{}(start) : ascending{}(start);
    }
  }
};

struct sort_keys_call {
  static constexpr std::string_view algorithm = "sort_keys";
  untyped_span in, out;
  either_order order;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    scanlab::sort_keys(policy, in.as<typename A::in>(policy), out.as<typename A::in>(policy),
                       order);
  }
};

struct sort_pairs_call {
  static constexpr std::string_view algorithm = "sort_pairs";
  untyped_span keys, values, out_keys, out_values;
  either_order order;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    scanlab::sort_pairs(policy, keys.as<typename A::key>(policy), values.as<typename A::in>(policy),
                        out_keys.as<typename A::key>(policy), out_values.as<typename A::in>(policy),
                        order);
  }
};

struct top_k_call {
  static constexpr std::string_view algorithm = "top_k";
  untyped_span in, best, places;
  std::size_t k = 0;
  either_order order;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    scanlab::top_k(policy, in.as<typename A::in>(policy), k, best.as<typename A::in>(policy),
                   places.as<std::size_t>(policy), order);
  }
};

/// A user's comparator. It offers no prefix, and keys of different bytes may tie.
struct shorter {
  SCANLAB_HOST_DEVICE bool operator()(byte_view left, byte_view right) const {
    return left.size < right.size;
  }
};

enum class comparator { bytes_rising, bytes_falling, sizes };

template <class Use>
void with_comparator(comparator chosen, Use use) {
  if (chosen == comparator::sizes) return use(shorter{});
  use(by_bytes{.descending = chosen == comparator::bytes_falling});
}

struct untyped_records {
  untyped_span keys, values, index;

  template <class Policy>
  [[nodiscard]] auto as_records(const Policy& policy) const {
    return records(keys.as<char>(policy), values.as<char>(policy), index.as<record>(policy));
  }
};

struct sort_records_call {
  static constexpr std::string_view algorithm = "sort_records";
  untyped_records in;
  untyped_span sorted;
  comparator less;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    with_comparator(less, [&](auto chosen) {
      scanlab::sort_records(policy, in.as_records(policy), sorted.as<record>(policy), chosen);
    });
  }
};

struct gather_records_call {
  static constexpr std::string_view algorithm = "gather_records";
  untyped_records in, out;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    scanlab::gather_records(policy, in.as_records(policy), out.keys.as<char>(policy),
                            out.values.as<char>(policy), out.index.as<record>(policy));
  }
};

struct group_records_call {
  static constexpr std::string_view algorithm = "group_records";
  untyped_records in;
  untyped_span sorted, groups, count;
  comparator less;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    with_comparator(less, [&](auto chosen) {
      scanlab::group_records(policy, in.as_records(policy), sorted.as<record>(policy),
                             groups.as<extent>(policy), count.as<std::size_t>(policy), chosen);
    });
  }
};

/// Fills 2^p - 1 keys with all the lowest i32 values but the very lowest, in a scrambled order.
void fill_scrambled(device_span<std::int32_t> keys);

/// How many of those keys are not in their sorted place.
std::size_t count_misplaced(device_span<const std::int32_t> keys);

}  // namespace scanlab::testing
