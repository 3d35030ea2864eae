#include "tests/properties/kit/for_all.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <cstdlib>
#include <map>

#include "tests/core/cuda_handles.hpp"
#include "verify/testing/detail/require.hpp"
#include "verify/testing/detail/run_options.hpp"

namespace scanlab::testing {
namespace {

const std::optional<replay_token>& replay() { return run_options::of_this_run().replay; }

std::string test_name() { return Catch::getResultCapture().getCurrentTestName(); }

replay_token token_of(const subject& who, const test_case& recipe) {
  return {std::string(traits_of(who.tier).policy), std::string(who.algebra->name), recipe};
}

std::string describe_call(const subject& who, const test_case& recipe) {
  std::string text = "  " + std::string(who.algorithm) + " of " + std::string(who.algebra->name) +
                     " in the tier " + std::string(traits_of(who.tier).policy) + "\n";
  if (who.tier == method::cpu) return text;
  if (const auto shape = recipe.shape(); shape && who.takes_tiling())
    text += "  " + rc::toString(*shape) + "\n";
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

/// Tries one law, on subjects of one tier.
class law_on_tier {
 public:
  law_on_tier(std::vector<subject> all, const law& claim) : all_(std::move(all)), claim_(claim) {}

  void check_random_cases() {
    if (const auto& token = replay()) return check_case(token->recipe);
    const bool held = rc::check(title(), [&] {
      const auto number = rc::gen::resize(rc::kNominalSize, rc::gen::inRange({}, all_.size()));
      const subject& who = all_[all_.size() == 1 ? 0 : *rc::gen::noShrink(number).as("algebra")];
      assert_holds(who, *random_cases(who));
    });
    if (!held && unavailable.empty()) FAIL(title() << ": see above");
  }

  /// RapidCheck is only called to shrink it and report it.
  void check_case(const test_case& recipe) {
    const subject& who = all_.front();
    if (!judge_once(who, recipe).failed()) return;
    rc::check(title(), [&] { assert_holds(who, replay() ? recipe : *starting_from(who, recipe)); });
    FAIL(title() << ": see above");
  }

  [[nodiscard]] std::string title() const {
    const replay_token names = token_of(all_.front(), {});
    return test_name() + " (" + names.tier + (all_.size() > 1 ? "" : ", " + names.algebra) + ")";
  }

  std::string unavailable;

 private:
  void assert_holds(const subject& who, const test_case& recipe) {
    const verdict result = judge_once(who, recipe);
    RC_PRE(unavailable.empty());
    if (!result.failed()) return;
    if (!result.assertion) throw violation(result.report);
    RC_LOG(result.report);
    std::rethrow_exception(result.assertion);
  }

  /// RapidCheck asks for the simplest case again. On a GPU it might then pass, or be unable to run.
  verdict judge_once(const subject& who, const test_case& recipe) {
    const replay_token token = token_of(who, recipe);
    if (token.to_text() == last_failed_) return last_failure_;
    if (!unavailable.empty()) return {};
    verdict result = judge(token, test_name(), notes::fail, [&](std::string& noted) {
      // A new pool, so that scratch is unset and ends where it should, and no case affects the
      // next.
      scratch_pool pool;
      const owned<cudaStream_t> stream = make_stream();
      const auto run = [&](const test_case& cooked) {
        noted = describe_call(who, recipe);
        trial current(who, cooked, stream.get(), pool, noted);
        claim_(current);
      };
      if (recipe.used != 0) run(longer_than(recipe));
      run(recipe);
    });
    unavailable = result.unavailable;
    if (result.failed()) std::tie(last_failed_, last_failure_) = std::pair(token.to_text(), result);
    return result;
  }

  std::vector<subject> all_;
  const law& claim_;
  std::string last_failed_;
  verdict last_failure_;
};

/// Calls `check` for each tier, or for each tier and algebra, that this run is for.
void check_groups(const subjects& all, bool by_algebra, const law& claim,
                  const std::function<void(const subject&, law_on_tier&)>& check) {
  REQUIRE_FALSE(all.empty());
  std::map<std::pair<method, const algebra*>, std::vector<subject>> groups;
  const auto& token = replay();
  for (const subject& who : all) {
    if (token && &algebra_named(token->algebra) != who.algebra) continue;
    if (!chosen_tier().empty() && chosen_tier() != traits_of(who.tier).policy) continue;
    groups[{who.tier, by_algebra ? who.algebra : nullptr}].push_back(who);
  }
  std::string skipped = groups.empty() ? "it has no such tier or algebra" : "";
  for (const auto& [key, members] : groups) {
    law_on_tier tried(members, claim);
    check(members.front(), tried);
    if (tried.unavailable.empty()) SUCCEED();
    if (!tried.unavailable.empty()) skipped = tried.title() + ": " + tried.unavailable;
  }
  if (!skipped.empty()) SKIP(skipped);
}

void check_random_cases(const subject& /*who*/, law_on_tier& tried) { tried.check_random_cases(); }

}  // namespace

std::string chosen_tier() {
  const char* text = std::getenv("SCANLAB_PROPERTY_TIER");
  const auto& token = replay();
  std::string name = token ? token->tier : text == nullptr ? "" : text;
  if (name.empty() || std::ranges::count(method_table, name, &method_traits::policy) > 0)
    return name;
  throw std::invalid_argument("there is no tier called " + name);
}

void for_all(const subjects& all, const law& claim) {
  check_groups(all, /*by_algebra=*/false, claim, check_random_cases);
}

void for_all_of_each(const subjects& all, const law& claim) {
  check_groups(all, /*by_algebra=*/true, claim, check_random_cases);
}

void for_each(const subjects& all, const cases_for& cases, const law& claim) {
  check_groups(all, /*by_algebra=*/true, claim, [&](const subject& who, law_on_tier& tried) {
    if (replay()) return tried.check_case(replay()->recipe);
    for (test_case recipe : cases(who)) {
      if (!who.must_meet(demand::any_launch_order)) recipe.schedule %= shuffled_schedule;
      tried.check_case(recipe);
    }
  });
}

void for_example(const subjects& all, const law& claim) {
  for_each(all, [](const subject&) { return std::vector<test_case>{{}, {.threads = 1}}; }, claim);
}

}  // namespace scanlab::testing
