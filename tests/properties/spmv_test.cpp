// The product of a sparse matrix and a vector. The values here are small, so every sum is exact.
#include <catch2/catch_test_macros.hpp>

#include "tests/properties/family.hpp"
#include "tests/properties/kit/equivalence.hpp"

namespace scanlab::testing {
namespace {

/// y, from a call that must not fault.
items product(const runner& who, const sparsity& a, const items& values, const items& x) {
  const row_totals result = spmv(who, a, values, x);
  require_fault(result.fault, {});
  return result.y;
}

void require_product_of(trial& trial, const sparsity& a) {
  const items values = trial.input("values", a.columns.size());
  const items x = trial.input("x", a.width);
  require_equal_values(product(trial.tested(), a, values, x),
                       product(trial.reference(), a, values, x).to_numbers());
}

void equals_reference(trial& trial) { require_product_of(trial, choose_sparsity(trial)); }

const equivalence_tests tests({.algorithm = "spmv",
                               .tag = "[spmv]",
                               .equals_reference = equals_reference,
                               .plain_algebra = f32_sum::name,
                               .tuned_as = kernel::spmv,
                               .item_bytes = 4});

/// cuSPARSE runs on a GPU only, so it has only its own test, which can be skipped.
subjects tiers() { return subjects::of("spmv").except(method::cub); }

/// 2u - 3v
numbers combine(const items& u, const items& v) {
  numbers sum = u.to_numbers();
  const numbers other = v.to_numbers();
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = 2 * sum[i] - 3 * other[i];
  return sum;
}

TEST_CASE("spmv: it is linear", "[spmv][law]") {
  for_all(tiers(), [](trial& trial) {
    const sparsity a = choose_sparsity(trial);
    const items values = trial.input("values", a.columns.size());
    const auto times = [&](const items& x) { return product(trial.tested(), a, values, x); };
    const items u = trial.input("u", a.width);
    const items v = trial.input("v", a.width);
    require_equal_values(times(items::of(u.type(), combine(u, v))), combine(times(u), times(v)));
  });
}

TEST_CASE("spmv: the identity leaves a vector as it is", "[spmv]") {
  for_example(tiers(), [](trial& trial) {
    const sparsity diagonal{{0, 1, 2}, {0, 1}, 2};
    const items x = items::of(trial.types().in, {3, -7});
    require_same(product(trial.tested(), diagonal, items::of(x.type(), {1, 1}), x), x);
  });
}

TEST_CASE("spmv: a matrix may have no entries or rows or columns", "[spmv]") {
  for_example(tiers(), [](trial& trial) {
    require_product_of(trial, {{0, 0, 0, 0}, {}, 2});
    require_product_of(trial, {{0}, {}, 2});
    require_product_of(trial, {{0, 0}, {}, 0});
  });
}

TEST_CASE("spmv: the first and last rows may be empty", "[spmv]") {
  for_example(tiers(), [](trial& trial) {
    require_product_of(trial, {{0, 0, 0, 2, 3, 3, 3}, {2, 0, 1}, 3});
  });
}

TEST_CASE("spmv: one row may hold nearly everything", "[spmv]") {
  for_example(tiers(), [](trial& trial) {
    const std::size_t entries = 5 * tile_size(trial.tiling_used()) + 2;
    const auto end = static_cast<number>(entries);
    sparsity a{{0, 1, end - 1, end}, numbers(entries), 7};
    for (std::size_t i = 0; i < entries; ++i) a.columns[i] = static_cast<number>(i % a.width);
    require_product_of(trial, a);
  });
}

/// Replaces a random one of the `indices` by one of the `others`, and returns its place.
std::size_t replace_one(trial& trial, numbers& indices, const numbers& others) {
  const auto random = trial.random_sequence();
  const std::size_t place = random(0) % indices.size();
  indices[place] = others[random(1) % others.size()];
  return place;
}

constexpr number far_outside = 2'000'000'000;

TEST_CASE("spmv: a column outside the vector is a fault and is never read", "[spmv]") {
  for_all(tiers(), [](trial& trial) {
    sparsity a = choose_sparsity(trial);
    a.columns.push_back(0);  // One more row, so that there is an entry to spoil.
    a.offsets.push_back(a.offsets.back() + 1);
    const std::size_t place =
        replace_one(trial, a.columns, {-1, static_cast<number>(a.width), far_outside});
    trial.note("spoilt columns", items::of(trial.types().key, a.columns));
    const items values = trial.input("values", a.columns.size());
    require_fault(spmv(trial.tested(), a, values, trial.input("x", a.width)).fault,
                  fault_at(data_fault::column_out_of_range, place));
  });
}

TEST_CASE("spmv: offsets that are out of order are a fault and lead nowhere", "[spmv]") {
  for_all(
      tiers(),
      [](trial& trial) {
        sparsity a = choose_sparsity(trial);
        const number entries = a.offsets.back();
        replace_one(trial, a.offsets, {-1, 0, 1, entries, entries + 1, far_outside, -far_outside});
        trial.note("spoilt offsets", items::of(trial.types().key, a.offsets));
        const items values = trial.input("values", a.columns.size());
        const items x = trial.input("x", a.width);
        require_fault(spmv(trial.tested(), a, values, x).fault,
                      spmv(trial.reference(), a, values, x).fault);
      },
      30);
}

}  // namespace
}  // namespace scanlab::testing
