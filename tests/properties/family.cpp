#include "tests/properties/family.hpp"

#include <algorithm>
#include <array>

#include "verify/algorithms/compact.hpp"
#include "verify/algorithms/fixup.hpp"
#include "verify/algorithms/recurrence.hpp"
#include "verify/algorithms/reduce.hpp"
#include "verify/algorithms/reduce_by_key.hpp"
#include "verify/algorithms/run_length.hpp"
#include "verify/algorithms/scan.hpp"
#include "verify/algorithms/segmented_reduce.hpp"
#include "verify/algorithms/segmented_scan.hpp"
#include "verify/algorithms/spmv.hpp"

namespace scanlab::testing {
namespace {

call starting_at(const std::optional<items>& init, bool exclusive = false, std::size_t width = 0) {
  return {.init = init ? init->at(0) : nullptr, .exclusive = exclusive, .width = width};
}

/// A reversed output is filled from its end, so it gets no spare item there.
template <class Description>
room room_for(std::size_t results) {
  return Description::name.starts_with("reverse_") ? room{results} : room::of(results);
}

template <class Description>
outcome scan_as(const runner& who, const std::vector<items>& inputs, const scan_options& how,
                std::size_t width = 0) {
  const room out =
      room_for<Description>(inputs.back().size()).in_place_if(how.in_place, inputs.size() - 1);
  return outcome_of<Description>(who, inputs, {out}, starting_at(how.init, how.exclusive, width));
}

template <class Description>
items recurrence_as(const runner& who, std::size_t width, const items& a, const items& b,
                    const recurrence_options& how) {
  const room x =
      room_for<Description>(b.size()).in_place_if(how.over.has_value(), how.over.value_or(0));
  return outcome_of<Description>(who, {a, b}, {x}, starting_at(how.init, false, width)).result();
}

}  // namespace

scan_options choose_scan_options(trial& trial) {
  scan_options how;
  how.exclusive = trial.choose("exclusive");
  if (how.exclusive || trial.choose("inclusive, from an initial value", demand::inclusive_init)) {
    how.init = trial.initial_value();
  }
  how.in_place = trial.types().in.size == trial.types().out.size && trial.choose("in place");
  return how;
}

items scan(const runner& who, const items& in, const scan_options& how) {
  return scan_as<scan_call>(who, {in}, how).result();
}

items scan_by_flags(const runner& who, const items& flags, const items& in,
                    const scan_options& how) {
  return scan_as<scan_by_flags_call>(who, {flags, in}, how).result();
}

items scan_by_keys(const runner& who, const items& keys, const items& in, const scan_options& how) {
  return scan_as<scan_by_keys_call>(who, {keys, in}, how).result();
}

items scan_by_rows(const runner& who, std::size_t width, const items& in, const scan_options& how) {
  return scan_as<scan_by_rows_call>(who, {in}, how, width).result();
}

outcome scan_by_offsets(const runner& who, const numbers& offsets, const items& in,
                        const scan_options& how) {
  return scan_as<scan_by_offsets_call>(who, {items::of(who.algebra->key, offsets), in}, how);
}

items flipped(const items& in) {
  items out(in.type(), in.size());
  for (std::size_t i = 0; i < in.size(); ++i)
    std::copy_n(in.at(i), in.type().size, out.at(in.size() - 1 - i));
  return out;
}

items reverse_scan(const runner& who, const items& in, const scan_options& how) {
  return flipped(scan_as<reverse_scan_call>(who, {flipped(in)}, how).result());
}

items reverse_scan_by_rows(const runner& who, std::size_t width, const items& in,
                           const scan_options& how) {
  return flipped(scan_as<reverse_scan_by_rows_call>(who, {flipped(in)}, how, width).result());
}

items reverse_scan_by_keys(const runner& who, const items& keys, const items& in,
                           const scan_options& how) {
  return flipped(
      scan_as<reverse_scan_by_keys_call>(who, {flipped(keys), flipped(in)}, how).result());
}

row_shape choose_row_shape(trial& trial) {
  const auto random = trial.random_sequence();
  const std::size_t length = trial.length();
  const std::size_t tile = tile_size(trial.tiling_used());
  const std::size_t any = 1 + random(0) % (length / 2 + 1);
  const std::array<std::size_t, 12> widths{1,        2,    3,        7,   61,  64,
                                           tile - 1, tile, tile + 1, any, any, length};
  const std::size_t width = std::clamp<std::size_t>(widths.at(random(1) % widths.size()), 1,
                                                    length > 0 ? length : tile + 1);
  trial.note("width", std::vector{width});
  return {width, length / width * width};
}

numbers choose_offsets(trial& trial) {
  const std::vector<bool> marked = trial.marks();
  const bool inverted = trial.choose("mostly empty segments");
  numbers offsets{0};
  for (std::size_t step = 0; step < trial.length(); ++step) {
    if (marked[step] != inverted || step + 1 == trial.length())
      offsets.push_back(static_cast<number>(step + 1 - offsets.size()));
  }
  trial.note("offsets", trial.as_keys(offsets));
  return offsets;
}

numbers spoilt(trial& trial, numbers offsets) {
  constexpr number far_outside = 2'000'000'000;
  const auto random = trial.random_sequence();
  const number end = offsets.back();
  const numbers others{-1, 0, 1, end, end + 1, far_outside, -far_outside};
  for (std::size_t k = trial.choose("two wrong offsets") ? 2 : 1; k > 0; --k)
    offsets[random(2 * k) % offsets.size()] = others[random(2 * k + 1) % others.size()];
  trial.note("spoilt offsets", trial.as_keys(offsets));
  return offsets;
}

items reduce_by_rows(const runner& who, std::size_t width, const items& in,
                     const std::optional<items>& init) {
  const room totals = room::of(in.size() / std::max<std::size_t>(width, 1));
  return outcome_of<reduce_by_rows_call>(who, {in}, {totals}, starting_at(init, false, width))
      .result();
}

outcome reduce_by_offsets(const runner& who, const numbers& offsets, const items& in,
                          const std::optional<items>& init) {
  return outcome_of<reduce_by_offsets_call>(who, {items::of(who.algebra->key, offsets), in},
                                            {room::of(offsets.size() - 1)}, starting_at(init));
}

items recurrence(const runner& who, std::size_t width, const items& a, const items& b,
                 const recurrence_options& how) {
  return recurrence_as<recurrence_call>(who, width, a, b, how);
}

items reverse_recurrence(const runner& who, std::size_t width, const items& a, const items& b,
                         const recurrence_options& how) {
  return flipped(recurrence_as<reverse_recurrence_call>(who, width, flipped(a), flipped(b), how));
}

items reduce(const runner& who, const items& in, const std::optional<items>& init) {
  return outcome_of<reduce_call>(who, {in}, {room::of(1)}, starting_at(init)).result();
}

items transform_reduce(const runner& who, const items& in, const std::optional<items>& init) {
  return outcome_of("transform_reduce", reduce_call::arrays, who, {in}, {room::of(1)},
                    starting_at(init))
      .result();
}

items inner_product(const runner& who, const items& a, const items& b,
                    const std::optional<items>& init) {
  return outcome_of<inner_product_call>(who, {a, b}, {room::of(1)}, starting_at(init)).result();
}

outcome compact(const runner& who, const items& in, maybe_room size, bool in_place) {
  return outcome_of<compact_call>(who, {in},
                                  {room::up_to(size.value_or(in.size())).in_place_if(in_place, 0)});
}

outcome partition(const runner& who, const items& in, std::size_t kept_room,
                  std::size_t rest_room) {
  workspace memory(who);
  const untyped_span rest = memory.output("rest", in.type(), rest_room);
  const call with{{memory.input("in", in), memory.output("kept", in.type(), kept_room),
                   memory.output("count", count_type, 1), rest}};
  outcome made{{}, memory.run(compact_call::name, with)};
  made.outputs.emplace_back("count", memory.read(with.arrays[2]));
  made.outputs.emplace_back("kept", memory.read(with.arrays[1], made.count()));
  made.outputs.emplace_back("rest", memory.read(rest, in.size() - made.count()));
  return made;
}

outcome run_length(const runner& who, const items& in, maybe_room size) {
  const room runs = room::up_to(size.value_or(in.size()));
  return outcome_of<run_length_call>(who, {in}, {runs, runs});
}

outcome reduce_by_key(const runner& who, const items& keys, const items& values, maybe_room size) {
  const room runs = room::up_to(size.value_or(keys.size()));
  return outcome_of<reduce_by_key_call>(who, {keys, values}, {runs, runs});
}

outcome fixup(const runner& who, const items& rows, const items& partials, const items& y) {
  return outcome_of<fixup_call>(who, {rows, partials, y}, {});
}

fixup_rows choose_rows(trial& trial) {
  const auto random = trial.random_sequence();
  const std::vector<bool> marked = trial.marks();
  fixup_rows made{numbers(trial.length()), 1};
  for (std::size_t i = 0; i < trial.length(); ++i) {
    if (i > 0 && marked[i]) made.y_size += 1 + random(i) % 2;
    made.rows[i] = static_cast<number>(made.y_size - 1);
  }
  if (trial.choose("falling rows")) {
    for (number& row : made.rows) row = static_cast<number>(made.y_size - 1) - row;
  }
  return made;
}

sparsity choose_sparsity(trial& trial) {
  constexpr std::size_t width = 37;
  const auto random = trial.random_sequence();
  sparsity a{choose_offsets(trial), {}, width};
  for (std::size_t row = 0; row + 1 < a.offsets.size(); ++row) {
    while (static_cast<number>(a.columns.size()) < a.offsets[row + 1])
      a.columns.push_back(static_cast<number>(random(row + a.columns.size()) % width));
  }
  trial.note("columns", trial.as_keys(a.columns));
  return a;
}

outcome spmv(const runner& who, const sparsity& a, const items& values, const items& x) {
  const std::size_t rows = a.offsets.size() - 1;
  const room y =
      is_excused(who.tier, "spmv", demand::exact_outputs) ? room{rows + 1} : room::of(rows);
  const item_type& index = who.algebra->key;
  outcome made = outcome_of<spmv_call>(
      who, {items::of(index, a.offsets), items::of(index, a.columns), values, x}, {y});
  made.outputs[0].second = made["y"].slice(0, rows);
  return made;
}

}  // namespace scanlab::testing
