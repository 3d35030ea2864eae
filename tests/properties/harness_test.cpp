// The harness itself: that it catches what it should, shrinks it, and can replay it.
#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <limits>

#include "tests/properties/family.hpp"
#include "tests/properties/kit/search.hpp"
#include "tests/verify/transcript.hpp"
#include "verify/testing/detail/verdict.hpp"

namespace scanlab::testing {
namespace {

// Hidden, since it must fail. The next test runs it in another process.
TEST_CASE("a false law: the order of the items does not matter", "[.false]") {
  for_all(subjects::of("reduce").in({method::optimized}).over({sealed_maps::name}),
          [](trial& trial) {
            if (trial.length() == 0) return;
            const items in = trial.input();
            items rotated = in.slice(1, in.size() - 1);
            rotated.append(in.slice(0, 1));
            require_same(reduce(trial.tested(), rotated), reduce(trial.reference(), in));
          });
}

TEST_CASE("a failure shrinks and prints a command that replays it", "[harness]") {
  const auto report_in = [](const std::string& text) {
    return between(text, "The simplest case that fails:", "\n-----");
  };
  const std::string failure =
      output_of("SCANLAB_PROPERTY_TIER=optimized " + this_program() + " '[false]'");
  const std::string command = between(failure, "To replay it:\n", "\n");
  const replay_token token = replay_token::parse(between(command, "REPLAY=", " "));
  CHECK(token.recipe.length == 2);
  CHECK(token.recipe.threads <= 1);
  CHECK(token.recipe.skew == 0);
  CHECK(report_in(output_of(command)) == report_in(failure));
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
  search_random_cases(who, 0, 500, [&](const test_case& recipe) {
    cases.push_back(recipe);
    return true;
  });
  const auto some = [&](const std::function<bool(const test_case&, std::size_t tile)>& is) {
    return std::ranges::any_of(
        cases, [&](const test_case& c) { return is(c, tile_size(who.tiling_used(c.shape()))); });
  };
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

TEST_CASE("a write outside an output or to an input is caught", "[harness]") {
  const runner who{method::cpu, &algebra_named(i32_sum::name)};
  const items three = items::of(who.algebra->in, {1, 2, 3});
  workspace memory(who);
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
  constexpr number infinity = std::numeric_limits<number>::infinity();
  const items nan =
      items::of(algebra_named(f32_sum::name).in, {std::numeric_limits<number>::quiet_NaN()});
  CHECK_THROWS_AS(require_near(nan, {0}, {infinity}), violation);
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
    require_same(fold(trial, part[0], fold(trial, part[1], part[2])),
                 fold(trial, first_two, part[2]));
    require(first_two.bytes() != fold(trial, part[1], part[0]).bytes(), "the operator commutes");
  });
}

TEST_CASE("the sealed operator traps on padding", "[harness]") {
  const runner who{method::cpu, &algebra_named(sealed_maps::name)};
  CHECK_THROWS_AS(scan(who, items(who.algebra->in, 2)), std::logic_error);
}

}  // namespace
}  // namespace scanlab::testing
