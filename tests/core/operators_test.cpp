// The stock operators, and the type that partial results are held in.
#include <bit>
#include <cmath>
#include <complex>
#include <functional>
#include <limits>
#include <type_traits>

#include "tests/core/reference.hpp"

namespace scanlab {
namespace {

using namespace testing;

template <class T>
using limits = std::numeric_limits<T>;

TEST_CASE("integers wrap") {
  // Undefined behaviour does not compile in a constant expression.
  STATIC_CHECK(plus{}(limits<int>::max(), 1) == limits<int>::min());
  STATIC_CHECK(plus{}(limits<std::int64_t>::min(), std::int64_t{-1}) ==
               limits<std::int64_t>::max());
  STATIC_CHECK(plus{}(std::int8_t{120}, std::int8_t{120}) == -16);
  STATIC_CHECK(multiplies{}(limits<int>::min(), -1) == limits<int>::min());
  STATIC_CHECK(multiplies{}(std::uint16_t{65535}, std::uint16_t{65535}) == 1);
}

template <class Op>
void check_nans_and_ties(Op op) {
  const auto first_nan = std::bit_cast<float>(0x7fc00001);
  const auto second_nan = std::bit_cast<float>(0x7fc00002);
  CHECK(std::isnan(op(first_nan, 1.0F)));
  CHECK(std::isnan(op(1.0F, first_nan)));
  CHECK(std::bit_cast<int>(op(first_nan, second_nan)) == 0x7fc00001);
  CHECK(std::signbit(op(-0.0F, +0.0F)));
  CHECK_FALSE(std::signbit(op(+0.0F, -0.0F)));
}

TEST_CASE("minimum and maximum pass a NaN on and keep the left operand on a tie") {
  STATIC_CHECK(minimum{}(2, -3) == -3);
  STATIC_CHECK(maximum{}(-3, 2) == 2);
  check_nans_and_ties(minimum{});
  check_nans_and_ties(maximum{});
}

TEST_CASE("identities") {
  STATIC_CHECK(plus::identity<int>() == 0);
  STATIC_CHECK(multiplies::identity<double>() == 1);
  STATIC_CHECK(minimum::identity<int>() == limits<int>::max());
  STATIC_CHECK(maximum::identity<int>() == limits<int>::min());
  STATIC_CHECK(minimum::identity<float>() == limits<float>::infinity());
  STATIC_CHECK(maximum::identity<float>() == -limits<float>::infinity());
  STATIC_CHECK_FALSE(has_identity<append_digits, int>);
  STATIC_CHECK_FALSE(has_identity<minimum, counter>);
}

TEST_CASE("the accumulator is the wider type: floating, then larger, then the output's") {
  STATIC_CHECK(std::is_same_v<accumulator_t<float, std::int64_t>, float>);
  STATIC_CHECK(std::is_same_v<accumulator_t<std::int64_t, float>, float>);
  STATIC_CHECK(std::is_same_v<accumulator_t<double, float>, double>);
  STATIC_CHECK(std::is_same_v<accumulator_t<std::int8_t, int>, int>);
  STATIC_CHECK(std::is_same_v<accumulator_t<std::int64_t, int>, std::int64_t>);
  STATIC_CHECK(std::is_same_v<accumulator_t<int, unsigned>, unsigned>);
  STATIC_CHECK(std::is_same_v<accumulator_t<unsigned, int>, int>);
}

/// Like CUDA's `__half`: a class that stands in for a float, with too few digits to hold a sum.
struct short_float {
  short_float(float value) : high_bits(std::bit_cast<std::uint32_t>(value) >> 16) {}
  operator float() const { return std::bit_cast<float>(std::uint32_t{high_bits} << 16); }

