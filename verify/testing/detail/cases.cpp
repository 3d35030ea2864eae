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

// Values of `test_case::scatter`.
constexpr u64 short_runs = 3;
constexpr u64 one_run = 0;

void require_within(const char* name, u64 value, u64 least) {
  if (value >= least && value <= longest) return;
  throw std::invalid_argument("the option " + std::string(name) + " must be from " +
                              std::to_string(least) + " to " + std::to_string(longest));
}

}  // namespace

case_space::case_space(const testing::options& limits, case_needs needs)
    : limits_(limits), needs_(needs), longest_(std::min<u64>(limits.max_length, longest)) {
  require_within("tile", limits.tile, 1);
  require_within("min_length", limits.min_length, 0);
  require_within("multiple_of", limits.multiple_of, 1);
  require_within("random_cases", limits.random_cases, 0);
  require_within("min_width", limits.min_width, 1);
  require_within("min_k", limits.min_k, 0);
  if (limits.min_k > limits.max_k) throw std::invalid_argument("min_k is more than max_k");
  const u64 bound = needs.matrix ? std::min<u64>(longest_, limits.max_width) : longest_;
  least_ = rounded_up(
      std::max(needs.matrix ? limits.min_width : limits.min_length, needs.k ? limits.min_k : 0));
  most_ = limits.powers_of_two ? std::bit_floor(bound) : bound - bound % limits.multiple_of;
  while (needs.matrix && least_ <= most_ && !can_fill(least_)) least_ = rounded_up(least_ + 1);
  if (least_ > most_ || least_ % limits.multiple_of != 0) {
    throw std::invalid_argument(
        std::string(needs.matrix ? "no width meets all of min_width, max_width, "
                                 : "no length meets all of ") +
        (needs.k ? "min_k, " : "") + "min_length, max_length, multiple_of and powers_of_two");
  }
}

u64 case_space::rounded_up(u64 width) const {
  const u64 step = limits_.multiple_of;
  if (limits_.powers_of_two) return std::bit_ceil(std::max(width, step));
  return (width + step - 1) / step * step;
}

u64 case_space::allowed_near(u64 width) const {
  return std::clamp(rounded_up(width), least_, most_);
}

bool case_space::can_fill(u64 width) const {
  return longest_ / width * width >= limits_.min_length;
}

test_case case_space::fitted(test_case c) const {
  if (needs_.matrix) {
    const auto rows_for = [](u64 length, u64 width) { return (length + width - 1) / width; };
    const u64 rows = rows_for(c.length, std::max<u64>(c.width, 1));
    c.width = can_fill(allowed_near(c.width)) ? allowed_near(c.width) : least_;
    c.length =
        c.width * std::clamp(rows, rows_for(limits_.min_length, c.width), longest_ / c.width);
  } else {
    c.length = allowed_near(c.length);
    c.width = 0;
  }
  const u64 most_k = std::min<u64>(limits_.max_k, needs_.matrix ? c.width : c.length);
  c.k = needs_.k ? std::clamp<u64>(c.k, limits_.min_k, most_k) : 0;
  return c;
}

bool case_space::allows(const test_case& c) const {
  return c == fitted(c) && (c.skew == 0 || limits_.unaligned) &&
         (c.digits == 0 || c.digits == needs_.digits);
}

std::vector<test_case> case_space::edges_of_array() const {
  const u64 tile = limits_.tile;
  // From 33 tiles on, a warp cannot look back at them all. From `tile` tiles on, one block cannot
  // scan their totals.
  std::set<u64> wanted{
      0, 1, 2, 3, (tiling::max_window + 1) * tile + 1, tile * tile + 1, (tile + 1) * tile + 1};
  for (const u64 edge : {warp, tile, 2 * tile}) wanted.insert({edge - 1, edge, edge + 1});

  std::vector<test_case> cases;
  cases.reserve(wanted.size() + 2);
  for (const u64 length : wanted) cases.push_back({.length = length, .scatter = short_runs});
  // A look-back goes past its first window only if an early tile is late, and a carry goes that
  // far only if no head stops it.
  const u64 three_windows = 3 * tile * tiling::max_window + 1;
  for (const u64 scatter : {short_runs, one_run}) {
    cases.push_back({.length = three_windows, .scatter = scatter, .schedule = stalling_schedule});
  }
  return cases;
}

