// How results are judged. Real tiers agree, so these tests plant the differences.
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <limits>

#include "cli/run/solve.hpp"
#include "cli/text/word_rows.hpp"
#include "tests/io/support.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::cli::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

problem problem_of(const std::string& name, const std::string& input, const std::string& op) {
  save("input", input);
  return std::ranges::find(algorithms(), name, &algorithm::name)
      ->read({.words = {"input"}, .options = {{"--op", {op}}}});
}

/// The verdict if `by` gave `claimed` beside the CPU's result: "agree", "warning" or the complaint.
std::string verdict_on(const problem& posed, method by, std::vector<column> claimed) {
  const verdict found = judge(posed, {solve(posed, method::cpu), {by, std::move(claimed)}});
  return found.disagreement.value_or(found.warnings.empty() ? "agree" : "warning");
}

std::string verdict_on_total(const std::string& input, double claimed,
                             const std::string& op = "sum", method by = method::naive) {
  return verdict_on(problem_of("reduce", input, op), by, {std::vector{claimed}});
}

TEST_CASE_METHOD(scratch_folder, "a disagreement names the first place, and every value there") {
  using integers = std::vector<std::int64_t>;
  const problem scan = problem_of("scan", "3 1 4 1", "sum");
  CHECK(verdict_on(scan, method::naive, {integers{3, 4, 8, 9}}) == "agree");
  CHECK(verdict_on(scan, method::naive, {integers{3, 4, 7, 7}}) ==
        "first at row 2 of the result (from 0): cpu gives 8, naive gives 7");
  const problem totals = problem_of("reduce-by-key", "7,0.5\n8,1\n", "sum");
  CHECK_THAT(verdict_on(totals, method::naive, {integers{7, 9}, std::vector{0.5, 1.0}}),
             ContainsSubstring("cpu gives 8, naive gives 9"));
  CHECK_THAT(verdict_on(totals, method::naive, {integers{7}, std::vector{0.5}}),
             ContainsSubstring("number of rows"));
}

TEST_CASE("a tier's word gets the first tier's number only if it is the same word") {
  word_rows rows;
  const auto numbers_of = [&rows](const std::vector<std::string>& words) {
    for (const std::string& word : words) rows.add(word, std::array{std::uint64_t{1}});
    return rows.take().front();
  };
  const column first = numbers_of({"a", "b"});
  CHECK(numbers_of({"a", "c"}) != first);
  CHECK(numbers_of({"b", "a"}) != first);
  CHECK(numbers_of({"a", "b"}) == first);
}

