// Describes scan, reduce and recurrence down the columns of a matrix.
#pragma once

#include <array>
#include <string_view>

#include "recurrence.hpp"
#include "segmented_reduce.hpp"
#include "segmented_scan.hpp"

namespace scanlab::detail::described {

struct scan_by_columns_call {
  static constexpr std::string_view name = "scan_by_columns";
  static constexpr std::array arrays = scan_call::arrays;
  using program_types = axis_folds;

  template <class A>
  static void run(const auto& policy, const call& with) {
    scan_segments<A>(policy, by_columns(with.width), with);
  }
};

struct reverse_scan_by_columns_call {
  static constexpr std::string_view name = "reverse_scan_by_columns";
  static constexpr std::array arrays = scan_call::arrays;
  using program_types = axis_folds;

  template <class A>
  static void run(const auto& policy, const call& with) {
    scan_segments<A, direction::backwards>(policy, by_columns(with.width), with);
  }
};

struct reduce_by_columns_call {
  static constexpr std::string_view name = "reduce_by_columns";
  static constexpr std::array arrays = reduce_by_rows_call::arrays;
  using program_types = axis_folds;

  template <class A>
  static void run(const auto& policy, const call& with) {
    total_segments<A>(policy, by_columns(with.width), with);
  }
};

struct recurrence_by_columns_call {
  static constexpr std::string_view name = "recurrence_by_columns";
  static constexpr std::array arrays = recurrence_call::arrays;
  using program_types = any_number;

  template <class A>
  static void run(const auto& policy, const call& with) {
    follow_recurrence<A>(policy, by_columns(with.width), with);
  }
};

struct reverse_recurrence_by_columns_call {
  static constexpr std::string_view name = "reverse_recurrence_by_columns";
  static constexpr std::array arrays = recurrence_call::arrays;
  using program_types = any_number;

  template <class A>
  static void run(const auto& policy, const call& with) {
    follow_recurrence<A, direction::backwards>(policy, by_columns(with.width), with);
  }
};

using column_scan_calls =
    list_of<scan_by_columns_call, reverse_scan_by_columns_call, reduce_by_columns_call,
            recurrence_by_columns_call, reverse_recurrence_by_columns_call>;

}  // namespace scanlab::detail::described
