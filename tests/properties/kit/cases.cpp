#include "tests/properties/kit/cases.hpp"

#include "verify/testing/detail/run_options.hpp"

namespace scanlab::testing {
namespace {

using u64 = std::uint64_t;

test_case draw_case(const dice& random, const subject& who, int size) {
  test_case c;
  if (!random.one_in(12) && who.takes_tiling()) draw_tiling(random, c);
  // Large items make slow kernels, so they get fewer threads and tiles.
  const u64 weight = 1 + who.algebra->in.size / 64;
  if (weight > 1) {
    c.threads = std::min(c.threads, warp + 2);
    c.items = std::min<u64>(c.items, 2);
  }
  // Enough for a look-back of three windows where tiles are small, and a few where they are not.
  constexpr u64 budget = 72;
  const tiling used = who.tiling_used(c.shape());
  const u64 cost = (used.threads + warp - 1) / warp * (1 + used.items_per_thread / 8) * weight;
  draw_input(random, used, std::max<u64>(budget / cost, 3), size, c);
  // The stock library's tiles are large, and slow to emulate.
  if (who.tier == method::cub && !random.one_in(4)) c.length %= warp * warp;
  c.skew = random.one_in(2) ? random.between(1, most_seed) : 0;
  c.used = random.one_in(6) ? 1 : 0;
  c.graph = random.one_in(6) && who.must_meet(demand::graph_capture) ? 1 : 0;
  draw_schedule(random, who.must_meet(demand::any_launch_order), c);
  return c;
}

rc::Gen<test_case> cases_by(const subject& who, const std::function<test_case(u64, int)>& draw) {
  const auto used_for = [=](const test_case& c) { return who.tiling_used(c.shape()); };
  const auto simpler = [=](const test_case& c) {
    return who.takes_tiling() ? simpler_cases(c, on_smaller_tiles(c, used_for)) : simpler_cases(c);
  };
  return case_gen(draw, simpler).as("case");
}

}  // namespace

rc::Gen<test_case> random_cases(const subject& who) {
  return cases_by(who, [=](u64 seed, int size) {
    // RapidCheck gives every property the same seeds. Each subject makes other cases of them.
    const u64 own = run_options{seed}.seed_for(static_cast<u64>(who.tier), who.algebra->name);
    return draw_case(dice::seeded(own), who, size);
  });
}

rc::Gen<test_case> starting_from(const subject& who, const test_case& failed) {
  return cases_by(who, [=](u64 /*seed*/, int /*size*/) { return failed; });
}

test_case case_of_tiles(const subject& who, std::size_t tiles, std::optional<tiling> shape) {
  const std::size_t tile = tile_size(who.tiling_used(shape));
  test_case made{.length = tiles * tile - tile / 3, .period = 7 * tile, .scatter = tile + 1};
  if (shape) made.set_shape(*shape);
  return made;
}

}  // namespace scanlab::testing
