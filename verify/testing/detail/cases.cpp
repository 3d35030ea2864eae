#include <scanlab/testing/detail/cases.hpp>

#include <algorithm>
#include <bit>
#include <set>
#include <stdexcept>
#include <string>

namespace scanlab::detail::kit {
namespace {

using u64 = std::uint64_t;

/// The limit of a replay token.
constexpr u64 longest = case_fields.front().most;

void require_within(const char* name, u64 value, u64 least) {
  if (value >= least && value <= longest) return;
  throw std::invalid_argument("the option " + std::string(name) + " must be from " +
                              std::to_string(least) + " to " + std::to_string(longest));
}

}  // namespace

case_space::case_space(const testing::options& limits) : limits_(limits) {
  require_within("tile", limits.tile, 1);
  require_within("min_length", limits.min_length, 0);
  require_within("multiple_of", limits.multiple_of, 1);
  require_within("random_cases", limits.random_cases, 0);
  const u64 bound = std::min<u64>(limits.max_length, longest);
  least_ = rounded_up(limits.min_length);
  most_ = limits.powers_of_two ? std::bit_floor(bound) : bound - bound % limits.multiple_of;
  if (least_ > most_ || least_ % limits.multiple_of != 0) {
    throw std::invalid_argument(
        "no length meets all of min_length, max_length, multiple_of and powers_of_two");
  }
}

u64 case_space::rounded_up(u64 length) const {
  const u64 step = limits_.multiple_of;
  if (limits_.powers_of_two) return std::bit_ceil(std::max(length, step));
  return (length + step - 1) / step * step;
}

u64 case_space::allowed_near(u64 length) const {
  return std::clamp(rounded_up(length), least_, most_);
}

bool case_space::allows(const test_case& c) const {
  return c.length == allowed_near(c.length) && (c.skew == 0 || limits_.unaligned);
}

std::vector<test_case> case_space::at_edges() const {
  constexpr u64 short_runs = 3;
  constexpr u64 one_run = 0;
  const u64 tile = limits_.tile;
  // From 33 tiles on, a warp cannot look back at them all. From `tile` tiles on, one block cannot
  // scan their totals.
  std::set<u64> wanted{
      0, 1, 2, 3, (tiling::max_window + 1) * tile + 1, tile * tile + 1, (tile + 1) * tile + 1};
  for (const u64 edge : {warp, tile, 2 * tile}) wanted.insert({edge - 1, edge, edge + 1});

  std::vector<test_case> cases;
  for (const u64 length : wanted) {
    if (!cases.empty() && cases.back().length == allowed_near(length)) continue;
    cases.push_back({.length = allowed_near(length), .scatter = short_runs});
  }
  // A look-back goes past its first window only if an early tile is late, and a carry goes that
  // far only if no head stops it.
  const u64 three_windows = allowed_near(3 * tile * tiling::max_window + 1);
  for (const u64 scatter : {short_runs, one_run}) {
    cases.push_back({.length = three_windows, .scatter = scatter, .schedule = stalling_schedule});
  }
  return cases;
}

test_case case_space::draw(const dice& random, int size) const {
  constexpr u64 usual_items = 2048;
  const u64 most_tiles = std::clamp<u64>(usual_items / limits_.tile, 3, 2 * tiling::max_window + 2);
  test_case c;
  draw_input(random, tiling{static_cast<int>(limits_.tile)}, most_tiles, size, c);
  c.length =
      allowed_near(least_ + c.length > most_ ? random.between(least_, most_)
                                             : least_ / limits_.tile * limits_.tile + c.length);
  c.skew = limits_.unaligned && !random.one_in(3) ? random.between(1, most_seed) : 0;
  // A look-back by blockIdx, as CUB's is, may rely on the order of launch.
  draw_schedule(random, /*any_launch_order=*/false, c);
  return c;
}

std::vector<test_case> case_space::simpler_than(const test_case& c) const {
  std::vector<test_case> simpler;
  for (test_case each : simpler_cases(c)) {
    const bool was_shorter = each.length < c.length;
    each.length = allowed_near(each.length);
    if (was_shorter && each.length == c.length) continue;
    if (simpler.empty() || simpler.back() != each) simpler.push_back(each);
  }
  // Fewer bits of these values may hide the fault, where fewer bits of others would not.
  constexpr u64 other_values = 4;
  for (const u64 bits : {1, 4}) {
    for (u64 values = 0; values < other_values && bits < c.bits; ++values) {
      simpler.push_back(c);
      simpler.back().bits = bits;
      simpler.back().values = values;
    }
  }
  return simpler;
}

}  // namespace scanlab::detail::kit
