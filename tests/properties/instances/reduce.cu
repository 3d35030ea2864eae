// Reduce, transform-reduce and inner product.
#include "naive/reduce.cuh"
#include "optimized/cub_lookback.cuh"
#include "reference_cpu/reduce.hpp"
#include "tests/properties/kit/instance.hpp"
#include "verify/algorithms/reduce.hpp"

namespace scanlab::testing {
namespace {

/// The transform is x op x.
struct transform_reduce_call {
  static constexpr std::string_view name = "transform_reduce";

  template <class A>
  static void run(const auto& policy, const call& with) {
    using op = typename A::op;
    const auto [in, out] = with.as<typename A::in, typename A::out>(policy);
    with.with_init<A>([&](const auto&... init) {
      scanlab::transform_reduce(policy, in, out, op{}, twice<op>{}, init...);
    });
  }
};

const instantiate<reduce_call> reductions(list_of<i8_into_i32, i32_sum, f32_sum, f32_min, triples,
                                                  sealed_maps, kilobytes, intervals_16>{},
                                          cpu, naive, optimized);
const instantiate<transform_reduce_call> transformed(list_of<sealed_maps>{}, cpu, naive, optimized);
const instantiate<inner_product_call> inner_products(list_of<i8_into_i32, f32_sum, sealed_maps>{},
                                                     cpu, naive, optimized);
const instantiate<reduce_call> same_kernel(list_of<i32_sum>{}, cub_lookback);

}  // namespace
}  // namespace scanlab::testing
