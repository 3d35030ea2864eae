// The command segmented-scan.
#include "verify/algorithms/segmented_scan.hpp"
#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/bench/data.hpp"

namespace scanlab::cli {
namespace {

plan plan_segmented_scan(number_type key_type, const fold& chosen, bool exclusive,
                         std::size_t size) {
  return make_plan<scan_by_keys_call>(folding(chosen, key_type, exclusive), {{chosen.type, size}});
}

problem read_segmented_scan(const arguments& typed) {
  input table = read_terms(typed, input_shape::keyed_values);
  key_format format(table);
  const column& values = table.values[1];
  const bool exclusive = typed.has("--exclusive");
  const fold chosen = read_fold(typed, type_of(values), exclusive);
  const auto retrace = [exclusive](const std::vector<column>& inputs, auditor& sums) {
    for (std::size_t i = 0; i < size_of(inputs[1]); ++i) {
      sums.scan(widen(inputs[1], i), i, exclusive);
      if (ends_run(inputs[0], i)) sums.restart();
    }
  };
  problem read{
      .planned = plan_segmented_scan(type_of(table.values[0]), chosen, exclusive, size_of(values)),
      .description = describe(chosen, values),
      .arithmetic = audit_of(typed, table, chosen, retrace),
      .write = [format = std::move(format)](const auto& inputs, const auto& outputs,
                                            const auto& path) {
        format.write(inputs[0], outputs, path);
      }};
  read.inputs = std::move(table.values);
  return read;
}

benchmark_problem make_segmented_scan(number_type type, std::size_t run_length, std::size_t size) {
  return {columns_of(keys_in_runs(run_length, size), random_numbers(type, size)),
          plan_segmented_scan(number_type::u32, {type}, false, size)};
}

}  // namespace

std::vector<algorithm> segmented_scan_commands() {
  return {{.name = "segmented-scan",
           .summary = "Running totals that start again whenever the key changes",
           .options = with_table_options(input_shape::keyed_values,
                                         {op_option(), init_option(), exclusive_option()}),
           .methods = methods_of(scan_by_keys_call::name),
           .read = read_segmented_scan,
           .workloads = over_run_lengths({number_type::u32, number_type::f32}, make_segmented_scan),
           .sample = sample_input::keyed_values,
           .variants = {{"--exclusive", ""}, {"--init", "3"}}}};
}

}  // namespace scanlab::cli
