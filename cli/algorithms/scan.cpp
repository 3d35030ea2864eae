// The command scan.
#include "verify/algorithms/scan.hpp"
#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/bench/data.hpp"

namespace scanlab::cli {
namespace {

plan plan_scan(const fold& chosen, bool exclusive, std::size_t size) {
  return make_plan<scan_call>(folding(chosen, number_type::u32, exclusive), {{chosen.type, size}});
}

problem read_scan(const arguments& typed) {
  input table = read_terms(typed, input_shape::values);
  const column& values = table.values[0];
  const bool exclusive = typed.has("--exclusive");
  const fold chosen = read_fold(typed, type_of(values), exclusive);
  const auto retrace = [exclusive](const std::vector<column>& inputs, auditor& sums) {
    for (std::size_t i = 0; i < size_of(inputs[0]); ++i) {
      sums.scan(widen(inputs[0], i), i, exclusive);
    }
  };
  problem read{.planned = plan_scan(chosen, exclusive, size_of(values)),
               .description = describe(chosen, values),
               .arithmetic = audit_of(typed, table, chosen, retrace)};
  read.inputs = std::move(table.values);
  return read;
}

workload scan_of(number_type type, std::vector<int> powers) {
  return {std::string(name_of(type)), std::move(powers), [type](std::size_t size) {
            return benchmark_problem{columns_of(random_numbers(type, size)),
                                     plan_scan({type}, false, size)};
          }};
}

}  // namespace

std::vector<algorithm> scan_commands() {
  return {{.name = "scan",
           .summary = "Running totals",
           .options = with_table_options(input_shape::values,
                                         {op_option(), init_option(), exclusive_option()}),
           .methods = methods_of(scan_call::name),
           .read = read_scan,
           .workloads = {scan_of(number_type::u32, {10, 12, 14, 16, 18, 20, 22, 24, 26, 28}),
                         scan_of(number_type::f32, {10, 16, 20, 24, 28}),
                         scan_of(number_type::u64, {10, 16, 20, 24, 28})},
           .variants = {{"--exclusive", ""}, {"--init", "3"}}}};
}

}  // namespace scanlab::cli
