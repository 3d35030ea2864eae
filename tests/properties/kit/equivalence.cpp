#include "tests/properties/kit/equivalence.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <limits>
#include <utility>

#include "verify/emulator/host/control.hpp"

namespace scanlab::testing {
namespace {

using test_body = void (*)(const equivalence&);

subjects plain_subjects(const equivalence& spec) {
  return subjects::of(spec.algorithm).over({spec.plain_algebra}).except(method::cpu);
}

void random_cases(const equivalence& spec) {
  constexpr int count = 40;
  for_all(subjects::of(spec.algorithm).except(method::cub), spec.equals_reference, count);
}

void witness_cases(const equivalence& spec) {
  for_all(subjects::of(spec.algorithm).in({method::cub}), spec.equals_reference);
}

/// More tiles than a look-back window holds, as a policy with no tiling cuts them. The tiles of a
/// long input are larger, so the optimized tier gets those too.
void shipped_cases(const equivalence& spec) {
  constexpr std::size_t tiles = tiling::max_window + 3;
  const auto cases = [&](const subject& who) {
    std::vector<test_case> made{case_of_tiles(who, tiles, std::nullopt)};
    if (who.tier == method::optimized) {
      const tiling largest = detail::optimized::tiling_for(
          spec.tuned_as, std::numeric_limits<std::size_t>::max(), spec.item_bytes, compute_major());
      made.push_back(case_of_tiles(who, tiles, largest));
    }
    return made;
  };
  for_each(plain_subjects(spec).except(method::cub), cases, spec.equals_reference);
}

/// Turns the emulator's counters on for as long as it lives.
class counting {
 public:
  counting() { count(true); }
  ~counting() { count(false); }
  counting(const counting&) = delete;
  counting& operator=(const counting&) = delete;

  /// The most windows that one look-back has crossed since the last call.
  [[nodiscard]] std::uint64_t take_most_windows() const {
    std::uint64_t most = 0;
    for (const emulator::kernel_counters& each : emulator::take_counters()) {
      most = std::max(most, each.look_back_windows);
    }
    return most;
  }

 private:
  static void count(bool enabled) {
    emulator::options chosen = emulator::configuration();
    chosen.counters = enabled;
    emulator::configure(chosen);
  }
};

/// Ordinary runs almost never look back past one full window. Stalled tiles make them.
void stalled_cases(const equivalence& spec) {
  constexpr std::size_t tiles = 100;
  constexpr std::uint64_t seeds = 3;
  const auto cases = [&](const subject& who) {
    std::vector<test_case> made(seeds, case_of_tiles(who, tiles, tiling{2, 1}));
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      made[seed].schedule = stalling_schedule;
      made[seed].seed = seed;
    }
    return made;
  };
  for_each_far_look_back(plain_subjects(spec).in({method::optimized}), cases,
                         spec.equals_reference);
}

/// Few and short enough for compute-sanitizer's slowest tool.
void sanitizer_cases(const equivalence& spec) {
  const auto cases = [](const subject& who) {
    test_case ragged = case_of_tiles(who, 3, tiling{40, 3});
    ragged.skew = 1;
    ragged.choices = 1;
    return std::vector{case_of_tiles(who, 2, std::nullopt), ragged};
  };
  for_each(plain_subjects(spec).except(method::cub), cases, spec.equals_reference);
}

class invoker : public Catch::ITestInvoker {
 public:
  invoker(test_body body, equivalence spec) : body_(body), spec_(std::move(spec)) {}
  void invoke() const override { body_(spec_); }

 private:
  test_body body_;
  equivalence spec_;
};

}  // namespace

equivalence_tests::equivalence_tests(const equivalence& spec) {
  const auto add = [&](const char* claim, const char* tag, test_body body) {
    const std::string name = std::string(spec.algorithm) + ": " + claim;
    const std::string tags = spec.tag + tag;
    const Catch::AutoReg added(Catch::Detail::make_unique<invoker>(body, spec),
                               {__FILE__, __LINE__}, {}, {name, tags});
  };
  add("every tier equals the reference", "[random]", random_cases);
  add("every tier equals the reference in a few short cases", "[sanitize]", sanitizer_cases);
  add("the shipped tuning equals the reference across 35 tiles", "[shipped]", shipped_cases);
  if (spec.looks_back) add("a look-back may cross several windows", "[windows]", stalled_cases);
  if (spec.has_witness) add("the stock library equals the reference", "[witness]", witness_cases);
}

void for_each_far_look_back(const subjects& all, const cases_for& cases, const law& claim) {
  const counting counters;
  for_each(all, cases, claim);
  const std::uint64_t most_windows = counters.take_most_windows();
  if (emulator::is_emulated() && !run_is_narrowed()) CHECK(most_windows > 1);
}

test_case case_of_tiles(const subject& who, std::size_t tiles, std::optional<tiling> shape) {
  const std::size_t tile = tile_size(who.tiling_used(shape));
  test_case made{.length = tiles * tile - tile / 3, .period = 7 * tile, .scatter = tile + 1};
  if (shape) made.set_shape(*shape);
  return made;
}

int compute_major() {
  constexpr const char* action = "looking for a GPU";
  int device = 0;
  int major = 0;
  check_cuda(cudaGetDevice(&device), action);
  check_cuda(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device), action);
  return major;
}

}  // namespace scanlab::testing
