// The command scan.
#include "verify/algorithms/scan.hpp"
#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/algorithms/route.hpp"
#include "cli/bench/data.hpp"
#include "verify/algorithms/column_scan.hpp"
#include "verify/algorithms/segmented_scan.hpp"

namespace scanlab::cli {
namespace {

plan plan_scan(const choices& chosen, const route& way, const std::vector<planned_output>& out) {
  if (!way.along) return plan_along<scan_call, reverse_scan_call>(way, chosen, out);
  return way.goes_down()
             ? plan_along<scan_by_columns_call, reverse_scan_by_columns_call>(way, chosen, out)
             : plan_along<scan_by_rows_call, reverse_scan_by_rows_call>(way, chosen, out);
}

problem read_scan(const arguments& typed) {
  input table = read_terms(typed, input_shape::values);
  const column& values = table.values[0];
  const route way = read_route(typed, table);
  const bool exclusive = typed.has("--exclusive");
  const fold chosen = read_fold(typed, type_of(values), exclusive);
  const fold worked = way.along || way.reverse ? widened(chosen) : chosen;
  const auto retrace = [way, exclusive](const std::vector<column>& inputs, auditor& sums) {
    for (std::size_t segment = 0; segment < way.segments(); ++segment) {
      for (std::size_t step = 0; step < way.length(); ++step) {
        const std::size_t i = way.place(segment, step);
        sums.scan(widen(inputs[0], i), i, exclusive);
      }
      sums.restart();
    }
  };
  problem read{.planned = plan_scan(folding(worked, number_type::u32, exclusive), way,
                                    {{worked.type, way.items()}}),
               .description = describe(chosen, values) + describe(way),
               .arithmetic = audit_of(typed, table, chosen, retrace),
               .input_matrix = way.matrix(),
               .result_matrix = way.matrix()};
  give_inputs(read, std::move(table.values), worked);
  return read;
}

benchmark_problem make_scan(number_type type, const route& way) {
  return {columns_of(random_numbers(type, way.items())),
          plan_scan(folding({type}), way, {{type, way.items()}})};
}

workload scan_of(number_type type, std::vector<int> powers) {
  return {std::string(name_of(type)), std::move(powers),
          [type](std::size_t size) { return make_scan(type, {{1, size}}); }};
}

/// No column holds bfloat16, so they travel two to a u32, and the rows have an even width.
benchmark_problem make_bfloat16_scan(route way) {
  way.shape.width += way.shape.width % 2;
  const std::size_t pairs = way.items() / 2;
  plan planned =
      plan_scan({.algebras = {algebra_name("bf16", "sum")}}, way, {{number_type::u32, pairs}});
  planned.run = [run = planned.run](method by, const policy_settings& settings, operands data) {
    data[0].size = data[1].size = 2 * data[0].size;
    run(by, settings, data);
  };
  return {columns_of(random_bfloat16_pairs(pairs)), std::move(planned), way.shape};
}

std::vector<workload> scan_workloads() {
  constexpr number_type f32 = number_type::f32;
  const auto of_floats = [](const route& way) { return make_scan(f32, way); };
  std::vector<workload> all{scan_of(number_type::u32, {10, 12, 14, 16, 18, 20, 22, 24, 26, 28}),
                            scan_of(f32, {10, 16, 20, 24, 28}),
                            scan_of(number_type::u64, {10, 16, 20, 24, 28})};
  // On an H100, a tile has 11008 items and a strip 64 columns. 3, 127, 1009 and 65537 are prime.
  append(all, over_rows("f32", {8, 127, 1024, 11007, 11009, 65537, 1 << 24}, of_floats));
  append(all, over_rows("bf16", {16384}, make_bfloat16_scan));
  append(all, over_columns("f32", {3, 64, 65, 1009, 4096, 1 << 18, 1 << 24}, of_floats));
  all.push_back({.name = "f32-reverse",
                 .powers = large_only(),
                 .make = [](std::size_t size) { return make_scan(f32, {{1, size}, {}, true}); },
                 .set = workload_set::axes});
  return all;
}

}  // namespace

std::vector<algorithm> scan_commands() {
  return {{.name = "scan",
           .summary = "Running totals",
           .options = with_table_options(
               input_shape::values,
               {op_option(), init_option(), exclusive_option(), axis_option(), reverse_option()}),
           .methods = methods_of(scan_call::name),
           .read = read_scan,
           .workloads = scan_workloads(),
           .variants = {{"--exclusive", ""}, {"--init", "3"}, {"--reverse", ""}}}};
}

}  // namespace scanlab::cli
