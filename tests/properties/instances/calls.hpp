// Each algorithm's arguments without their types, and the call of the public interface that they
// stand for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "core/interface/compact.hpp"
#include "core/interface/fixup.hpp"
#include "core/interface/reduce.hpp"
#include "core/interface/reduce_by_key.hpp"
#include "core/interface/run_length.hpp"
#include "core/interface/scan.hpp"
#include "core/interface/segmented_scan.hpp"
#include "core/interface/spmv.hpp"
#include "verify/testing/detail/hard_items.hpp"
#include "verify/testing/detail/untyped_span.hpp"
#include "tests/properties/kit/shared_kit.hpp"

namespace scanlab::testing {

/// Calls `algorithm` with the initial value, or with nothing if `init` is null. The value comes as
/// an input item and goes as an accumulator, so that one kernel serves both calls.
template <class Algebra, class Algorithm>
void with_init(const void* init, Algorithm algorithm) {
  if (init == nullptr) return algorithm();
  const auto& item = *static_cast<const typename Algebra::in*>(init);
  algorithm(detail::convert<typename Algebra::accumulator>(item));
}

struct scan_call {
  static constexpr std::string_view algorithm = "scan";
  untyped_span in, out;
  const void* init = nullptr;
  bool exclusive = false;  ///< Needs `init`.

  template <class A, class Policy>
  void run(const Policy& policy) const {
    const auto from = in.as<typename A::in>(policy);
    const auto to = out.as<typename A::out>(policy);
    with_init<A>(init, [&](const auto&... first) {
      if constexpr (sizeof...(first) == 1) {
        if (exclusive) return scanlab::exclusive_scan(policy, from, to, typename A::op{}, first...);
      }
      scanlab::inclusive_scan(policy, from, to, typename A::op{}, first...);
    });
  }
};

template <bool ByKeys>
struct segmented_scan_call {
  static constexpr std::string_view algorithm = ByKeys ? "scan_by_keys" : "scan_by_flags";
  untyped_span marks, in, out;
  const void* init = nullptr;
  bool exclusive = false;  ///< Needs `init`.

  template <class A, class Policy>
  void run(const Policy& policy) const {
    const auto heads = segments_for<A>(policy);
    const auto from = in.as<typename A::in>(policy);
    const auto to = out.as<typename A::out>(policy);
    const typename A::op op{};
    with_init<A>(init, [&](const auto&... first) {
      if constexpr (sizeof...(first) == 1) {
        if (exclusive) return exclusive_segmented_scan(policy, heads, from, to, op, first...);
      }
      inclusive_segmented_scan(policy, heads, from, to, op, first...);
    });
  }

  template <class A, class Policy>
  [[nodiscard]] auto segments_for(const Policy& policy) const {
    if constexpr (ByKeys) {
      return by_keys(marks.as<typename A::key>(policy));
    } else {
      return by_flags(marks.as<std::uint8_t>(policy));
    }
  }
};

using scan_by_flags_call = segmented_scan_call<false>;
using scan_by_keys_call = segmented_scan_call<true>;

struct reduce_call {
  static constexpr std::string_view algorithm = "reduce";
  untyped_span in, out;
  const void* init = nullptr;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    with_init<A>(init, [&](const auto&... first) {
      scanlab::reduce(policy, in.as<typename A::in>(policy), out.as<typename A::out>(policy),
                      typename A::op{}, first...);
    });
  }
};

/// The transform is x op x.
struct transform_reduce_call {
  static constexpr std::string_view algorithm = "transform_reduce";
  untyped_span in, out;
  const void* init = nullptr;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    using op = typename A::op;
    with_init<A>(init, [&](const auto&... first) {
      scanlab::transform_reduce(policy, in.as<typename A::in>(policy),
                                out.as<typename A::out>(policy), op{}, twice<op>{}, first...);
    });
  }
};

/// Numbers are multiplied. The product of other items is the algebra's own operator.
struct inner_product_call {
  static constexpr std::string_view algorithm = "inner_product";
  untyped_span a, b, out;
  const void* init = nullptr;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    using item = typename A::in;
    using product = std::conditional_t<std::is_arithmetic_v<item>, multiplies, typename A::op>;
    with_init<A>(init, [&](const auto&... first) {
      scanlab::inner_product(policy, a.as<item>(policy), b.as<item>(policy),
                             out.as<typename A::out>(policy), typename A::op{}, product{},
                             first...);
    });
  }
};

/// Keeps the items whose first byte is odd. With `rest`, it is a partition.
struct compact_call {
  static constexpr std::string_view algorithm = "compact";
  untyped_span in, kept, count;
  std::optional<untyped_span> rest;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    using item = typename A::in;
    const auto from = in.as<item>(policy);
    const auto to = kept.as<item>(policy);
    const auto total = count.as<std::size_t>(policy);
    if (!rest) return scanlab::compact(policy, from, to, total, is_odd{});
    scanlab::partition(policy, from, to, rest->as<item>(policy), total, is_odd{});
  }
};

/// Encodes the algebra's keys, with lengths of its output type.
struct run_length_call {
  static constexpr std::string_view algorithm = "run_length";
  untyped_span in, values, lengths, count;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    using key = typename A::key;
    scanlab::run_length_encode(policy, in.as<key>(policy), values.as<key>(policy),
                               lengths.as<typename A::out>(policy), count.as<std::size_t>(policy));
  }
};

struct reduce_by_key_call {
  static constexpr std::string_view algorithm = "reduce_by_key";
  untyped_span keys, values, out_keys, totals, count;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    using key = typename A::key;
    scanlab::reduce_by_key(policy, keys.as<key>(policy), values.as<typename A::in>(policy),
                           out_keys.as<key>(policy), totals.as<typename A::out>(policy),
                           count.as<std::size_t>(policy), typename A::op{});
  }
};

struct fixup_call {
  static constexpr std::string_view algorithm = "fixup";
  untyped_span rows, partials, y;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    scanlab::segment_fixup(policy, rows.as<typename A::key>(policy),
                           partials.as<typename A::in>(policy), y.as<typename A::out>(policy),
                           typename A::op{});
  }
};

struct spmv_call {
  static constexpr std::string_view algorithm = "spmv";
  untyped_span offsets, columns, values, x, y;

  template <class A, class Policy>
  void run(const Policy& policy) const {
    using index = typename A::key;
    using real = typename A::in;
    scanlab::spmv(
        policy, csr(offsets.as<index>(policy), columns.as<index>(policy), values.as<real>(policy)),
        x.as<real>(policy), y.as<real>(policy));
  }
};

}  // namespace scanlab::testing
