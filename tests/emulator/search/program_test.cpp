// `scanlab emulate --schedule exhaustive`, on the shipped look-back and on a planted fault.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <stdexcept>
#include <string>

#include "tests/emulator/runtime/captured_run.hpp"

namespace scanlab::emulator {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr int fault_found = 1;
constexpr int bad_usage = 2;
constexpr int cannot_run = 3;
constexpr int wrong_result = 10;

const options exhaustive{.schedule = "exhaustive"};

captured_run run(const options& chosen, const std::string& program, int tiles = 3, int window = 1) {
  return emulate_captured({.program = SCANLAB_SEARCHED,
                           .arguments = {program, std::to_string(tiles), std::to_string(window)},
                           .emulator = chosen});
}

/// What stands between `before` and the next space or bracket.
std::string word_after(const std::string& before, const std::string& text) {
  REQUIRE_THAT(text, ContainsSubstring(before));
  const std::size_t start = text.find(before) + before.size();
  return text.substr(start, text.find_first_of(" )", start) - start);
}

options with_flag(std::string_view flag, const std::string& value, options chosen = exhaustive) {
  for (const option_field& field : option_fields()) {
    if (field.flag == flag) field.apply_flag(chosen, value);
  }
  return chosen;
}

void check_every_schedule(const std::string& program, int tiles, int window,
                          const options& chosen = exhaustive) {
  const captured_run result = run(chosen, program, tiles, window);
  INFO(program << " with a window of " << window << '\n' << result.err);
  CHECK(result.status == 0);
  CHECK(result.out == "right\n");
  CHECK_THAT(result.err, ContainsSubstring("cover every order"));
  // Three blocks can take their tickets in 6 orders, and tile 2 finds an aggregate or a prefix.
  CHECK(std::stoi(word_after("the search ran ", result.err)) >= 6 * 2);
}

TEST_CASE("the shipped look-back is right under every schedule of three tiles") {
  for (const int window : {1, 32}) {
    check_every_schedule("scan", 3, window);
    check_every_schedule("compact-in-place", 3, window);
  }
  check_every_schedule("wide-scan", 3, 1);
}

TEST_CASE("the shipped look-back is right in the searches that take longer", "[.long]") {
  check_every_schedule("wide-scan", 3, 32, with_flag("--no-stale-reads", ""));
  check_every_schedule("scan", 4, 1);
}

TEST_CASE("the search finds a fault that 100 seeds of each schedule miss") {
  for (const char* schedule : {"rising", "shuffled", "stalling"}) {
    options chosen{.schedule = schedule};
    while (chosen.seed < 100 && run(chosen, "ring").status == 0) ++chosen.seed;
    INFO(schedule);
    CHECK(chosen.seed == 100);
  }
  const captured_run found = run(exhaustive, "ring");
  CHECK(found.status == wrong_result);
  CHECK(found.out == "wrong\n");

  const captured_run again = run(with_flag("--order", word_after("--order ", found.err)), "ring");
  CHECK(again.status == wrong_result);
  CHECK_THAT(again.err, !ContainsSubstring("the search ran"));
}

TEST_CASE("the search finds a result that only an old value can give") {
  const captured_run found = run(exhaustive, "relaxed-message");
  CHECK(found.status == wrong_result);
  CHECK(word_after("--order ", found.err) == "v2.0.0.1.1s");
  CHECK_THAT(found.err, ContainsSubstring("--no-stale-reads"));
  CHECK(run(with_flag("--no-stale-reads", ""), "relaxed-message").status == 0);

  CHECK(run(with_flag("--order", "v2.0.0.1.1s"), "relaxed-message").status == wrong_result);
  CHECK(run(with_flag("--order", "v1.0.0.1.1"), "relaxed-message").status == 0);
  CHECK(run(with_flag("--order", "v1.0"), "relaxed-message").status == 0);
  const captured_run misfit = run(with_flag("--order", "v2.0s"), "relaxed-message");
  CHECK(misfit.status == cannot_run);
  CHECK_THAT(misfit.err, ContainsSubstring("step 1 cannot get an old value"));
}

TEST_CASE("a checker's report from a search names the order that repeats it") {
  const auto unfenced = [](const options& chosen) {
    return emulate_captured({.program = SCANLAB_FAULT_EXAMPLES,
                             .arguments = {"lookback_without_release"},
                             .emulator = chosen});
  };
  const captured_run found = unfenced(exhaustive);
  CHECK(found.status == fault_found);
  const std::string report = found.err.substr(found.err.find("fault: "));
  CHECK_THAT(report, ContainsSubstring("[missing-release]"));
  CHECK(unfenced(with_flag("--order", word_after("--order ", report))).err == report);
}

TEST_CASE("a search that cannot cover everything is inconclusive") {
  const captured_run cut_short = run(with_flag("--search-limit", "5"), "scan");
  CHECK(cut_short.status == cannot_run);
  CHECK_THAT(cut_short.err, ContainsSubstring("inconclusive: the search ran 5 schedules"));

  const captured_run too_large = run(exhaustive, "compact-in-place", 1025);
  CHECK(too_large.status == cannot_run);
  CHECK_THAT(too_large.err, ContainsSubstring("too large to search"));
}

TEST_CASE("an order that is damaged is refused") {
  const std::string damaged = GENERATE("v1", "v1.", "v1.0..1", "v1.x", "v3.0", "0.1", "v1.0s",
                                       "v2.s", "v2.0ss", "v1.9223372036854775808");
  CHECK_THROWS_AS(with_flag("--order", damaged), std::invalid_argument);
}

TEST_CASE("an order that belongs to another run is refused") {
  CHECK(run(with_flag("--order", "v1.0", {}), "scan").status == bad_usage);
  const captured_run foreign = run(with_flag("--order", "v1.0.99999"), "scan");
  CHECK(foreign.status == cannot_run);
  CHECK_THAT(foreign.err, ContainsSubstring("warp 99999 cannot take step 2"));
}

}  // namespace
}  // namespace scanlab::emulator
