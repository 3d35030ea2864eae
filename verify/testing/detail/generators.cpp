#include <scanlab/testing/detail/generators.hpp>

#include <algorithm>

#include <scanlab/testing/detail/items.hpp>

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

dice dice::seeded(u64 seed) {
  return {[seed, throws = u64{0}](u64 least, u64 most) mutable {
    return least + random_at(seed, throws++) % (most - least + 1);
  }};
}

bool dice::one_in(u64 n) const { return between(1, n) == 1; }

u64 dice::one_of(std::initializer_list<u64> values) const {
  return values.begin()[between(0, values.size() - 1)];
}

u64 dice::beside(u64 edge) const { return std::max<u64>(edge + between(0, 2), 1) - 1; }

void draw_input(const dice& random, tiling used, u64 most_tiles, test_case& c) {
  c.length = draw_length(random, used, most_tiles);
  draw_marks(random, used, c);
  c.values = random.between(0, most_seed);
  c.bits = random.one_in(4) ? random.between(1, 8) : 64;
  c.choices = random.between(0, 0xff);
}

std::vector<u64> values_below(u64 value, u64 least) {
  std::vector<u64> values;
  for (u64 step = value > least ? value - least : 0; step > 0; step /= 2) {
    values.push_back(value - step);
  }
  return values;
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
