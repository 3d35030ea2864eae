// The command recurrence.
#include "verify/algorithms/recurrence.hpp"
#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/algorithms/route.hpp"
#include "cli/bench/data.hpp"
#include "verify/algorithms/column_scan.hpp"

namespace scanlab::cli {
namespace {

plan plan_recurrence(const fold& chosen, const route& way) {
  const std::vector<planned_output> outputs{{chosen.type, way.items()}};
  return way.goes_down()
             ? plan_along<recurrence_by_columns_call, reverse_recurrence_by_columns_call>(
                   way, folding(chosen), outputs)
             : plan_along<recurrence_call, reverse_recurrence_call>(way, folding(chosen), outputs);
}

problem read_recurrence(const arguments& typed) {
  input table = read_terms(typed, input_shape::two_values);
  const route way = read_route(typed, table);
  const fold chosen = read_fold(typed, type_of(table.values[0]), /*needs_start=*/true);
  const fold worked = widened(chosen);
  const auto retrace = [way](const std::vector<column>& inputs, auditor& sums) {
    for (std::size_t segment = 0; segment < way.segments(); ++segment) {
      for (std::size_t step = 0; step < way.length(); ++step) {
        const std::size_t i = way.place(segment, step);
        sums.recur(widen(inputs[0], i), widen(inputs[1], i), i);
      }
      sums.restart();
    }
  };
  problem read{.planned = plan_recurrence(worked, way),
               .description = describe(table.values[1]) + " of each" + describe(way),
               .arithmetic = audit_of(typed, table, chosen, retrace),
               .input_matrix = way.matrix(),
               .result_matrix = way.matrix()};
  give_inputs(read, std::move(table.values), worked);
  return read;
}

/// With factors of 1 and -1, each result is exact, and depends on all the items before it.
benchmark_problem make_recurrence(const route& way) {
  constexpr number_type type = number_type::f32;
  return {columns_of(random_signs(way.items()), random_numbers(type, way.items())),
          plan_recurrence({type}, way)};
}

std::vector<workload> recurrence_workloads() {
  std::vector<workload> all = over_rows("f32", {127, 4096, 1 << 28}, make_recurrence);
  append(all, over_rows("f32-reverse", {4096}, [](route way) {
           way.reverse = true;
           return make_recurrence(way);
         }));
  append(all, over_columns("f32", {4096}, make_recurrence));
  return all;
}

}  // namespace

std::vector<algorithm> recurrence_commands() {
  return {
      {.name = "recurrence",
       .summary = "x[i] = a[i] * x[i - 1] + b[i], from the columns a and b",
       .options = with_table_options(input_shape::two_values,
                                     {{"--init", "V", "The x before the first item (default: 0)"},
                                      axis_option(),
                                      reverse_option()}),
       .methods = methods_of(recurrence_call::name),
       .read = read_recurrence,
       .workloads = recurrence_workloads(),
       .sample = sample_input::two_values,
       .variants = {{"--init", "3"}, {"--reverse", ""}},
       .example = [](arguments& typed) {
         if (typed.has("--axis")) return "";
         return "2,1\n2,1\n1,4\n-1,2\n1,8\n0,5\n2,-7\n3,1\n1,-6\n2,3\n-1,9\n1,4\n";
       }}};
}

}  // namespace scanlab::cli
