#include "tests/properties/kit/search.hpp"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "verify/testing/detail/generators.hpp"

namespace scanlab::testing {
namespace {

using u64 = std::uint64_t;

/// These may only be thrown while RapidCheck runs a generator.
const dice rapidcheck_dice{[](u64 least, u64 most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}};

/// Large items make slow kernels, so they get fewer threads and tiles.
u64 weight_of(const subject& who) { return 1 + who.algebra->in.size / 64; }

/// Mostly tiny tiles, so that a short input has many; then ragged warps, and several warps.
void draw_tiling(const dice& random, const subject& who, test_case& c) {
  const u64 kind = random.between(1, 12);
  if (kind == 1 || !who.takes_tiling()) return;
  c.threads = kind <= 6    ? random.between(1, 5)
              : kind <= 9  ? random.beside(random.one_of({warp, warp, 2 * warp}))
              : kind <= 11 ? random.between(6, 4 * warp)
                           : tiling::max_threads - random.between(0, 1);
  c.items = random.one_in(12) ? random.between(1, tiling::max_items_per_thread)
                              : random.one_of({1, 1, 2, 3, 4, 5, 16});
  c.window = random.one_in(3) ? tiling::max_window
                              : random.one_of({1, 2, 3, random.between(1, tiling::max_window)});
  if (weight_of(who) > 1) {
    c.threads = std::min(c.threads, warp + 2);
    c.items = std::min<u64>(c.items, 2);
  }
}

/// Enough for a look-back of three windows where tiles are small, and a few where they are not.
u64 most_tiles(const subject& who, tiling used) {
  constexpr u64 budget = 72;
  const u64 warps = (used.threads + warp - 1) / warp;
  const u64 cost = warps * (1 + used.items_per_thread / 8) * weight_of(who);
  return std::max<u64>(budget / cost, 3);
}

test_case draw_case(const dice& random, const subject& who) {
  test_case c;
  draw_tiling(random, who, c);
  const tiling used = who.tiling_used(c.shape());
  draw_input(random, used, most_tiles(who, used), c);
  c.skew = random.one_in(2) ? random.between(1, most_seed) : 0;
  c.used = random.one_in(6) ? 1 : 0;
  c.graph = random.one_in(6) && who.must_meet(demand::graph_capture) ? 1 : 0;
  c.schedule =
      random.between(0, schedules.size() - (who.must_meet(demand::any_launch_order) ? 1 : 2));
  c.seed = random.between(0, most_seed);
  return c;
}

/// The same number of tiles and runs, on smaller tiles: most faults are faults at any size.
std::vector<test_case> on_smaller_tiles(const subject& who, const test_case& c) {
  std::vector<test_case> simpler;
  if (!who.takes_tiling()) return simpler;
  const tiling used = who.tiling_used(c.shape());
  const u64 before = tile_size(used);
  const auto add = [&](u64 threads, u64 items) {
    test_case smaller = c;
    smaller.threads = threads;
    smaller.items = items;
    const u64 after = tile_size(who.tiling_used(smaller.shape()));
    if (after >= before) return;
    for (u64* scaled : {&smaller.length, &smaller.period, &smaller.scatter}) {
      *scaled = (*scaled * after + before - 1) / before;
    }
    simpler.push_back(smaller);
  };
  for (const u64 items : values_below(used.items_per_thread, 1)) add(used.threads, items);
  for (const u64 threads : values_below(used.threads, 1)) add(threads, used.items_per_thread);
  return simpler;
}

void search(const subject& who, const rc::Gen<test_case>& cases, u64 seed, int count,
            const case_test& holds) {
  const auto shrinkable = rc::gen::shrink(rc::gen::noShrink(cases), [&](const test_case& c) {
    return rc::seq::fromContainer(simpler_cases(c, on_smaller_tiles(who, c)));
  });
  // rc::check takes its seed and count from the environment alone; this is the call beneath it.
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result =
      rc::detail::checkProperty(rc::detail::toProperty([&] { return holds(*shrinkable); }), {},
                                {.seed = seed, .maxSuccess = count}, silent, {});
  if (result.is<rc::detail::Error>() || result.is<rc::detail::GaveUpResult>()) {
    throw std::logic_error("RapidCheck could not make the cases");
  }
}

}  // namespace

void search_random_cases(const subject& who, u64 seed, int count, const case_test& holds) {
  int tried = 0;
  bool any_failed = false;
  search(who, rc::gen::exec([&] { return draw_case(rapidcheck_dice, who); }), seed, count,
         [&](const test_case& c) {
           ++tried;
           const bool held = holds(c);
           any_failed |= !held;
           return held;
         });
  if (!any_failed && tried < count) throw std::logic_error("the generator of cases threw");
}

void shrink_failure(const subject& who, const test_case& failed, const case_test& holds) {
  search(who, rc::gen::just(failed), 0, 1, holds);
}

}  // namespace scanlab::testing
