// The harness itself: that it catches what it should, shrinks it, and can replay it.
#include <algorithm>
#include <array>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/properties/family.hpp"
#include "tests/verify/transcript.hpp"
#include "verify/testing/detail/require.hpp"

namespace scanlab::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

// Hidden, since they must fail. The next tests run them in another process.
TEST_CASE("a false law: the order of the items does not matter", "[.false]") {
  for_all(subjects::of("reduce").in({method::optimized}).over({sealed_maps::name}),
          [](trial& trial) {
            if (trial.length() == 0) return;
            const items in = trial.input();
            items rotated = in.slice(1, in.size() - 1);
            rotated.append(in.slice(0, 1));
            RC_ASSERT(same(reduce(trial.tested(), rotated), reduce(trial.reference(), in)));
          });
}

TEST_CASE("a false law: every key is a run", "[.plain]") {
  const auto law = [] {
    const tiling shape = *gen::tilings();
    const std::vector<int> keys = *gen::keys(fitting(shape));
    RC_ASSERT(run_length(optimized.with(shape), keys).count() == keys.size());
  };
  REQUIRE(rc::check("runs", law));
}

/// What this program prints for these tests, whatever steers the present run.
std::string printed_by(const std::string& variables, const std::string& tests) {
  return output_of("RC_PARAMS= SCANLAB_PROPERTY_TIER= " + variables + " " + this_program() + " '" +
                   tests + "' 2>&1");
}

std::string report_in(const std::string& text) { return between(text, "\nRC_ASSERT(", "\n---"); }

TEST_CASE("a failure shrinks and prints a command that replays it", "[harness]") {
  const std::string failure = printed_by("", "[false]");
  const std::string command = between(failure, "To replay it:\n", "\n");
  const replay_token token = replay_token::parse(between(command, "REPLAY=", " "));
  CHECK(token.recipe.length == 2);
  CHECK(token.recipe.threads <= 1);
  CHECK(token.recipe.skew == 0);
  CHECK_THAT(report_in(failure), ContainsSubstring("out[0] is ") && ContainsSubstring("in = ["));
  CHECK(report_in(output_of(command + " 2>&1")) == report_in(failure));
}

TEST_CASE("a plain property shrinks its tiling and its input", "[harness]") {
  CHECK_THAT(printed_by("", "[plain]"),
             ContainsSubstring("tiling{1, 1, 32}") && ContainsSubstring("keys:\n[0, 0]\n"));
}

TEST_CASE("RC_PARAMS steers a run, beside our own variables", "[harness]") {
  const std::string law = "reduce: the tiers agree";
  CHECK_THAT(printed_by("SCANLAB_PROPERTY_TIMES=2 SCANLAB_PROPERTY_SEED=5", law),
             ContainsSubstring("passed 80 tests") && ContainsSubstring("seed=5"));
  CHECK_THAT(printed_by("SCANLAB_PROPERTY_TIMES=2 RC_PARAMS='max_success=3 seed=9'", law),
             ContainsSubstring("passed 3 tests") && ContainsSubstring("seed=9"));
  CHECK_THAT(printed_by("SCANLAB_PROPERTY_TIER=naive", law), !ContainsSubstring("passed"));
  CHECK_THAT(printed_by("RC_PARAMS=noshrink=1", "[false]"), !ContainsSubstring(" shrink"));
  for (const char* tests : {"[false]", "[plain]"}) {
    const std::string failure = printed_by("RC_PARAMS=seed=7", tests);
    const std::string reproduce = "RC_PARAMS=\"" + between(failure, "RC_PARAMS=\"", "\n");
    CHECK(report_in(printed_by(reproduce, tests)) == report_in(failure));
  }
}

TEST_CASE("a replay token holds every field of a case", "[harness]") {
  replay_token token{"naive", "matrices", {}};
  CHECK(token.to_text() == "v1/naive/matrices/");
  for (const case_field& field : case_fields) {
    std::uint64_t& value = token.recipe.*field.member;
    value = value == field.most ? field.least : field.most;
  }
  const replay_token read = replay_token::parse(token.to_text());
  CHECK(read.tier == token.tier);
  CHECK(read.algebra == token.algebra);
  CHECK(read.recipe == token.recipe);
}

