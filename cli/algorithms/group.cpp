// Registers group. It has no kernels of its own: the pairs are sorted by their keys, and then
// run-length counts each key's run and reduce-by-key totals it.
#include <cmath>
#include <memory>

#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/algorithms/reduce_by_key.hpp"
#include "cli/algorithms/run_length.hpp"
#include "cli/algorithms/sort.hpp"
#include "cli/bench/data.hpp"
#include "cli/solve/outputs.hpp"
#include "reference_cpu/reduce_by_key.hpp"
#include "reference_cpu/run_length.hpp"
#include "reference_cpu/sort.hpp"

namespace scanlab::cli {
namespace {

number_type unsigned_like(number_type type) {
  return width_of(type) == sizeof(std::uint32_t) ? number_type::u32 : number_type::u64;
}

struct group_steps {
  plan sort;
  plan count;
  plan total;

  /// `sorted` brings the room for the sorted pairs. `run(step, operands)` makes one call.
  template <memory Memory, class Run>
  void operator()(const operands<Memory>& data, operands<Memory> sorted, Run run) const {
    sorted.inputs = data.inputs;
    run(sort, sorted);
    const untyped_array<void>& first = sorted.outputs[0];
    const untyped_array<void>& second = sorted.outputs[1];
    const untyped_array<const void> key_bits{first.data, first.size, unsigned_like(first.type)};
    const untyped_array<const void> values{second.data, second.size, second.type};
    run(count, {{key_bits}, {data.outputs[0], data.outputs[1]}, data.count});
    run(total, {{key_bits, values}, {data.outputs[0], data.outputs[2]}, data.count});
  }
};

/// Keys that tie must have the same bits.
plan plan_group(number_type key_type, const fold& chosen, std::size_t size) {
  const group_steps steps{
      make_plan(sort_call{{meaning(key_type)}}, {{key_type, size}, {chosen.type, size}}),
      make_plan(run_length_call{}, {}), make_plan(reduce_by_key_call{chosen}, {})};
  const auto on_cpu = [steps](const operands<memory::host>& data) {
    host_outputs sorted(steps.sort);
    steps(data, sorted.beside({}),
          [](const plan& step, const operands<memory::host>& part) { step.on_cpu(part); });
  };
  // Made at the first call on a device, and then kept, so that a benchmark times no allocation.
  const auto sorted = std::make_shared<std::optional<device_outputs>>();
  const auto on_gpu = [steps, sorted](method by, const gpu_setup& setup,
                                      const operands<memory::device>& data) {
    std::optional<device_outputs>& room = *sorted;
    if (!room) room.emplace(steps.sort);
    steps(data, room->beside({}), [&](const plan& step, const operands<memory::device>& part) {
      step.on_gpu(by, setup, part);
    });
  };
  return {.outputs = {{key_type, size}, {unsigned_like(key_type), size}, {chosen.type, size}},
          .counted = true,
          .on_cpu = on_cpu,
          .on_gpu = on_gpu};
}

/// Zeros tie whatever their signs, and so do NaNs. Each becomes the first of its kind.
void unify_ties(std::vector<double>& keys) {
  std::optional<double> first_zero;
  std::optional<double> first_nan;
  for (double& key : keys) {
    if (key != 0 && !std::isnan(key)) continue;
    std::optional<double>& first = key == 0 ? first_zero : first_nan;
    if (!first) first = key;
    key = *first;
  }
}

void retrace(const std::vector<column>& inputs, auditor& sums) {
  const host_span<const word64> keys(static_cast<const word64*>(data_of(inputs[0])),
                                     size_of(inputs[0]));
  const std::vector<std::size_t> places =
      detail::sorted_places(keys, chosen_order{meaning(type_of(inputs[0]))});
  for (std::size_t i = 0, groups = 0; i < places.size(); ++i) {
    sums.add(widen(inputs[1], places[i]), places[i]);
    if (i + 1 == places.size() || keys[places[i]].bits != keys[places[i + 1]].bits)
      sums.yield(groups++);
  }
}

/// Retracing takes a second sort, and for integers it only looks for a total that wrapped.
bool needs_audit(const fold& chosen, const column& values) {
  if (is_floating(chosen.type) || chosen.op == operation::product) return true;
  if (chosen.op != operation::sum) return false;
  wide sum_of_sizes = 0;
  for (std::size_t i = 0; i < size_of(values); ++i) sum_of_sizes += std::abs(widen(values, i));
  return sum_of_sizes >= widen(identity_of(operation::min, chosen.type));  // The type's largest.
}

problem read_group(const arguments& typed) {
  input table = read_terms(typed, input_shape::keyed_values);
  key_format format(table);
  if (auto* floats = std::get_if<std::vector<double>>(table.values.data())) unify_ties(*floats);
  const column& values = table.values[1];
  const fold chosen = read_fold(typed, type_of(values), false);
  problem read{.planned = plan_group(type_of(table.values[0]), chosen, size_of(values)),
               .description = describe(chosen, values),
               .write = keys_beside_totals(std::move(format))};
  if (needs_audit(chosen, values)) read.arithmetic = audit_of(typed, table, chosen, retrace);
  read.inputs = std::move(table.values);
  return read;
}

benchmark_problem make_group(std::size_t size) {
  constexpr number_type type = number_type::u32;
  return {columns_of(random_numbers(type, size), random_numbers(type, size, 1)),
          plan_group(type, {type}, size)};
}

}  // namespace

algorithm group_algorithm() {
  return {.name = "group",
          .summary = "The count and the total of each distinct key, in key order",
          .options = with_table_options(input_shape::keyed_values, {op_option()}),
          .methods = sort_call::methods::all,
          .read = read_group,
          .workloads = {{"u32", {26}, make_group}},
          .sample = sample_input::keyed_values};
}

}  // namespace scanlab::cli
