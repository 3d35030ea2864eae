// Registers sort and top-k.
#include "cli/algorithms/sort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/input_limit.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/bench/data.hpp"
#include "verify/files/error.hpp"
#include "verify/files/output_file.hpp"
#include "verify/files/source.hpp"
#include "cli/text/text_buffer.hpp"
#include "reference_cpu/sort.hpp"
#include "reference_cpu/sort_records.hpp"
#include "reference_cpu/top_k.hpp"

namespace scanlab::cli {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 20;
constexpr std::size_t usual_k = 10;
constexpr std::size_t timed_k = 1000;

/// The files' bytes as they are, with an LF after each file's last line if it has none.
text_buffer read_lines(const std::vector<std::string>& paths) {
  text_buffer text(paths);
  for (const std::string& path : paths) {
    source file(path);
    file.unpack();
    text.append_rest_of(file);
    text.end_line();
  }
  input_limit::apply(text);
  return text;
}

/// A record with no value for each stretch of `text` that ends in `separator`.
std::vector<std::uint64_t> index_of(std::string_view text, char separator, bool keep_empty) {
  std::vector<std::uint64_t> index;
  index.reserve(numbers_per_record * std::ranges::count(text, separator));
  for (std::size_t begin = 0, end = 0; (end = text.find(separator, begin)) != text.npos;
       begin = end + 1) {
    if (keep_empty || end > begin) index.insert(index.end(), {begin, end - begin, 0, 0});
  }
  return index;
}

void write_lines(const std::vector<column>& inputs, const std::vector<column>& outputs,
                 const std::string& path) {
  const auto* text = static_cast<const char*>(data_of(inputs[0]));
  const auto& index = std::get<std::vector<std::uint64_t>>(outputs[0]);
  output_file file(path);
  std::string piece;
  for (std::size_t i = 0; i < index.size(); i += numbers_per_record) {
    piece.append(text + index[i], index[i + 1]) += '\n';
    if (piece.size() < piece_bytes) continue;
    file.write(piece);
    piece.clear();
  }
  file.write(piece);
  file.commit();
}

problem read_sort_lines(const arguments& typed) {
  for (const option& each :
       with_table_options(input_shape::values_or_keyed, {{"--type"}, {"--list"}})) {
    if (!typed.has(each.flag)) continue;
    throw input_error("--lines sorts whole lines, and cannot go with " + each.flag);
  }
  if (typed.value("--output").value_or("").ends_with(".npy")) {
    throw input_error("--lines gives text, which a .npy array cannot hold");
  }
  text_buffer text = read_lines(files_or_standard_input(typed.words));
  std::vector<std::uint64_t> index = index_of(text.view(), '\n', true);
  const std::size_t lines = index.size() / numbers_per_record;
  problem read{.planned = make_plan(sort_lines_call{{typed.has("--descending")}},
                                    {{number_type::u64, index.size()}}),
               .description = fmt::format("{} line{}", lines, lines == 1 ? "" : "s"),
               .write = write_lines};
  read.inputs.push_back(text.take());
  read.inputs.emplace_back(std::move(index));
  return read;
}

/// Whoever gives words to `sort` most likely wants `--lines`.
input read_values_or_pairs(const arguments& typed) {
  const bool is_list = typed.has("--list");
  if (is_list && typed.has("--key")) throw input_error("give --list or --key, not both");
  try {
    return read_columns(typed, is_list ? input_shape::values : input_shape::values_or_keyed);
  } catch (const input_error& failure) {
    const std::string cause = failure.what();
    const bool has_advice = cause.find("; give ") != std::string::npos;
    if (has_advice || cause.find(" is not a number") == std::string::npos) throw;
    throw input_error(cause + "; --lines sorts text");
  }
}

problem read_sort(const arguments& typed) {
  if (typed.has("--lines")) return read_sort_lines(typed);
  input table = read_values_or_pairs(typed);
  problem read{.description = describe(table.values[0])};
  if (table.keys) {
    read.description += ", by their keys";
    read.write = keys_beside_totals(key_format(table));
  }
  std::vector<planned_output> outputs;
  outputs.reserve(table.values.size());
  for (const column& each : table.values) outputs.push_back({type_of(each), size_of(each)});
  read.planned =
      make_plan(sort_call{{meaning(outputs[0].type), typed.has("--descending")}}, outputs);
  read.inputs = std::move(table.values);
  return read;
}

benchmark_problem make_keys(std::size_t size) {
  constexpr number_type type = number_type::u32;
  return {columns_of(random_numbers(type, size)),
          make_plan(sort_call{{meaning(type)}}, {{type, size}})};
}

benchmark_problem make_pairs(std::size_t size) {
  constexpr number_type type = number_type::u32;
  return {columns_of(random_numbers(type, size), random_numbers(type, size, 1)),
          make_plan(sort_call{{meaning(type)}}, {{type, size}, {type, size}})};
}

/// The words of so many bytes of text.
benchmark_problem make_words(std::size_t bytes) {
  device_column text = zipf_text(bytes);
  const column packed = text.to_host(text.size());
  const std::string_view letters(static_cast<const char*>(data_of(packed)), text.size_bytes());
  std::string words(letters);
  std::ranges::replace(words, '\n', ' ');
  device_column index{column(index_of(words, ' ', false))};
  plan planned = make_plan(sort_lines_call{}, {{number_type::u64, index.size()}});
  return {columns_of(std::move(text), std::move(index)), std::move(planned)};
}

plan plan_top_k(number_type type, bool largest, std::size_t k, std::size_t size) {
  k = std::min(k, size);
  return make_plan(top_k_call{{meaning(type), largest}}, {{number_type::u64, k}, {type, k}});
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

// The CPU tier takes n log n here, so the small sizes are smaller than a scan's.

algorithm sort_algorithm() {
  return {.name = "sort",
          .summary = "Stable sort of values, of pairs by their keys, or of lines",
          .options = with_table_options(input_shape::values_or_keyed,
                                        {{"--descending", "", "Greatest first"},
                                         {"--lines", "", "Sort lines by their bytes"},
                                         {"--list", "", "Read values alone, even two to a line"}}),
          .methods = sort_call::methods::all,
          .read = read_sort,
          .workloads = {{"u32", {16, 28}, make_keys},
                        {"u32-pairs", {26}, make_pairs},
                        {"words", {26}, make_words}},
          .variants = {{"--descending", ""}}};
}

algorithm top_k_algorithm() {
  return {.name = "top-k",
          .summary = "The largest values, and where they stand",
          .options = with_table_options(
              input_shape::values, {{"-k", "K", fmt::format("How many (default: {})", usual_k)},
                                    {"--smallest", "", "The smallest instead"}}),
          .methods = top_k_call::methods::all,
          .read = read_top_k,
          .workloads = {{"u32", {16, 28}, make_top_k}},
          .variants = {{"--smallest", ""}}};
}

}  // namespace scanlab::cli
