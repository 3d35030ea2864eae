#include "tests/properties/kit/equivalence.hpp"

#include <limits>

#include "verify/emulator/host/control.hpp"

namespace scanlab::testing {
namespace {

subjects gpu_tiers(std::string_view algorithm, const tuned_for& tuning) {
  return subjects::of(algorithm).over({tuning.algebra}).except(method::cpu).except(method::cub);
}

bool has_tuning(const subject& who) {
  return traits_of(who.tier).tier == method::optimized && who.takes_tiling();
}

}  // namespace

void for_short_cases(std::string_view algorithm, const law& claim, const tuned_for& tuning) {
  const auto cases = [](const subject& who) {
    test_case ragged = case_of_tiles(who, 3, tiling{40, 3});
    ragged.skew = 1;
    ragged.choices = 1;
    return std::vector{case_of_tiles(who, 2), ragged};
  };
  for_each(gpu_tiers(algorithm, tuning), cases, claim);
}

void for_shipped_tiles(std::string_view algorithm, const law& claim, const tuned_for& tuning) {
  // More than a look-back window holds. A long input has larger tiles, so those are tried too.
  constexpr std::size_t tiles = tiling::max_window + 3;
  const tiling largest = detail::optimized::tiling_for(
      tuning.tuned_as, std::numeric_limits<std::size_t>::max(), tuning.item_bytes, compute_major());
  const auto cases = [&](const subject& who) {
    std::vector made{case_of_tiles(who, tiles)};
    if (has_tuning(who)) made.push_back(case_of_tiles(who, tiles, largest));
    return made;
  };
  for_each(gpu_tiers(algorithm, tuning), cases, claim);
}

void for_stalled_tiles(const subjects& all, const law& claim, std::uint64_t bits) {
  const auto cases = [&](const subject& who) {
    std::vector made(has_tuning(who) ? 4 : 0, case_of_tiles(who, 100, tiling{2, 1}));
    for (std::uint64_t seed = 0; seed < made.size(); ++seed) {
      made[seed].schedule = seed < 3 ? stalling_schedule : shuffled_schedule;
      made[seed].seed = seed;
      made[seed].bits = bits;
    }
    return made;
  };
  std::uint64_t most_windows = 0;
  for_each(all.in({method::optimized, method::cub_lookback}), cases, [&](trial& trial) {
    // This lasts until the case ends.
    emulator::options counting = emulator::configuration();
    counting.counters = true;
    emulator::configure(counting);
    claim(trial);
    for (const emulator::kernel_counters& each : emulator::take_counters())
      most_windows = std::max(most_windows, each.look_back_windows);
  });
  if (emulator::is_emulated() && chosen_tier().empty()) CHECK(most_windows > 1);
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
