// The vector clocks agree with a plain table of times.
#include <algorithm>
#include <array>
#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <random>
#include <vector>

#include "verify/emulator/checkers/clock.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::array<std::uint32_t, 6> blocks{0, 1, 2, 7, 1000, 0xffffffff};
constexpr std::uint32_t threads = 96;

struct modelled_clock {
  vector_clock clock;
  std::array<std::array<logical_time, threads>, blocks.size()> times{};

  void join(const modelled_clock& other) {
    clock.join(other.clock);
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      std::ranges::transform(times[block], other.times[block], times[block].begin(),
                             std::ranges::max);
    }
  }

  [[nodiscard]] bool agrees() const {
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      for (std::uint32_t thread = 0; thread < threads; ++thread) {
        const logical_time time = times[block][thread];
        if (clock.covers(blocks[block], thread, time)) return false;
        if (time > 0 && !clock.covers(blocks[block], thread, time - 1)) return false;
      }
    }
    return true;
  }
};

modelled_clock random_entry(std::mt19937& random) {
  const std::size_t block = random() % blocks.size();
  const logical_time time = random() % 100;
  modelled_clock made;
  if (random() % 4 == 0) {
    made.clock = vector_clock::of_block(blocks[block], time);
    made.times[block].fill(time);
    return made;
  }
  const std::uint32_t warp = random() % (threads / 32);
  const std::uint32_t lanes = random();
  made.clock = vector_clock::of_lanes(blocks[block], warp, lanes, time);
  for (std::uint32_t lane = 0; lane < 32; ++lane) {
    made.times[block][32 * warp + lane] = (lanes >> lane & 1) * time;
  }
  return made;
}

TEST_CASE("a join knows exactly what either side knew") {
  std::mt19937 random(Catch::getSeed());
  std::vector<modelled_clock> clocks(8);
  for (int step = 0; step < 500; ++step) {
    modelled_clock& chosen = clocks[random() % clocks.size()];
    if (random() % 8 == 0) chosen = {};
    chosen.join(random() % 2 == 0 ? random_entry(random) : clocks[random() % clocks.size()]);
    REQUIRE(chosen.agrees());
  }
}

TEST_CASE("a join that teaches nothing keeps the clock, so later joins stay cheap") {
  vector_clock early = vector_clock::of_block(1, 5);
  early.join(vector_clock::of_block(2, 5));
  vector_clock late = early;
  late.join(vector_clock::of_block(3, 5));
  early.join(late);
  CHECK(early.is_same(late));
}

}  // namespace
}  // namespace scanlab::emulator
