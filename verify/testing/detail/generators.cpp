#include <scanlab/testing/detail/generators.hpp>

#include <algorithm>

namespace scanlab::detail::kit {
namespace {

using u64 = std::uint64_t;

/// Some full tiles, then a last one that ends on or beside an edge.
u64 draw_length(const dice& random, tiling used, u64 most) {
  const u64 tile = tile_size(used);
  const u64 chunk = used.items_per_thread;
  const u64 windows = random.beside(random.between(1, 2) * used.window);
  const u64 full = random.one_in(8)
                       ? 0
                       : random.one_of({1, 2, 3, windows, windows, random.between(1, most), most});
  const u64 edge =
      random.one_of({1, chunk, warp, warp * chunk, tile, tile, random.between(1, tile)});
  return std::min(full, most) * tile + std::min(random.beside(edge), tile);
}

/// No marks, all marks, short runs, runs that span tiles, and runs that start on a tile's edge.
void draw_marks(const dice& random, tiling used, test_case& c) {
  const u64 tile = tile_size(used);
  const u64 chunk = used.items_per_thread;
  if (random.one_in(2))
    c.period = random.one_of({1, chunk, warp * chunk, tile, tile, random.beside(tile), 2 * tile});
  if (random.one_in(c.period == 0 ? 8 : 2)) return;
  c.scatter = random.one_of({2, 3, 16, tile + 1, 3 * tile});
}

}  // namespace

void draw_tiling(const dice& random, test_case& c) {
  const u64 kind = random.between(1, 11);
  c.threads = kind <= 5    ? random.between(1, 5)
              : kind <= 8  ? random.beside(random.one_of({warp, warp, 2 * warp}))
              : kind <= 10 ? random.between(6, 4 * warp)
                           : tiling::max_threads - random.between(0, 1);
  c.items = random.one_in(12) ? random.between(1, tiling::max_items_per_thread)
                              : random.one_of({1, 1, 2, 3, 4, 5, 16});
  c.window = random.one_in(3) ? tiling::max_window
                              : random.one_of({1, 2, 3, random.between(1, tiling::max_window)});
}

void draw_input(const dice& random, tiling used, u64 most_tiles, int size, test_case& c) {
  c.length = draw_length(random, used, std::max<u64>(most_tiles * size / usual_size, 2));
  if (size < 4) c.length = std::min(size, 1);
  draw_marks(random, used, c);
  c.values = random.between(0, most_seed);
  c.bits = random.one_in(4) ? random.between(1, 8) : 64;
  c.choices = random.between(0, 0xff);
}

void draw_schedule(const dice& random, bool any_launch_order, test_case& c) {
  c.schedule = random.between(0, any_launch_order ? shuffled_schedule : stalling_schedule);
  c.seed = random.between(0, most_seed);
}

std::vector<test_case> on_smaller_tiles(const test_case& c,
                                        const std::function<tiling(const test_case&)>& used_for) {
  std::vector<test_case> simpler;
  const tiling used = used_for(c);
  const u64 before = tile_size(used);
  const auto add = [&](u64 threads, u64 items) {
    test_case smaller = c;
    smaller.threads = threads;
    smaller.items = items;
    const u64 after = tile_size(used_for(smaller));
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

std::vector<test_case> simpler_cases(const test_case& c, const std::vector<test_case>& reshaped) {
  std::vector<test_case> simpler;
  const auto add = [&](u64 test_case::* field, u64 value) {
    if (c.*field == value) return;
    simpler.push_back(c);
    simpler.back().*field = value;
  };
  for (const auto field : {&test_case::used, &test_case::graph, &test_case::skew,
                           &test_case::schedule, &test_case::period, &test_case::scatter}) {
    add(field, 0);
  }
  simpler.insert(simpler.end(), reshaped.begin(), reshaped.end());
  for (const u64 length : values_below(c.length, 0)) add(&test_case::length, length);
  for (const u64 length : values_below(c.length, 1)) {
    add(&test_case::length, length);
    simpler.back().first += c.length - length;
  }
  for (u64 bit = 1; bit != 0; bit *= 2) add(&test_case::choices, c.choices & ~bit);
  for (const auto field : {&test_case::period, &test_case::scatter, &test_case::bits}) {
    for (const u64 value : values_below(c.*field, 1)) add(field, value);
  }
  add(&test_case::window, tiling::max_window);
  add(&test_case::values, 0);
  add(&test_case::seed, 0);
  return simpler;
}

}  // namespace scanlab::detail::kit
