#include "tests/properties/family.hpp"

#include <algorithm>
#include <cstring>

#include "verify/algorithms/compact.hpp"
#include "verify/algorithms/fixup.hpp"
#include "verify/algorithms/reduce_by_key.hpp"
#include "verify/algorithms/run_length.hpp"

namespace scanlab::testing {
namespace {

const void* address_of(const std::optional<items>& init) { return init ? init->at(0) : nullptr; }

/// `marks` are the flags or keys, if the scan has them.
items run_scan(std::string_view algorithm, const runner& who, workspace& memory,
               std::vector<untyped_span> marks, const items& in, const scan_options& how) {
  const untyped_span from = how.in_place ? memory.in_out("in", in) : memory.input("in", in);
  // An output may be longer than the result.
  const untyped_span to =
      how.in_place ? from : memory.output("out", who.algebra->out, in.size() + 1);
  marks.insert(marks.end(), {from, to});
  memory.run(algorithm, {marks, address_of(how.init), how.exclusive});
  return memory.read(to, in.size());
}

items run_reduction(std::string_view algorithm, const runner& who, workspace& memory,
                    std::vector<untyped_span> arrays, const std::optional<items>& init) {
  arrays.push_back(memory.output("out", who.algebra->out, 2));
  memory.run(algorithm, {arrays, address_of(init)});
  return memory.read(arrays.back(), 1);
}

const item_type& type_of(holds item, const algebra& types) {
  if (item == holds::size) return count_type;
  if (item == holds::key) return types.key;
  return item == holds::in ? types.in : types.out;
}

untyped_span count_in(workspace& memory) { return memory.output("count", count_type, 1); }

std::size_t read_count(const workspace& memory, untyped_span count) {
  std::size_t value = 0;
  std::memcpy(&value, memory.read(count).at(0), sizeof value);
  return value;
}

runs as_runs(outcome made) { return {made.outputs[0], made.outputs[1], made.count, made.fault}; }

}  // namespace

outcome outcome_of(std::string_view algorithm, std::span<const array> arrays, const runner& who,
                   const std::vector<items>& inputs, std::size_t room, call with) {
  workspace memory(who);
  for (const array& each : arrays) {
    const std::string name(each.name);
    const std::size_t index = with.arrays.size();
    if (each.use == role::input) with.arrays.push_back(memory.input(name, inputs.at(index)));
    if (each.use == role::in_out) with.arrays.push_back(memory.in_out(name, inputs.at(index)));
    if (each.use == role::count) with.arrays.push_back(count_in(memory));
    if (each.use == role::output)
      with.arrays.push_back(memory.output(name, type_of(each.item, *who.algebra), room));
  }
  outcome made{.count = room, .fault = memory.run_for_fault(algorithm, with)};
  if (arrays.back().use == role::count) made.count = read_count(memory, with.arrays.back());
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (arrays[i].use == role::in_out) made.outputs.push_back(memory.read(with.arrays[i]));
    if (arrays[i].use == role::output)
      made.outputs.push_back(memory.read(with.arrays[i], made.count));
  }
  return made;
}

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
  workspace memory(who);
  return run_scan("scan", who, memory, {}, in, how);
}

items scan_by_flags(const runner& who, const items& flags, const items& in,
                    const scan_options& how) {
  workspace memory(who);
  return run_scan("scan_by_flags", who, memory, {memory.input("flags", flags)}, in, how);
}

items scan_by_keys(const runner& who, const items& keys, const items& in, const scan_options& how) {
  workspace memory(who);
  return run_scan("scan_by_keys", who, memory, {memory.input("keys", keys)}, in, how);
}

items reduce(const runner& who, const items& in, const std::optional<items>& init) {
  workspace memory(who);
  return run_reduction("reduce", who, memory, {memory.input("in", in)}, init);
}

items transform_reduce(const runner& who, const items& in, const std::optional<items>& init) {
  workspace memory(who);
  return run_reduction("transform_reduce", who, memory, {memory.input("in", in)}, init);
}

items inner_product(const runner& who, const items& a, const items& b,
                    const std::optional<items>& init) {
  workspace memory(who);
  return run_reduction("inner_product", who, memory, {memory.input("a", a), memory.input("b", b)},
                       init);
}

selection compact(const runner& who, const items& in, std::size_t room) {
  const outcome made = outcome_of<compact_call>(who, {in}, room);
  return {made.outputs[0], items(in.type(), 0), made.count, made.fault};
}