std::vector<test_case> case_space::edges_of_matrix() const {
  const u64 tile = limits_.tile;
  std::vector<test_case> cases;
  const auto add = [&](u64 rows, u64 width, u64 schedule = 0) {
    cases.push_back(
        {.length = rows * width, .scatter = short_runs, .width = width, .schedule = schedule});
  };
  for (const u64 rows : {u64{0}, u64{1}, warp + 1, tile + 1}) {
    for (const u64 width : {1, 2, 7}) add(rows, width);
  }
  for (const u64 edge : {warp, tile, 2 * tile}) {
    for (const u64 width : {edge - 1, edge, edge + 1}) add(3, width);
  }
  add(warp + 1, warp + 1);
  // Rows, and then columns, that cross more tiles than a warp can look back at.
  const u64 past_a_window = (tiling::max_window + 1) * tile + 1;
  add(2, past_a_window, stalling_schedule);
  add(past_a_window, 2, stalling_schedule);
  return cases;
}

std::vector<test_case> case_space::at_edges() const {
  std::vector<test_case> cases;
  const auto add = [&](const test_case& wanted) {
    if (std::ranges::find(cases, fitted(wanted)) == cases.end()) cases.push_back(fitted(wanted));
  };
  for (test_case c : needs_.matrix ? edges_of_matrix() : edges_of_array()) {
    const u64 row = needs_.matrix ? c.width : c.length;
    const bool is_short = row <= 2 * limits_.tile + 1;
    // Many top-k kernels take time in proportion to k.
    for (const u64 k : {u64{1}, is_short ? row : u64{1}, u64{5}}) {
      c.k = k;
      add(c);
    }
    // The tolerance of a long input that rounds is too wide to show much.
    c.digits = needs_.digits;
    if (is_short || c.digits == fewer_digits) add(c);
  }
  return cases;
}

test_case case_space::draw(const dice& random, int size) const {
  constexpr u64 usual_items = 2048;
  const u64 tile = limits_.tile;
  const u64 most_tiles = std::clamp<u64>(usual_items / tile, 3, 2 * tiling::max_window + 2);
  test_case c;
  draw_input(random, tiling{static_cast<int>(tile)}, most_tiles, size, c);
  if (needs_.matrix) {
    c.width = allowed_near(random.one_of({random.between(1, 8), random.beside(warp),
                                          random.beside(tile), random.between(0, c.length)}));
  } else {
    c.length =
        least_ + c.length > most_ ? random.between(least_, most_) : least_ / tile * tile + c.length;
  }
  c.skew = limits_.unaligned && !random.one_in(3) ? random.between(1, most_seed) : 0;
  // A look-back by blockIdx, as CUB's is, may rely on the order of launch.
  draw_schedule(random, /*any_launch_order=*/false, c);
  if (needs_.k) {
    c.k = random.one_of({random.between(0, 8), random.beside(warp), random.between(1, tile + 1)});
  }
  if (needs_.digits != 0 && random.one_in(2)) c.digits = needs_.digits;
  return fitted(c);
}

std::vector<test_case> case_space::simpler_than(const test_case& c) const {
  std::vector<test_case> reshaped;
  if (c.digits != 0) reshaped.emplace_back(c).digits = 0;
  for (const u64 k : values_below(c.k, limits_.min_k)) reshaped.emplace_back(c).k = k;
  for (const u64 width : values_below(c.width, least_)) {
    reshaped.emplace_back(c).width = width;
    reshaped.back().length = c.length / c.width * width;
  }
  std::vector<test_case> simpler;
  for (const test_case& wanted : simpler_cases(c, reshaped)) {
    const test_case each = fitted(wanted);
    const bool is_smaller = each.length < c.length || each.width < c.width;
    if (each == c || (wanted.length < c.length && !is_smaller)) continue;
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
