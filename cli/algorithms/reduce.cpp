// The commands reduce and inner-product.
#include "verify/algorithms/reduce.hpp"
#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/algorithms/route.hpp"
#include "cli/bench/data.hpp"
#include "verify/algorithms/column_scan.hpp"
#include "verify/algorithms/segmented_reduce.hpp"

namespace scanlab::cli {
namespace {

/// The terms are the one input's items, or the products of the two inputs'.
void retrace(const std::vector<column>& inputs, auditor& sums) {
  for (std::size_t i = 0; i < size_of(inputs[0]); ++i) {
    sums.add(widen(inputs.front(), i) * (inputs.size() == 2 ? widen(inputs.back(), i) : 1));
  }
  sums.yield(0);
}

template <class Call>
plan plan_total(const fold& chosen) {
  return make_plan<Call>(folding(chosen), {{chosen.type, 1}});
}

template <class Call, input_shape Shape>
problem read_total(const arguments& typed) {
  input table = read_terms(typed, Shape);
  const column& values = table.values[0];
  const fold chosen = read_fold(typed, type_of(values), size_of(values) == 0);
  problem read{.planned = plan_total<Call>(chosen),
               .description = describe(chosen, values),
               .arithmetic = audit_of(typed, table, chosen, retrace)};
  read.inputs = std::move(table.values);
  return read;
}

plan plan_totals(const fold& chosen, const route& way) {
  // No call can have rows of no items, so their totals are the initial value from the start.
  const std::vector<planned_output> totals{
      {chosen.type, way.segments(), way.items() == 0 ? chosen.init : std::nullopt}};
  const bool has_columns = way.goes_down() && way.shape.width > 0;
  return has_columns ? plan_along<reduce_by_columns_call>(way, folding(chosen), totals)
                     : plan_along<reduce_by_rows_call>(way, folding(chosen), totals);
}

problem read_reduce(const arguments& typed) {
  if (!typed.has("--axis")) return read_total<reduce_call, input_shape::values>(typed);
  input table = read_terms(typed, input_shape::values);
  const column& values = table.values[0];
  const route way = read_route(typed, table);
  const fold chosen = read_fold(typed, type_of(values), way.items() == 0);
  const fold worked = widened(chosen);
  const auto retrace_each = [way](const std::vector<column>& inputs, auditor& sums) {
    for (std::size_t segment = 0; segment < way.segments(); ++segment) {
      for (std::size_t step = 0; step < way.length(); ++step) {
        const std::size_t i = way.place(segment, step);
        sums.add(widen(inputs[0], i), i);
      }
      sums.yield(segment);
    }
  };
  problem read{.planned = plan_totals(worked, way),
               .description = describe(chosen, values) + describe(way),
               .arithmetic = audit_of(typed, table, chosen, retrace_each),
               .input_matrix = way.matrix()};
  give_inputs(read, std::move(table.values), worked);
  return read;
}

workload reduce_of(number_type type) {
  return {std::string(name_of(type)), small_and_large(), [type](std::size_t size) {
            return benchmark_problem{columns_of(random_numbers(type, size)),
                                     plan_total<reduce_call>({type})};
          }};
}

benchmark_problem make_totals(const route& way) {
  return {columns_of(random_numbers(number_type::f32, way.items())),
          plan_totals({number_type::f32}, way)};
}

workload reduce_by_offsets_of(std::size_t length) {
  const auto make = [length](std::size_t size) {
    constexpr number_type type = number_type::f32;
    device_column offsets = random_offsets(length, size);
    plan planned = make_plan<reduce_by_offsets_call>(folding({type}), {{type, offsets.size() - 1}});
    return benchmark_problem{columns_of(std::move(offsets), random_numbers(type, size)),
                             std::move(planned)};
  };
  return {"f32-segments-of-" + std::to_string(length), large_only(), make, false,
          workload_set::axes};
}

std::vector<workload> reduce_workloads() {
  std::vector<workload> all{reduce_of(number_type::u32), reduce_of(number_type::f32)};
  append(all, over_rows("f32", {8, 1009, 10497, 1 << 24}, make_totals));
  append(all, over_columns("f32", {64, 1009, 1 << 18}, make_totals));
  append(all, {reduce_by_offsets_of(16), reduce_by_offsets_of(4096)});
  return all;
}

benchmark_problem make_inner_product(std::size_t size) {
  constexpr number_type type = number_type::f32;
  return {columns_of(random_numbers(type, size), random_numbers(type, size, /*seed=*/1)),
          plan_total<inner_product_call>({type})};
}

algorithm reduce_algorithm() {
  return {.name = "reduce",
          .summary = "The total of all values",
          .options =
              with_table_options(input_shape::values, {op_option(), init_option(), axis_option()}),
          .methods = methods_of(reduce_call::name, reduce_by_rows_call::name),
          .read = read_reduce,
          .workloads = reduce_workloads(),
          .variants = {{"--init", "3"}}};
}

algorithm inner_product_algorithm() {
  return {.name = "inner-product",
          .summary = "The total of the products of two columns",
          .options = with_table_options(input_shape::two_values, {op_option(), init_option()}),
          .methods = methods_of(inner_product_call::name),
          .read = read_total<inner_product_call, input_shape::two_values>,
          .workloads = {{"f32", small_and_large(), make_inner_product}},
          .sample = sample_input::two_values,
          .variants = {{"--init", "3"}}};
}

}  // namespace

std::vector<algorithm> reduce_commands() { return {reduce_algorithm(), inner_product_algorithm()}; }

}  // namespace scanlab::cli