selection compact_in_place(const runner& who, const items& in) {
  workspace memory(who);
  const untyped_span both = memory.in_out("in", in);
  const untyped_span total = count_in(memory);
  const fault_message fault = memory.run_for_fault("compact", {{both, both, total}});
  const std::size_t count = read_count(memory, total);
  // What follows the kept items is unspecified.
  return {memory.read(both).slice(0, std::min(count, in.size())), items(in.type(), 0), count,
          fault};
}

selection partition(const runner& who, const items& in, std::size_t kept_room,
                    std::size_t rest_room) {
  workspace memory(who);
  const untyped_span rest = memory.output("rest", in.type(), rest_room);
  const call with{{memory.input("in", in), memory.output("kept", in.type(), kept_room),
                   count_in(memory), rest}};
  const fault_message fault = memory.run_for_fault("compact", with);
  const std::size_t count = read_count(memory, with.arrays[2]);
  return {memory.read(with.arrays[1], count), memory.read(rest, in.size() - count), count, fault};
}

runs run_length(const runner& who, const items& in, std::size_t room) {
  return as_runs(outcome_of<run_length_call>(who, {in}, room));
}

runs reduce_by_key(const runner& who, const items& keys, const items& values, std::size_t room) {
  return as_runs(outcome_of<reduce_by_key_call>(who, {keys, values}, room));
}

std::size_t choose_room(trial& trial, std::size_t needed) {
  if (!trial.choose("an output with no spare room", demand::short_outputs)) return trial.length();
  if (needed == 0 || !trial.choose("an output that is too short")) return needed;
  return needed - 1 - trial.random_sequence()(0) % 2 * ((needed - 1) / 2);
}

row_totals fixup(const runner& who, const items& rows, const items& partials, const items& y) {
  const outcome made = outcome_of<fixup_call>(who, {rows, partials, y}, 0);
  return {made.outputs[0], made.fault};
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
  const std::vector<bool> marked = trial.marks();
  const bool inverted = trial.choose("mostly empty rows");
  sparsity a{{0}, {}, width};
  for (std::size_t step = 0; step < trial.length(); ++step) {
    if (marked[step] != inverted || step + 1 == trial.length()) {
      a.offsets.push_back(static_cast<number>(a.columns.size()));
    } else {
      a.columns.push_back(static_cast<number>(random(step) % width));
    }
  }
  trial.note("offsets", items::of(trial.types().key, a.offsets));
  trial.note("columns", items::of(trial.types().key, a.columns));
  return a;
}

row_totals spmv(const runner& who, const sparsity& a, const items& values, const items& x) {
  workspace memory(who);
  const std::size_t rows = a.offsets.size() - 1;
  const call with{{memory.input("offsets", items::of(who.algebra->key, a.offsets)),
                   memory.input("columns", items::of(who.algebra->key, a.columns)),
                   memory.input("values", values), memory.input("x", x),
                   memory.output("y", x.type(), rows + 1)}};
  const fault_message fault = memory.run_for_fault("spmv", with);
  const std::size_t written = rows + is_excused(who.tier, "spmv", demand::exact_outputs);
  return {memory.read(with.arrays.back(), written).slice(0, rows), fault};
}

void require_fault(const fault_message& actual, const fault_message& expected) {
  const auto describe = [](const fault_message& message) {
    return message.empty() ? "none" : '"' + message + '"';
  };
  require(actual == expected,
          "the fault is " + describe(actual) + ", and should be " + describe(expected));
}

void require_same(const outcome& actual, const outcome& expected) {
  require_same(actual.count, expected.count, "the count");
  for (std::size_t i = 0; i < expected.outputs.size(); ++i) {
    require_same(actual.outputs[i], expected.outputs[i], "output " + std::to_string(i + 1));
  }
  require_fault(actual.fault, expected.fault);
}

void require_same(const selection& actual, const selection& expected) {
  require_same(actual.count, expected.count, "the count");
  require_same(actual.kept, expected.kept, "kept");
  require_same(actual.rest, expected.rest, "rest");
  require_fault(actual.fault, expected.fault);
}

void require_same(const runs& actual, const runs& expected) {
  require_same(actual.count, expected.count, "the count");
  require_same(actual.keys, expected.keys, "out_keys");
  require_same(actual.totals, expected.totals, "totals");
  require_fault(actual.fault, expected.fault);
}

void require_same(const row_totals& actual, const row_totals& expected) {
  require_same(actual.y, expected.y, "y");
  require_fault(actual.fault, expected.fault);
}

}  // namespace scanlab::testing
