// The algorithms that have no reversed call of their own, on inputs that are `reversed`.
#include "optimized/compact.cuh"
#include "optimized/reduce.cuh"
#include "optimized/reduce_by_key.cuh"
#include "optimized/run_length.cuh"
#include "optimized/segmented_reduce.cuh"
#include "tests/properties/kit/instance.hpp"

namespace scanlab::testing {
namespace {

struct reduce_of_reversed {
  static constexpr std::string_view name = "reduce_of_reversed";

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, out] = with.as<typename A::in, typename A::out>(policy);
    scanlab::reduce(policy, reversed(in), out, typename A::op{});
  }
};

struct rows_of_reversed {
  static constexpr std::string_view name = "rows_of_reversed";

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, totals] = with.as<typename A::in, typename A::out>(policy);
    scanlab::segmented_reduce(policy, by_rows(with.width), reversed(in), totals, typename A::op{});
  }
};

struct compact_of_reversed {
  static constexpr std::string_view name = "compact_of_reversed";

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, kept, count] = with.as<typename A::in, typename A::in, std::size_t>(policy);
    scanlab::compact(policy, reversed(in), kept, count, typename A::keep{});
  }
};

struct runs_of_reversed {
  static constexpr std::string_view name = "runs_of_reversed";

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [in, values, lengths, count] =
        with.as<typename A::key, typename A::key, typename A::out, std::size_t>(policy);
    scanlab::run_length_encode(policy, reversed(in), values, lengths, count);
  }
};

struct totals_of_reversed {
  static constexpr std::string_view name = "totals_of_reversed";

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [keys, values, out_keys, totals, count] =
        with.as<typename A::key, typename A::in, typename A::key, typename A::out, std::size_t>(
            policy);
    scanlab::reduce_by_key(policy, reversed(keys), reversed(values), out_keys, totals, count,
                           typename A::op{});
  }
};

const instantiate<reduce_of_reversed> reversed_reductions(list_of<sealed_maps>{}, optimized);
const instantiate<rows_of_reversed> reversed_rows(list_of<sealed_maps>{}, optimized);
const instantiate<compact_of_reversed> reversed_compactions(list_of<i8_sum>{}, optimized);
const instantiate<runs_of_reversed> reversed_runs(list_of<i32_sum>{}, optimized);
const instantiate<totals_of_reversed> reversed_totals(list_of<sealed_maps>{}, optimized);

}  // namespace
}  // namespace scanlab::testing