TEST_CASE_METHOD(scratch_folder, "a float may be off by what its own order of summation allows") {
  // 2^14 terms: 22 roundings in a tree, 305 by tiles, and one for each term in any other order.
  const std::string ones = repeat("1.0\n", 1 << 14);
  const auto off_by = [&](double roundings, method by) {
    return verdict_on_total(ones, (1 << 14) * (1 + std::ldexp(roundings, -53)), "sum", by);
  };
  CHECK(off_by(20, method::naive) == "agree");
  CHECK_THAT(off_by(50, method::naive), ContainsSubstring("naive should be within"));
  CHECK(off_by(100, method::optimized) == "agree");
  CHECK_THAT(off_by(400, method::optimized), ContainsSubstring("optimized should be within"));
  CHECK(off_by(400, method::atomics) != "agree");
  CHECK(off_by(400, method::cub) == "agree");
  CHECK(off_by(20'000, method::cub) != "agree");
}

TEST_CASE_METHOD(scratch_folder, "the reference's f32 sum is right to the last place") {
  save("input", "16777216\n" + repeat("1\n", 1000));
  const problem posed = std::ranges::find(algorithms(), "reduce", &algorithm::name)
                            ->read({.words = {"input"}, .options = {{"--type", {"f32"}}}});
  const solution right{method::naive, {std::vector{16778216.0F}}};
  CHECK(solve(posed, method::cpu).outputs == right.outputs);
  const verdict found = judge(posed, {{method::cpu, {std::vector{16778212.0F}}}, right});
  CHECK_THAT(found.disagreement.value_or(""), ContainsSubstring("cpu should be within"));
}

TEST_CASE_METHOD(scratch_folder, "each segment has a bound of its own") {
  const problem posed = problem_of("segmented-scan", "1,1e20\n2,1\n2,1\n", "sum");
  CHECK(verdict_on(posed, method::naive, {std::vector{1e20, 1.0, 2.0}}) == "agree");
  CHECK(verdict_on(posed, method::naive, {std::vector{1e20, 1.0, 2.001}}) != "agree");
}

TEST_CASE_METHOD(scratch_folder, "a bound follows the axis and the direction") {
  save("input", "1e20 1\n1 1\n");
  const auto verdict_along = [](const std::string& number, bool reverse,
                                std::vector<double> claimed) {
    arguments typed{.words = {"input"}, .options = {{"--axis", {number}}}};
    if (reverse) typed.options["--reverse"];
    return verdict_on(std::ranges::find(algorithms(), "scan", &algorithm::name)->read(typed),
                      method::naive, {std::move(claimed)});
  };
  const double near = std::nextafter(1e20, infinity);
  CHECK(verdict_along("1", false, {1e20, near, 1, 2}) == "agree");
  CHECK(verdict_along("0", false, {1e20, 1, near, 2}) == "agree");
  CHECK(verdict_along("1", true, {near, 1, 2, 1}) == "agree");
  CHECK_THAT(verdict_along("1", false, {1e20, 1e20, 1.001, 2}),
             ContainsSubstring("row 1, column 0"));
  CHECK_THAT(verdict_along("0", false, {1e20, 1.001, 1e20, 2}),
             ContainsSubstring("row 0, column 1"));
  CHECK(verdict_along("1", true, {1e20, 1.001, 2, 1}) != "agree");
}

TEST_CASE_METHOD(scratch_folder, "a recurrence's bound fades with its factors") {
  const auto last_off_by = [](const std::string& rows, double roundings) {
    const problem posed = problem_of("recurrence", rows, "sum");
    auto claimed = std::get<std::vector<double>>(solve(posed, method::cpu).outputs[0]);
    claimed.back() *= 1 + std::ldexp(roundings, -53);
    return verdict_on(posed, method::naive, {std::move(claimed)});
  };
  CHECK(last_off_by(repeat("0.5,1\n", 4000), 10) == "agree");
  CHECK_THAT(last_off_by(repeat("0.5,1\n", 4000), 100), ContainsSubstring("should be within"));
  CHECK(last_off_by(repeat("1.001,1\n", 4000), 1000) == "agree");
  CHECK(last_off_by(repeat("1.001,1\n", 4000), 10'000) != "agree");
  CHECK(last_off_by("1,1e300\n1,nan\n0,1\n1,1\n", 100) != "agree");
}

TEST_CASE_METHOD(scratch_folder, "a float that was only picked, or never touched, is exact") {
  CHECK(verdict_on_total("1.5 2", std::nextafter(1.5, 2), "min") != "agree");
  CHECK(verdict_on_total("-0.0 0.0", 0.0, "min") != "agree");
  const problem posed = problem_of("fixup", "1,0.5\n", "sum");
  CHECK(verdict_on(posed, method::naive, {std::vector{1e-320, 0.5}}) != "agree");
}

TEST_CASE_METHOD(scratch_folder, "a NaN or an infinity never passes by accident") {
  const auto is_wrong = ContainsSubstring("first at row 0");
  CHECK(verdict_on_total("1.5 nan", not_a_number) == "agree");
  CHECK_THAT(verdict_on_total("1.5 2", not_a_number), is_wrong);
  CHECK_THAT(verdict_on_total("1.5 2", infinity), is_wrong);
  CHECK_THAT(verdict_on_total("1.5 nan", 1.5), is_wrong);
  CHECK_THAT(verdict_on_total("1.5 inf", 1.5), is_wrong);
  CHECK_THAT(verdict_on_total("1.5 inf", -infinity), is_wrong);
  CHECK_THAT(verdict_on_total("1.5 inf", not_a_number), is_wrong);
  CHECK_THAT(verdict_on_total("1.5 2", not_a_number, "product"), is_wrong);
}

TEST_CASE_METHOD(scratch_folder, "only an overflow or an underflow that can happen is excused") {
  CHECK(verdict_on_total("1e308 1e308 -1e308", 1e308) == "warning");
  CHECK_THAT(verdict_on_total("1e308 1e308 -1e308", 1e307), ContainsSubstring("first at"));
  CHECK(verdict_on_total("1e200 1e200 1e-200", 1e200, "product") == "warning");
  CHECK(verdict_on_total("1e-200 1e-200 1e200", 1e-200, "product") == "warning");
  CHECK_THAT(verdict_on_total("1e-100 1e-100 1e100", 0, "product"), ContainsSubstring("first at"));
}

TEST_CASE_METHOD(scratch_folder, "a result that a kernel left unset is a finding") {
  if (!emulator::is_emulated() || !emulator::configuration().checks) SKIP("needs the checkers");
  problem posed = problem_of("scan", "3 1 4", "sum");
  posed.planned.run = [](method /*by*/, const auto& /*setup*/, const auto& /*data*/) {};
  emulator::hold_findings();
  solve(posed, method::naive);
  auto found = emulator::take_findings();
  std::erase_if(found, [](const auto& each) { return !each.is_fault; });
  REQUIRE(found.size() == 1);
  CHECK(found[0].kind == "unset-result");
}

}  // namespace
}  // namespace scanlab::cli::test
