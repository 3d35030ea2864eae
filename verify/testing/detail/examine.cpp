// The search for a case in which a user's function differs from the reference, and its shrinking.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <utility>
#include <vector>

#include <scanlab/testing/detail/candidate.hpp>
#include <scanlab/testing/detail/cases.hpp>
#include <scanlab/testing/detail/laws.hpp>
#include <scanlab/testing/detail/problem.hpp>
#include <scanlab/testing/detail/run_options.hpp>
#include <scanlab/testing/detail/start.hpp>
#include <scanlab/testing/detail/verdict.hpp>

namespace scanlab::detail::kit {
namespace {

class examiner {
 public:
  examiner(const candidate& who, const testing::options& limits, std::string test_name)
      : who_(who),
        limits_(limits),
        space_(limits, needs_of(who)),
        test_name_(std::move(test_name)) {}

  [[nodiscard]] std::string title() const { return who_.name + " over " + who_.source.name; }

  [[nodiscard]] bool is_for(const replay_token& token) const {
    return token.tier == who_.name && token.algebra == who_.source.name &&
           space_.allows(token.recipe);
  }

  [[nodiscard]] verdict try_case(const test_case& recipe) const {
    const replay_token token{who_.name, who_.source.name, recipe};
    verdict result = judge(token, test_name_, testing::notes::pass, [&](std::string& notes) {
      notes = describe_call(recipe);
      require_equals_reference(who_, limits_, recipe, notes);
    });
    if (!result.unavailable.empty()) throw std::runtime_error(result.unavailable);
    if (result.assertion) std::rethrow_exception(result.assertion);
    return result;
  }

  /// The verdict on the simplest case that fails, if any does.
  [[nodiscard]] verdict search(const run_options& run) const {
    std::vector<test_case> cases = space_.at_edges();
    const dice random = dice::seeded(run.seed_for(0, test_name_ + title()));
    const auto count = static_cast<std::uint64_t>(limits_.random_cases) * run.times;
    for (std::uint64_t i = 0; i < count; ++i) cases.push_back(space_.draw(random));
    // Short ones first, so that a fault is met near its simplest form.
    std::ranges::stable_sort(cases, {}, &test_case::length);
    for (const test_case& recipe : cases) {
      if (verdict result = try_case(recipe); result.failed())
        return simplest(recipe, std::move(result));
    }
    return {};
  }

 private:
  [[nodiscard]] std::string describe_call(const test_case& recipe) const {
    std::string text = "  " + title() + ", n = " + std::to_string(recipe.length);
    if (recipe.width != 0) {
      text += ", rows = " + std::to_string(recipe.length / recipe.width) +
              ", width = " + std::to_string(recipe.width);
    }
    if (needs_of(who_).k) text += ", k = " + std::to_string(recipe.k);
    text += limits_.in_place ? ", in place\n" : "\n";
    if (who_.source.legend != nullptr) text += "  " + std::string(who_.source.legend) + "\n";
    if (recipe.length == 0)
      text += "  if the function need not take an empty input, set min_length = 1\n";
    return text;
  }

  [[nodiscard]] verdict simplest(const test_case& failing, verdict failure) const {
    const auto simpler_than = [&](const test_case& recipe) {
      return device_is_lost() ? std::vector<test_case>() : space_.simpler_than(recipe);
    };
    const auto fails = [&](const test_case& recipe) {
      const verdict result = try_case(recipe);
      if (result.failed()) failure = result;
      return result.failed();
    };
    if (!shrink(failing, simpler_than, fails))
      failure.report += "\nShrinking stopped at its limit, so a simpler case may fail too.\n";
    return failure;
  }

  const candidate& who_;
  testing::options limits_;
  case_space space_;
  std::string test_name_;
};

/// A replay skips every verification but one. If it skipped them all, the run must not pass.
struct replay_watch {
  bool matched = false;

  ~replay_watch() {
    if (matched) return;
    constexpr int all_skipped = 4;  // Catch2's own status for that.
    std::cout << "No verification that ran matches the replay token.\n" << std::flush;
    std::_Exit(all_skipped);
  }
};

}  // namespace

examination examine(const candidate& who, const testing::options& limits,
                    const std::string& test_name) {
  using outcome = examination::outcome;
  require_suitable(who, limits);
  const examiner exam(who, limits, test_name);
  const run_options& run = run_options::of_this_run();
  if (run.replay) {
    static replay_watch watch;
    if (!exam.is_for(*run.replay)) return {outcome::not_the_replayed_case, exam.title()};
    watch.matched = true;
  }

  require_no_earlier_fault();
  const verdict result = run.replay ? exam.try_case(run.replay->recipe) : exam.search(run);
  // Printed here, since Catch2 would break the command into lines.
  if (result.failed()) std::cout << "\n" + result.report + "\n" << std::flush;
  return {result.failed() ? outcome::failed : outcome::passed, exam.title()};
}

}  // namespace scanlab::detail::kit
