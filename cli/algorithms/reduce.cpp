// The commands reduce and inner-product.
#include "verify/algorithms/reduce.hpp"
#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/bench/data.hpp"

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

workload reduce_of(number_type type) {
  return {std::string(name_of(type)), small_and_large(), [type](std::size_t size) {
            return benchmark_problem{columns_of(random_numbers(type, size)),
                                     plan_total<reduce_call>({type})};
          }};
}

benchmark_problem make_inner_product(std::size_t size) {
  constexpr number_type type = number_type::f32;
  return {columns_of(random_numbers(type, size), random_numbers(type, size, /*seed=*/1)),
          plan_total<inner_product_call>({type})};
}

algorithm reduce_algorithm() {
  return {.name = "reduce",
          .summary = "The total of all values",
          .options = with_table_options(input_shape::values, {op_option(), init_option()}),
          .methods = methods_of(reduce_call::name),
          .read = read_total<reduce_call, input_shape::values>,
          .workloads = {reduce_of(number_type::u32), reduce_of(number_type::f32)},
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