  std::uint16_t high_bits;
};

TEST_CASE("a class that stands in for a float counts as one") {
  std::vector<float> total(1);
  reduce(cpu, std::vector<short_float>(5001, 1.0F), total);
  CHECK(total[0] == 5001);
  STATIC_CHECK(std::is_same_v<accumulator_t<float, short_float>, float>);
  STATIC_CHECK(std::is_same_v<accumulator_t<short_float, int>, float>);
  STATIC_CHECK(std::is_same_v<accumulator_t<double, counter>, counter>);
  CHECK(std::isnan(float{minimum{}(short_float(1), short_float(limits<float>::quiet_NaN()))}));
}

TEST_CASE("a comparison's call need not be const") {
  const auto same_tens = [](int left, int right) mutable { return left / 10 == right / 10; };
  ints items{1, 2, 11};
  inclusive_segmented_scan(cpu, by_keys(ints{1, 2, 11}, same_tens), items, items);
  CHECK(items == ints{1, 3, 11});
}

TEST_CASE("an item that cannot be assigned is refused at the call") {
  struct fixed {
    const int value;
  };
  STATIC_CHECK_FALSE(input_for<host_span<fixed>, cpu_policy>);
}

TEST_CASE("an initial value widens the accumulator, and never narrows it") {
  ints out(2);
  inclusive_scan(cpu, std::vector<std::int8_t>{120, 120}, out, plus{}, std::int8_t{0});
  CHECK(out == ints{120, 240});
  inclusive_scan(cpu, doubles{0.5, 0.5}, out, plus{}, 0);
  CHECK(out == ints{0, 1});
  exclusive_segmented_scan(cpu, by_keys(ints{7, 7}), ints{1, 1}, out, multiplies{}, 2.5);
  CHECK(out == ints{2, 2});

  const std::vector<std::int64_t> sizes{3'000'000'000, 3'000'000'000};
  std::vector<std::int64_t> total(1);
  reduce(cpu, sizes, total, plus{}, 0);
  CHECK(total[0] == 6'000'000'000);
  inner_product(cpu, sizes, ints{1, 2}, total, plus{}, multiplies{}, 0);
  CHECK(total[0] == 9'000'000'000);
  reduce(cpu, ints{3}, total, multiplies{}, 2.5);
  CHECK(total[0] == 7);
}

TEST_CASE("an initial value that is a struct or a bool decides alone") {
  STATIC_CHECK(std::is_same_v<accumulator_t<double, double, counter>, counter>);
  STATIC_CHECK(std::is_same_v<accumulator_t<double, double, bool>, bool>);
  STATIC_CHECK(std::is_same_v<accumulator_t<unsigned, std::uint8_t, int>, unsigned>);
  STATIC_CHECK(std::is_same_v<accumulator_t<std::complex<float>, std::complex<float>, int>,
                              std::complex<float>>);
  STATIC_CHECK(std::is_same_v<accumulator_t<counter, int, long>, long>);
}

TEST_CASE("a sum of short floats is held in a float, and a small integer class is not") {
  std::vector<short_float> items(1024, 1.0F);
  inclusive_scan(cpu, items, items);
  CHECK(float{items.back()} == 1024);
  reduce(cpu, std::vector<short_float>(1024, 1.0F), items, plus{}, short_float(0));
  CHECK(float{items[0]} == 1024);

  struct residue {
    residue(int value) : rest(static_cast<std::uint8_t>(value % 251)) {}
    operator int() const { return rest; }
    std::uint8_t rest;
  };
  STATIC_CHECK(std::is_same_v<accumulator_t<residue, residue>, residue>);
}

TEST_CASE("the reference adds and multiplies floats in double, and rounds once") {
  // In float, each 1 would round away.
  const std::vector<float> items{0x1p24F, 1, 1, 1, 1};
  const std::vector<float> ones(items.size(), 1);
  const ints zeros(items.size());
  constexpr float sum = 0x1p24F + 4;
  std::vector<float> out(items.size());
  const auto fresh = [&]() -> std::vector<float>& { return out = std::vector<float>(out.size()); };
  inclusive_scan(cpu, items, fresh());
  CHECK(out.back() == sum);
  inclusive_scan(cpu, items, fresh(),
                 std::plus<float>{});  // NOLINT(modernize-use-transparent-functors)
  CHECK(out.back() == sum);
  inclusive_segmented_scan(cpu, by_keys(zeros), items, fresh());
  CHECK(out.back() == sum);
  reduce(cpu, items, fresh());
  CHECK(out[0] == sum);
  inner_product(cpu, items, ones, fresh());
  CHECK(out[0] == sum);
  segment_fixup(cpu, zeros, items, fresh());
  CHECK(out[0] == sum);
  spmv(cpu, csr(ints{0, 5}, zeros, items), ones, fresh());
  CHECK(out[0] == sum);
  reduce_by_key(cpu, zeros, items, ints(1), fresh(), counter{});
  CHECK(out[0] == sum);

  reduce(cpu, std::vector{0x1p100F, 0x1p100F, 0x1p-100F}, fresh(), multiplies{});
  CHECK(out[0] == 0x1p100F);
  inner_product(cpu, std::vector{4097.0F, -4096.0F}, std::vector{4097.0F, 4098.0F}, fresh());
  CHECK(out[0] == 1);
}

TEST_CASE("a float that does not fit an integer output saturates") {
  ints out(4);
  inclusive_scan(cpu, doubles{-2.5, 1e30, -1e31, limits<double>::quiet_NaN()}, out);
  CHECK(out == ints{-2, limits<int>::max(), limits<int>::min(), 0});
}

}  // namespace
}  // namespace scanlab
