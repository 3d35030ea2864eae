#include "cli/bench/workload.hpp"

#include <fmt/format.h>

#include "cli/bench/data.hpp"

namespace scanlab::cli {
namespace {

workload over_matrix(std::string name, axis along, std::size_t width, const matrix_maker& make,
                     std::vector<int> powers) {
  const auto of_size = [=](std::size_t size) {
    const std::size_t fitted = std::min(width, size);
    const route way{{size / fitted, fitted}, along};
    benchmark_problem made = make(way);
    if (!made.shape) made.shape = way.shape;
    return made;
  };
  return {std::move(name), std::move(powers), of_size, false, workload_set::axes};
}

}  // namespace

std::vector<workload> over_rows(const std::string& name, const std::vector<std::size_t>& widths,
                                const matrix_maker& make, const std::vector<int>& powers) {
  std::vector<workload> all;
  all.reserve(widths.size());
  for (const std::size_t width : widths) {
    all.push_back(over_matrix(fmt::format("{}-rows-of-{}", name, width), axis::along_rows, width,
                              make, powers));
  }
  return all;
}

std::vector<workload> over_columns(const std::string& name, const std::vector<std::size_t>& widths,
                                   const matrix_maker& make) {
  std::vector<workload> all;
  all.reserve(widths.size());
  for (const std::size_t width : widths) {
    all.push_back(over_matrix(fmt::format("{}-{}-columns", name, width), axis::down_columns, width,
                              make, large_only()));
  }
  return all;
}

std::vector<workload> over_run_lengths(std::initializer_list<number_type> types,
                                       benchmark_problem (*make)(number_type, std::size_t,
                                                                 std::size_t)) {
  std::vector<workload> all;
  const auto add = [&](number_type type, const char* name, std::size_t run_length,
                       std::vector<int> powers) {
    all.push_back({std::string(name_of(type)) + name, std::move(powers),
                   [=](std::size_t size) { return make(type, run_length, size); }});
  };
  for (const number_type type : types) add(type, "-runs-of-16", 16, small_and_large());
  add(*types.begin(), "-runs-of-1", 1, large_only());
  add(*types.begin(), "-one-run", endless_run, large_only());
  return all;
}

}  // namespace scanlab::cli
