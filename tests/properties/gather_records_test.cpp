// The gathering of records, and the odd tables that every algorithm on records must take.
#include <cstring>

#include "reference_cpu/sort_records.hpp"
#include "tests/properties/records.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::testing {
namespace {

TEST_CASE("gather_records: the tiers agree", "[gather_records][records][tiers]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    const table in = *tables();

    const outcome expected = gathered(cpu, in);
    RC_ASSERT(gathered(naive.with(shape), in) == expected);
    RC_ASSERT(gathered(cub_lookback.with(shape), in) == expected);
    RC_ASSERT(gathered(optimized.with(shape), in) == expected);
  };
  REQUIRE(rc::check("gather_records", law));
}

void assert_same_gather(const trial& trial, const table& in) {
  RC_ASSERT(same(gathered(trial.tested(), in), gathered(trial.reference(), in)));
}

TEST_CASE("gather_records: every tier equals the reference", "[gather_records][records][random]") {
  for_all(subjects::of("gather_records"),
          [](trial& trial) { assert_same_gather(trial, random_table(trial)); });
}

/// The message of the `argument_error` that `call` throws.
std::string refusal_of(const std::function<void()>& call) {
  try {
    call();
    return "none";
  } catch (const argument_error& refusal) {
    return refusal.what();
  }
}

TEST_CASE("records: only empty ones", "[gather_records][records]") {
  for_example(subjects::of("gather_records"), [](trial& trial) {
    const table in{.index = std::vector<record>(5)};
    assert_same_gather(trial, in);
    RC_ASSERT(grouped(trial.tested(), in, {}, 1).count() == 1U);
  });
}

TEST_CASE("records: one of a megabyte among tiny ones", "[gather_records][records]") {
  const auto one_case = [](const subject& /*who*/) { return std::vector<test_case>(1); };
  for_each(subjects::of("gather_records"), one_case, [](trial& trial) {
    std::string large(1'000'001, ' ');
    for (std::size_t i = 0; i < large.size(); ++i) large[i] = static_cast<char>(random_at(0, i));
    table in;
    for (int i = 0; i < 40; ++i) in.add(i == 17 ? large : std::to_string(i * 7 % 11), "odd");
    std::ranges::reverse(in.index);
    assert_same_gather(trial, in);
    RC_ASSERT(same(sorted(trial.tested(), in), sorted(trial.reference(), in)));
  });
}

TEST_CASE("records: the first entry outside its pool, or a short output, is refused",
          "[gather_records][records]") {
  for_example(subjects::of("gather_records"), [](trial& trial) {
    table in;
    for (int i = 0; i < 4; ++i) in.add("key", "value");
    RC_ASSERT(refusal_of([&] { gathered(trial.tested(), in, -1); }) ==
              "the output of keys is too short: it holds 11 items and needs 12");
    ++in.index[3].value.size;
    RC_ASSERT(refusal_of([&] { gathered(trial.tested(), in); }) ==
              "record 3 lies outside its pool");
    in.index[1].key.offset = ~std::uint64_t{0};  // Its end wraps around into the pool.
    RC_ASSERT(refusal_of([&] { sorted(trial.tested(), in, comparator::sizes); }) ==
              "record 1 lies outside its pool");
  });
}

// The input's records share their bytes, so only the gathered pool is huge. That is then sorted.
TEST_CASE("records: more than 2 GiB in all", "[huge]") {
  if (emulator::is_emulated()) SKIP("this many bytes need a GPU");
  constexpr std::size_t count = 2100;
  constexpr std::size_t size = (std::size_t{1} << 20) + 1;
  std::vector<char> pool(size + count);
  for (std::size_t i = 0; i < pool.size(); ++i) pool[i] = static_cast<char>(random_at(0, i));
  std::vector<record> index(count);
  for (std::size_t i = 0; i < count; ++i) index[i].key = {i, size};
  std::vector<record> expected(count);
  sort_records(cpu, records(pool, pool, index), expected);

  device_array small_pool(pool);
  device_array small_index(index);
  const untyped_span bytes{small_pool.data(), pool.size()};
  for (const method which : {method::naive, method::optimized}) {
    INFO(traits_of(which).policy);
    device_array<char> keys(count * size);
    device_array<record> new_index(count);
    const untyped_span large{keys.data(), keys.size()};
    const untyped_span entries{new_index.data(), count};
    scratch_pool scratch;
    const auto run = [&](std::string_view algorithm, const std::vector<untyped_span>& arrays) {
      find_instance({algorithm, which, &algebra_named(i32_sum::name)})
          ->run({.pool = &scratch}, {arrays});
    };
    run(gather_records_call::name, {bytes, bytes, {small_index.data(), count}, large, {}, entries});
    run(sort_records_call::name, {large, {}, entries, entries});
    const std::vector<record> result = new_index.to_host();
    std::vector<char> key(size);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t source = expected[i].key.offset;
      REQUIRE(result[i].key == extent{source * size, size});
      check_cuda(cudaMemcpy(key.data(), keys.data() + source * size, size, cudaMemcpyDeviceToHost),
                 "copying a key");
      REQUIRE(std::memcmp(key.data(), &pool[source], size) == 0);
    }
  }
}

}  // namespace
}  // namespace scanlab::testing
