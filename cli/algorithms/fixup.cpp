// The command fixup, and the check of the rows that the user gave.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/bench/data.hpp"
#include "verify/algorithms/fixup.hpp"
#include "verify/files/error.hpp"

namespace scanlab::cli {
namespace {

/// Every row takes memory in every tier, however short the input is.
constexpr std::size_t max_rows = std::size_t{1} << 28;

void require_within_limit(wide rows, const std::string& origin) {
  if (rows <= max_rows) return;
  throw std::length_error(
      fmt::format("{}: {} rows are more than the limit of {}", origin, rows, max_rows));
}

std::optional<std::size_t> read_row_count(const arguments& typed) {
  const auto text = typed.value("--rows");
  if (!text) return std::nullopt;
  const std::size_t rows = parse_count("--rows", *text);
  require_within_limit(rows, "--rows");
  return rows;
}

/// Keys such as 007 are text, and so are all of them if one is no number.
wide row_number(const key_column& keys, std::size_t i, const row_origins& origins) {
  const wide key = widen(keys.numbers, i);
  if (keys.names.empty()) return key;
  const std::string& name = keys.names[static_cast<std::size_t>(key)];
  return widen(parse_scalar(name, number_type::i64, origins.describe(i)));
}

std::vector<std::uint32_t> read_rows(const key_column& keys, const row_origins& origins,
                                     std::optional<std::size_t> row_count) {
  std::vector<std::uint32_t> rows;
  std::vector<bool> seen;
  for (std::size_t i = 0; i < size_of(keys.numbers); ++i) {
    const wide number = row_number(keys, i, origins);
    const auto refuse = [&](const std::string& cause) {
      return input_error(fmt::format("{}: row {:.19g} {}", origins.describe(i), number, cause));
    };
    if (!std::isfinite(number) || number != std::floor(number)) throw refuse("is no whole number");
    if (number < 0) throw refuse("is out of range: rows count from 0");
    if (row_count && number >= *row_count) {
      throw refuse(fmt::format("is out of range: --rows is {}, and rows count from 0", *row_count));
    }
    if (number >= max_rows) require_within_limit(number + 1, origins.describe(i));
    const auto row = static_cast<std::uint32_t>(number);
    if (row >= seen.size()) seen.resize(row + 1);
    if (seen[row] && row != rows.back()) {
      throw refuse("comes back after another row: the pairs of a row must be adjacent");
    }
    seen[row] = true;
    rows.push_back(row);
  }
  return rows;
}

plan plan_fixup(const fold& chosen, std::size_t row_count) {
  return make_plan<fixup_call>(folding(chosen), {{chosen.type, row_count, chosen.init}});
}

void retrace(const std::vector<column>& inputs, auditor& sums) {
  for (std::size_t i = 0; i < size_of(inputs[1]); ++i) {
    sums.add(widen(inputs[1], i));
    if (ends_run(inputs[0], i)) sums.yield(static_cast<std::size_t>(widen(inputs[0], i)));
  }
}

problem read_fixup(const arguments& typed) {
  const std::optional<std::size_t> row_count = read_row_count(typed);
  input table = read_terms(typed, input_shape::keyed_values);
  std::vector<std::uint32_t> rows =
      read_rows(std::move(table.keys).value_or(key_column{}), table.origins, row_count);
  const std::size_t rows_named = rows.empty() ? 0 : std::ranges::max(rows) + 1;
  const fold chosen = read_fold(typed, type_of(table.values[0]), true);
  problem read{.planned = plan_fixup(chosen, row_count.value_or(rows_named)),
               .description = describe(chosen, table.values[0]),
               .arithmetic = audit_of(typed, table, chosen, retrace)};
  read.inputs.emplace_back(std::move(rows));
  read.inputs.push_back(std::move(table.values[0]));
  return read;
}

benchmark_problem make_fixup(number_type type, std::size_t run_length, std::size_t size) {
  return {columns_of(keys_in_runs(run_length, size), random_numbers(type, size)),
          plan_fixup({.type = type, .init = 0.0F}, key_limit(run_length, size))};
}

}  // namespace

std::vector<algorithm> fixup_commands() {
  const option rows{"--rows", "N", "How many rows there are (the default: up to the last named)"};
  return {
      {.name = "fixup",
       .summary = "Fold (row, value) pairs into a total for each row",
       .options = with_table_options(input_shape::keyed_values, {rows, op_option(), init_option()}),
       .methods = methods_of(fixup_call::name),
       .read = read_fixup,
       .workloads = over_run_lengths({number_type::f32}, make_fixup),
       .sample = sample_input::keyed_values,
       .variants = {{"--init", "3"}},
       .example = [](arguments& typed) {
         typed.options.try_emplace("--rows", std::vector<std::string>{"7"});
         return example_of(sample_input::keyed_values);
       }}};
}

}  // namespace scanlab::cli
