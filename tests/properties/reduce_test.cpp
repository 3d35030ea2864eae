// Reduce, transform-reduce and inner product.
#include "tests/properties/family.hpp"

namespace scanlab::testing {
namespace {

TEST_CASE("reduce: the tiers agree", "[reduce][tiers]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    const std::vector<int> in = *gen::items<int>(fitting(shape));

    const items expected = reduce(cpu, in);
    RC_ASSERT(reduce(naive.with(shape), in) == expected);
    RC_ASSERT(reduce(cub_lookback.with(shape), in) == expected);
    RC_ASSERT(reduce(optimized.with(shape), in) == expected);
  };
  REQUIRE(rc::check("reduce", law));
}

/// An empty input needs an initial value, as most of the operators have no identity.
std::optional<items> choose_init(trial& trial) {
  if (trial.length() > 0 && !trial.choose("from an initial value")) return std::nullopt;
  return trial.initial_value();
}

void reduce_equals_reference(trial& trial) {
  const items in = trial.input();
  const auto init = choose_init(trial);
  RC_ASSERT(same(reduce(trial.tested(), in, init), reduce(trial.reference(), in, init)));
}

void transform_reduce_equals_reference(trial& trial) {
  const items in = trial.input();
  const auto init = choose_init(trial);
  RC_ASSERT(same(transform_reduce(trial.tested(), in, init),
                 transform_reduce(trial.reference(), in, init)));
}

void inner_product_equals_reference(trial& trial) {
  const items a = trial.input("a");
  const items b = trial.input("b");
  const auto init = choose_init(trial);
  RC_ASSERT(same(inner_product(trial.tested(), a, b, init),
                 inner_product(trial.reference(), a, b, init)));
}

EQUIVALENCE_TESTS("reduce", "[reduce]", reduce_equals_reference, kernel::reduce, 4)
WITNESS_TEST("reduce", "[reduce]", reduce_equals_reference)
EQUIVALENCE_TESTS("transform_reduce", "[reduce]", transform_reduce_equals_reference, kernel::reduce,
                  sizeof(sealed), sealed_maps::name)
EQUIVALENCE_TESTS("inner_product", "[reduce]", inner_product_equals_reference, kernel::reduce,
                  4 + 4, f32_sum::name)

TEST_CASE("reduce: the last item of a scan is the reduction", "[reduce][law]") {
  for_all(subjects::of("reduce").that_also_have("scan"), [](trial& trial) {
    const items in = trial.input("in", trial.length() + 1);
    RC_ASSERT(same(reduce(trial.tested(), in), scan(trial.tested(), in).last()));
  });
}

TEST_CASE("reduce: the least of infinity is infinity", "[reduce]") {
  for_example(subjects::of("reduce").over({f32_min::name}), [](trial& trial) {
    const items in = trial.as_items({infinity});
    RC_ASSERT(same(reduce(trial.tested(), in), in));
  });
}

TEST_CASE("reduce: no items give the operator's identity", "[reduce]") {
  for_example(subjects::of("reduce").over({f32_min::name, i32_sum::name}), [](trial& trial) {
    const number identity = trial.types().name == f32_min::name ? infinity : 0;
    RC_ASSERT(same(reduce(trial.tested(), items(trial.types().in, 0)), numbers{identity}));
  });
}

TEST_CASE("inner_product: bytes are multiplied in the wider type of the output", "[reduce]") {
  for_example(subjects::of("inner_product").over({i8_into_i32::name}), [](trial& trial) {
    const items a = trial.as_items({100, -128});
    RC_ASSERT(same(inner_product(trial.tested(), a, a), numbers{10000 + 16384}));
  });
}

}  // namespace
}  // namespace scanlab::testing
