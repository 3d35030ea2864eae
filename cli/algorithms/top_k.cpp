// The command top-k.
#include <fmt/format.h>

#include <algorithm>

#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/bench/data.hpp"
#include "verify/algorithms/top_k.hpp"

namespace scanlab::cli {
namespace {

constexpr std::size_t usual_k = 10;
constexpr std::size_t timed_k = 1000;

plan plan_top_k(number_type type, bool largest, std::size_t k, std::size_t size) {
  choices chosen = ordering(type, largest);
  chosen.k = std::min(k, size);
  return make_plan<top_k_call>(chosen, {{number_type::u64, chosen.k}, {type, chosen.k}});
}

problem read_top_k(const arguments& typed) {
  const auto text = typed.value("-k");
  const std::size_t k = text ? parse_count("-k", *text) : usual_k;
  const bool largest = !typed.has("--smallest");
  input table = read_columns(typed, input_shape::values);
  const column& values = table.values[0];
  problem read{.planned = plan_top_k(type_of(values), largest, k, size_of(values)),
               .description = fmt::format("the {} {} of {}", std::min(k, size_of(values)),
                                          largest ? "largest" : "smallest", describe(values))};
  read.inputs = std::move(table.values);
  return read;
}

benchmark_problem make_top_k(std::size_t size) {
  return {columns_of(random_numbers(number_type::u32, size)),
          plan_top_k(number_type::u32, true, timed_k, size)};
}

}  // namespace

std::vector<algorithm> top_k_commands() {
  return {{.name = "top-k",
           .summary = "The largest values, and where they stand",
           .options = with_table_options(
               input_shape::values, {{"-k", "K", fmt::format("How many (default: {})", usual_k)},
                                     {"--smallest", "", "The smallest instead"}}),
           .methods = methods_of(top_k_call::name),
           .read = read_top_k,
           .workloads = {{"u32", {16, 28}, make_top_k}},
           .variants = {{"--smallest", ""}},
           .example = [](arguments& typed) {
             typed.options.try_emplace("-k", std::vector<std::string>{"3"});
             typed.options.try_emplace("--type", std::vector<std::string>{"u32"});
             // Near multiples of 1024, so that radix select needs all its rounds, and a sort few
             // passes.
             return "1025 4098 2051 3072 3075 1024 3074 2 6145 2050\n";
           }}};
}

}  // namespace scanlab::cli
