// The CPU tier is what every other tier is held to, so it is itself held to examples that were
// worked on paper, and to the standard library.
#include "tests/core/reference.hpp"

#include <numeric>

#include "verify/testing/detail/hard_items.hpp"

namespace scanlab {
namespace {

using namespace testing;
using detail::kit::affine;
using detail::kit::compose;

TEST_CASE("scan") {
  const ints in{3, 1, 4, 1};
  ints out(4);
  inclusive_scan(cpu, in, out);
  CHECK(out == ints{3, 4, 8, 9});
  exclusive_scan(cpu, in, out);
  CHECK(out == ints{0, 3, 4, 8});
  exclusive_scan(cpu, in, out, multiplies{});
  CHECK(out == ints{1, 3, 3, 12});
  inclusive_scan(cpu, in, out, append_digits{}, 9);
  CHECK(out == ints{93, 931, 9314, 93141});
  exclusive_scan(cpu, in, out, append_digits{}, 9);
  CHECK(out == ints{9, 93, 931, 9314});
}

TEST_CASE("scan in place") {
  ints items{3, 1, 4, 1};
  exclusive_scan(cpu, items, items);
  CHECK(items == ints{0, 3, 4, 8});
}

TEST_CASE("scan calls the operator once for each item after the first") {
  for (const int length : {1, 2, 5}) {
    ints items(length);
    int calls = 0;
    inclusive_scan(cpu, items, items, [&](int, int) { return ++calls; });
    CHECK(calls == length - 1);
  }
}

TEST_CASE("the scans equal those of the standard library") {
  const auto same = [](const affine& a, const affine& b) {
    return a.scale == b.scale && a.shift == b.shift;
  };
  const affine init{5, 7};
  std::vector<affine> in;
  for (std::uint32_t length = 0; length < 70; ++length) {
    CAPTURE(length);
    std::vector<affine> ours(length);
    std::vector<affine> theirs(length);

    inclusive_scan(cpu, in, ours, compose{});
    std::inclusive_scan(in.begin(), in.end(), theirs.begin(), compose{});
    CHECK(std::equal(ours.begin(), ours.end(), theirs.begin(), same));

    inclusive_scan(cpu, in, ours, compose{}, init);
    std::inclusive_scan(in.begin(), in.end(), theirs.begin(), compose{}, init);
    CHECK(std::equal(ours.begin(), ours.end(), theirs.begin(), same));

    exclusive_scan(cpu, in, ours, compose{}, init);
    std::exclusive_scan(in.begin(), in.end(), theirs.begin(), init, compose{});
    CHECK(std::equal(ours.begin(), ours.end(), theirs.begin(), same));

    in.push_back({length * length + 1, 2 * length + 3});
  }
}

TEST_CASE("reduce") {
  const ints in{3, 1, 4};
  ints out{-1, -1};
  reduce(cpu, in, out);
  CHECK(out == ints{8, -1});
  reduce(cpu, in, out, append_digits{}, 9);
  CHECK(out[0] == 9314);
  transform_reduce(cpu, in, out, append_digits{}, [](int x) { return x * x; });
  CHECK(out[0] == 9116);
  transform_reduce(cpu, in, out, append_digits{}, [](int x) { return x * x; }, 2);
  CHECK(out[0] == 29116);
}

TEST_CASE("reduce of no items") {
  ints out{-1};
  reduce(cpu, ints{}, out, multiplies{});
  CHECK(out[0] == 1);
  reduce(cpu, ints{}, out, append_digits{}, 9);
  CHECK(out[0] == 9);
  CHECK_THROWS_AS(reduce(cpu, ints{}, out, append_digits{}), argument_error);
}

TEST_CASE("inner product") {
  const ints a{1, 2, 3};
  const ints b{4, 5, 6};
  ints out(1);
  inner_product(cpu, a, b, out);
  CHECK(out[0] == 32);
  inner_product(cpu, a, b, out, append_digits{}, append_digits{}, 9);
  CHECK(out[0] == 9142536);
}

TEST_CASE("segmented scan") {
  const ints keys{7, 7, 7, 2, 2, 7};
  const std::vector<std::uint8_t> flags{0, 0, 0, 1, 0, 200};
  const ints in{3, 1, 4, 1, 5, 9};
  ints out(6);
  inclusive_segmented_scan(cpu, by_keys(keys), in, out);
  CHECK(out == ints{3, 4, 8, 1, 6, 9});
  exclusive_segmented_scan(cpu, by_flags(flags), in, out);
  CHECK(out == ints{0, 3, 4, 0, 1, 0});
  inclusive_segmented_scan(cpu, by_flags(flags), in, out, append_digits{}, 8);
  CHECK(out == ints{83, 831, 8314, 81, 815, 89});
  exclusive_segmented_scan(cpu, by_keys(keys), in, out, append_digits{}, 8);
  CHECK(out == ints{8, 83, 831, 8, 81, 8});
}

TEST_CASE("a comparison of keys is given neighbours in their order") {
  const ints keys{1, 2, 3, 3, 4};
  ints out(5);
  const auto rises_by_one = [](int before, int key) { return key == before + 1; };
  inclusive_segmented_scan(cpu, by_keys(keys, rises_by_one), ints(5, 1), out);
  CHECK(out == ints{1, 2, 3, 1, 2});
}

TEST_CASE("compaction and partition") {
  ints in{3, 0, 4, 0, 1};
  ints kept(4, -1);
  ints rest(3, -1);
  counter count{};
  compact(cpu, in, kept, count);
  CHECK(kept == ints{3, 4, 1, -1});
  CHECK(count[0] == 3);

  partition(cpu, in, kept, rest, count, [](int x) { return x > 2; });
  CHECK(kept == ints{3, 4, 1, -1});
  CHECK(rest == ints{0, 0, 1});
  CHECK(count[0] == 2);

  compact(cpu, in, in, count);
  in.resize(count[0]);
  CHECK(in == ints{3, 4, 1});
}

TEST_CASE("run-length encoding") {
  ints values(4, -1);
  ints lengths(4, -1);
  counter count{};
  run_length_encode(cpu, ints{7, 7, 7, 2, 7, 7}, values, lengths, count);
  CHECK(values == ints{7, 2, 7, -1});
  CHECK(lengths == ints{3, 1, 2, -1});
  CHECK(count[0] == 3);
}

TEST_CASE("reduce-by-key") {
  const ints keys{7, 7, 7, 2, 7, 7};
  const ints values{3, 1, 4, 1, 5, 9};
  ints out_keys(3);
  ints totals(3);
  counter count{};
  reduce_by_key(cpu, keys, values, out_keys, totals, count, append_digits{});
  CHECK(out_keys == ints{7, 2, 7});
  CHECK(totals == ints{314, 1, 59});
  CHECK(count[0] == 3);

  ints two_totals(2);
  require_data_error(data_fault::output_too_short, 3,
                     [&] { reduce_by_key(cpu, keys, values, out_keys, two_totals, count); });
  CHECK(two_totals == ints{8, 1});
}

TEST_CASE("segment fix-up") {
  ints y{9, 8, 7, 6};
  segment_fixup(cpu, ints{2, 2, 0}, ints{3, 1, 4}, y, append_digits{});
  CHECK(y == ints{94, 8, 731, 6});
}

TEST_CASE("SpMV") {
  // | 5 0 2 |
  // | 0 0 0 |
  // | 0 7 0 |
  const ints columns{0, 2, 1};
  const doubles values{5, 2, 7};
  const doubles x{1, 10, 100};
  doubles y(3, -1);
  spmv(cpu, csr(ints{0, 2, 2, 3}, columns, values), x, y);
  CHECK(y == doubles{205, 0, 70});

  const auto require_bad_offset = [&](const ints& offsets, std::size_t index) {
    require_data_error(data_fault::bad_row_offset, index,
                       [&] { spmv(cpu, csr(offsets, columns, values), x, y); });
  };
  require_bad_offset({1, 2, 2, 3}, 0);
  require_bad_offset({0, 2, 1, 3}, 2);
  require_bad_offset({0, -1, 2, 3}, 1);
  require_bad_offset({0, 4, 4, 3}, 1);
  require_bad_offset({0, 2, 2, 2}, 3);
  require_data_error(data_fault::column_out_of_range, 1,
                     [&] { spmv(cpu, csr(ints{0, 2, 2, 3}, columns, values), doubles{1, 10}, y); });
}

}  // namespace
}  // namespace scanlab
