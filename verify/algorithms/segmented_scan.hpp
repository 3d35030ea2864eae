// Describes the segmented scans.
#pragma once

#include <array>
#include <scanlab/core/interface/segmented_scan.hpp>
#include <string_view>

#include "scan.hpp"

namespace scanlab::detail::described {

/// The input and the output are the call's last two arrays.
template <class A, direction Way = direction::forwards>
void scan_segments(const auto& policy, const auto& heads, const call& with) {
  const auto arrays = with.as<typename A::in, typename A::out>(policy, with.arrays.size() - 2);
  const auto in = going<Way>(std::get<0>(arrays));
  const auto out = going<Way>(std::get<1>(arrays));
  const auto op = with.function_as<typename A::op>();
  with.with_init<A>([&](const auto&... init) {
    if constexpr (sizeof...(init) == 1) {
      if (with.exclusive)
        return scanlab::exclusive_segmented_scan(policy, heads, in, out, op, init...);
    }
    scanlab::inclusive_segmented_scan(policy, heads, in, out, op, init...);
  });
}

struct scan_by_keys_call {
  static constexpr std::string_view name = "scan_by_keys";
  static constexpr std::array arrays{array{"keys", role::input, holds::key},
                                     array{"in", role::input, holds::in},
                                     array{"out", role::output, holds::out}};
  using program_types = keyed_folds;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys] = with.as<typename A::key>(policy);
    scan_segments<A>(policy, by_keys(keys), with);
  }
};

struct scan_by_flags_call {
  static constexpr std::string_view name = "scan_by_flags";
  static constexpr std::array arrays{array{"flags", role::input, holds::flag},
                                     array{"in", role::input, holds::in},
                                     array{"out", role::output, holds::out}};
  using program_types = list_of<>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [flags] = with.as<typename A::flag>(policy);
    scan_segments<A>(policy, by_flags(flags), with);
  }
};

struct reverse_scan_by_keys_call {
  static constexpr std::string_view name = "reverse_scan_by_keys";
  static constexpr std::array arrays = scan_by_keys_call::arrays;
  using program_types = without_peer<widened_folds<u64>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys] = with.as<typename A::key>(policy);
    scan_segments<A, direction::backwards>(policy, by_keys(reversed(keys)), with);
  }
};

struct scan_by_offsets_call {
  static constexpr std::string_view name = "scan_by_offsets";
  static constexpr std::array arrays{array{"offsets", role::input, holds::key},
                                     array{"in", role::input, holds::in},
                                     array{"out", role::output, holds::out}};
  using program_types = list_of<>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [offsets] = with.as<typename A::key>(policy);
    scan_segments<A>(policy, by_offsets(offsets), with);
  }
};

struct scan_by_rows_call {
  static constexpr std::string_view name = "scan_by_rows";
  static constexpr std::array arrays = scan_call::arrays;
  using program_types = list_of<timed_axis_folds, with_timed_peer<sums<__nv_bfloat16>>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    scan_segments<A>(policy, by_rows(with.width), with);
  }
};

struct reverse_scan_by_rows_call {
  static constexpr std::string_view name = "reverse_scan_by_rows";
  static constexpr std::array arrays = scan_call::arrays;
  using program_types = axis_folds;

  template <class A>
  static void run(const auto& policy, const call& with) {
    scan_segments<A, direction::backwards>(policy, by_rows(with.width), with);
  }
};

using segmented_scan_calls =
    list_of<scan_by_keys_call, scan_by_flags_call, reverse_scan_by_keys_call, scan_by_offsets_call,
            scan_by_rows_call, reverse_scan_by_rows_call>;

}  // namespace scanlab::detail::described
