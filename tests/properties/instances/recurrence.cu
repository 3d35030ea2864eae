// The linear recurrence: by rows in both directions, and by the other kinds of segment.
#include "naive/recurrence.cuh"
#include "optimized/cub_lookback.cuh"
#include "reference_cpu/recurrence.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/recurrence.hpp"

namespace scanlab::testing {
namespace {

struct recurrence_by_keys_call {
  static constexpr std::string_view name = "recurrence_by_keys";

  template <class A>
  static void run(const auto& policy, const call& with) {
    follow_recurrence<A>(policy, by_keys(std::get<0>(with.as<typename A::key>(policy))), with);
  }
};

struct recurrence_by_offsets_call {
  static constexpr std::string_view name = "recurrence_by_offsets";

  template <class A>
  static void run(const auto& policy, const call& with) {
    follow_recurrence<A>(policy, by_offsets(std::get<0>(with.as<typename A::key>(policy))), with);
  }
};

const instantiate<recurrence_call> recurrences(list_of<i32_sum, f32_sum>{}, cpu, naive, optimized,
                                               cub_lookback);
const instantiate<recurrence_call> more_recurrences(list_of<i8_sum, f16_sum, f64_sum>{}, cpu,
                                                    optimized);
const instantiate<reverse_recurrence_call> reverse_recurrences(list_of<f32_sum>{}, cpu, naive,
                                                               optimized);
const instantiate<recurrence_by_keys_call> keyed_recurrences(list_of<i32_sum>{}, cpu, naive,
                                                             optimized);
const instantiate<recurrence_by_offsets_call> offset_recurrences(list_of<i32_sum>{}, cpu, naive,
                                                                 optimized);

}  // namespace
}  // namespace scanlab::testing