TEST_CASE("a damaged replay token is refused", "[harness]") {
  for (const char* text : {"", "v0/naive/matrices/", "v1/naive/matrices/size=3",
                           "v1/naive/matrices/length=", "v1/naive/matrices/length=-1",
                           "v1/naive/matrices/threads=257"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(replay_token::parse(text), std::invalid_argument);
  }
}

TEST_CASE("the cases reach every edge", "[harness]") {
  const subject who{"scan", method::optimized, &algebra_named(i32_sum::name)};
  std::vector<test_case> cases;
  cases.reserve(500);
  for (int i = 0; i < 500; ++i) cases.push_back(random_cases(who)(rc::Random(i), i % 101).value());
  const auto some = [&](const std::function<bool(const test_case&, std::size_t tile)>& is) {
    return std::ranges::any_of(
        cases, [&](const test_case& c) { return is(c, tile_size(who.tiling_used(c.shape()))); });
  };
  CHECK(some([](auto& c, auto) { return c.length == 0; }));
  CHECK(some([](auto& c, auto) { return c.length == 1; }));
  for (const int off : {-1, 0, 1}) {
    CAPTURE(off);
    CHECK(some([&](auto& c, auto tile) { return tile > 32 && c.length % tile == 32U + off; }));
    CHECK(some([&](auto& c, auto tile) { return tile > 2 && c.length == 2 * tile + off; }));
    CHECK(some([&](auto& c, auto tile) { return c.length / tile == c.window + 1 + off; }));
  }
  CHECK(some([](auto& c, auto tile) { return c.length > 2 * tile && c.period == tile; }));
  CHECK(some([](auto& c, auto tile) { return c.length > tile && c.threads == 0; }));
  CHECK(
      some([](auto& c, auto tile) { return c.length > tile && c.threads > 64 && c.threads % 32; }));
  for (std::size_t schedule = 0; schedule < schedules.size(); ++schedule) {
    CHECK(some([&](auto& c, auto) { return c.schedule == schedule; }));
  }
}

TEST_CASE("most cases of our own tiers cross tiles", "[harness]") {
  for (const instance& each : instances()) {
    const subject who{each.algorithm, each.by, &algebra_named(each.algebra)};
    int crossed = 0;
    for (int size = 0; size < rc::kNominalSize; ++size) {
      const test_case c = random_cases(who)(rc::Random(size), size).value();
      if (c.length > tile_size(who.tiling_used(c.shape()))) ++crossed;
    }
    CHECK(crossed > rc::kNominalSize / (who.tier == method::cub ? 10 : 2));
  }
}

TEST_CASE("a write outside an output or to an input is caught", "[harness]") {
  const items three = std::vector{1, 2, 3};
  workspace memory(cpu);
  const untyped_span in = memory.input("in", three);
  const untyped_span out = memory.output("out", three.type(), 3);
  auto* first = static_cast<std::int32_t*>(out.data);

  SECTION("past the end") {
    CHECK_THROWS_AS(memory.run("scan", {{in, {first + 1, 3}}}), violation);
  }
  SECTION("before the start") {
    CHECK_THROWS_AS(memory.run("scan", {{in, {first - 1, 3}}}), violation);
  }
  SECTION("to an input") { CHECK_THROWS_AS(memory.run("scan", {{in, in}}), violation); }
  SECTION("past the result") {
    memory.run("scan", {{in, out}});
    CHECK_THROWS_AS(memory.read(out, 2), violation);
  }
}

TEST_CASE("a NaN is near nothing", "[harness]") {
  CHECK_FALSE(near(std::vector{static_cast<float>(nan)}, {0}, {infinity}));
}

TEST_CASE("every operator is associative and the hard ones do not commute", "[harness]") {
  const auto three_items = [](const subject&) { return std::vector<test_case>{{.length = 3}}; };
  const auto fold = [](const trial& trial, items left, const items& right) {
    left.append(right);
    return scan(trial.reference(), left).last();
  };
  const subjects hard =
      subjects::of("scan")
          .in({method::cpu})
          .over({affine_maps::name, matrices::name, triples::name, sealed_maps::name,
                 kilobytes::name, intervals_4::name, intervals_8::name, intervals_16::name});
  for_each(hard, three_items, [&](trial& trial) {
    const items in = trial.input();
    const std::array part{in.slice(0, 1), in.slice(1, 1), in.slice(2, 1)};
    const items first_two = fold(trial, part[0], part[1]);
    RC_ASSERT(
        same(fold(trial, part[0], fold(trial, part[1], part[2])), fold(trial, first_two, part[2])));
    RC_ASSERT_FALSE(same(fold(trial, part[1], part[0]), first_two));
  });
}

TEST_CASE("the sealed operator traps on padding", "[harness]") {
  const runner who = runner(cpu).over(sealed_maps::name);
  CHECK_THROWS_AS(scan(who, items(who.algebra->in, 2)), std::logic_error);
}

}  // namespace
}  // namespace scanlab::testing
