#include "tests/properties/kit/for_all.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include "tests/core/cuda_handles.hpp"
#include "tests/properties/kit/search.hpp"
#include "verify/testing/detail/run_options.hpp"
#include "verify/testing/detail/verdict.hpp"

namespace scanlab::testing {
namespace {

/// A failing case may take seconds, so shrinking stops after this many more.
constexpr int most_shrinks = 600;

const run_options& options() { return run_options::of_this_run(); }

/// The one tier that this run is for, or else empty.
std::string chosen_tier() {
  const char* text = std::getenv("SCANLAB_PROPERTY_TIER");
  std::string name = text == nullptr ? "" : text;
  if (const auto& replay = options().replay) name = replay->tier;
  if (name.empty() || std::ranges::count(method_table, name, &method_traits::policy) > 0)
    return name;
  throw std::invalid_argument("there is no tier called " + name);
}

std::string test_name() { return Catch::getResultCapture().getCurrentTestName(); }

bool is_selected(const subject& who) {
  const std::optional<replay_token>& replay = options().replay;
  if (replay && &algebra_named(replay->algebra) != who.algebra) return false;
  return chosen_tier().empty() || chosen_tier() == traits_of(who.tier).policy;
}

std::uint64_t seed_for(const subject& who) {
  return options().seed_for(static_cast<std::uint64_t>(who.tier),
                            test_name() + std::string(who.algebra->name));
}

std::string describe_call(const subject& who, const test_case& recipe) {
  std::string text = "  " + std::string(who.algorithm) + " of " + std::string(who.algebra->name) +
                     " in the tier " + std::string(traits_of(who.tier).policy) + "\n";
  if (who.tier == method::cpu) return text;
  if (recipe.shape() && who.takes_tiling()) {
    text += "  tiling{" + std::to_string(recipe.threads) + ", " + std::to_string(recipe.items) +
            ", " + std::to_string(recipe.window) + "}: threads, items a thread, window\n";
  }
  if (recipe.used != 0) text += "  a pool that a longer call has used\n";
  if (recipe.graph != 0) text += "  the second launch of a captured graph\n";
  return text;
}

/// A case that leaves other values in all the scratch that `recipe` will use, and a little more.
test_case longer_than(test_case recipe) {
  recipe.length += recipe.length / 4 + 1;
  recipe.values += 1;
  recipe.graph = 0;
  return recipe;
}

verdict judge_law(const subject& who, const test_case& recipe, const law& claim) {
  const replay_token token{std::string(traits_of(who.tier).policy), std::string(who.algebra->name),
                           recipe};
  return judge(token, test_name(), emulator_notes::fail, [&](std::string& notes) {
    // A new pool, so that scratch is unset and ends where it should, and no case affects the next.
    scratch_pool pool;
    const owned<cudaStream_t> stream = make_stream();
    const auto run = [&](const test_case& cooked) {
      notes = describe_call(who, recipe);
      trial current(who, cooked, stream.get(), pool, notes);
      claim(current);
    };
    if (recipe.used != 0) run(longer_than(recipe));
    run(recipe);
  });
}

/// Runs one law's cases on one subject, and remembers the last that failed.
class examiner {
 public:
  examiner(const subject& who, const law& claim) : who_(who), claim_(claim) {}

  bool holds(const test_case& recipe) {
    // To end the shrinking, all further cases are said to hold.
    if (failure_ && (failure_->device_is_lost || ++shrinks_ > most_shrinks)) return true;
    if (!unavailable_.empty()) return true;
    const verdict result = judge_law(who_, recipe, claim_);
    unavailable_ = result.unavailable;
    if (result.failed()) failure_ = result;
    return !result.failed();
  }

  void check(const std::vector<test_case>& cases) {
    for (const test_case& recipe : cases) {
      if (failure_ || holds(recipe)) continue;
      shrink_failure(who_, recipe, [&](const test_case& simpler) { return holds(simpler); });
    }
  }

  [[nodiscard]] const std::optional<verdict>& failure() const { return failure_; }
  [[nodiscard]] const std::string& unavailable() const { return unavailable_; }

 private:
  subject who_;
  const law& claim_;
  std::optional<verdict> failure_;
  std::string unavailable_;
  int shrinks_ = 0;
};

using examination = std::function<void(const subject&, examiner&)>;

void examine(const subjects& all, const law& claim, const examination& run_cases) {
  REQUIRE_FALSE(all.empty());
  if (std::none_of(all.begin(), all.end(), is_selected)) SKIP("it has no such tier or algebra");
  std::string unavailable;
  for (const subject& who : all) {
    if (!is_selected(who)) continue;
    examiner exam(who, claim);
    if (const auto& replay = options().replay) {
      exam.holds(replay->recipe);
    } else {
      run_cases(who, exam);
    }
    if (const auto& failure = exam.failure()) {
      // Printed here, since Catch2 would break the command into lines.
      std::printf("\n%s\n", failure->report.c_str());
      std::fflush(stdout);
      FAIL(traits_of(who.tier).policy << " breaks this law for " << who.algebra->name
                                      << ": see above");
    }
    if (exam.unavailable().empty()) {
      SUCCEED();
    } else {
      unavailable = std::string(traits_of(who.tier).policy) + ": " + exam.unavailable();
    }
  }
  if (!unavailable.empty()) SKIP(unavailable);
}

}  // namespace

bool run_is_narrowed() { return !chosen_tier().empty(); }

void for_all(const subjects& all, const law& claim, int count) {
  int cases = 0;
  int crossed_tiles = 0;
  examine(all, claim, [&](const subject& who, examiner& exam) {
    exam.check({{.length = 0}, {.length = 1}});
    if (exam.failure()) return;
    search_random_cases(who, seed_for(who), count * options().times, [&](const test_case& recipe) {
      if (who.tier != method::cpu) {
        ++cases;
        if (recipe.length > tile_size(who.tiling_used(recipe.shape()))) ++crossed_tiles;
      }
      return exam.holds(recipe);
    });
  });
  // About four in five do.
  CHECK(crossed_tiles >= cases / 3);
}

void for_each(const subjects& all, const cases_for& cases, const law& claim) {
  examine(all, claim, [&](const subject& who, examiner& exam) { exam.check(cases(who)); });
}

void for_example(const subjects& all, const law& claim) {
  for_each(all, [](const subject&) { return std::vector<test_case>{{}, {.threads = 1}}; }, claim);
}

}  // namespace scanlab::testing
