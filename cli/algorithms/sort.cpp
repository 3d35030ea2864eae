// The command sort: of values, of pairs and of lines.
#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/input_limit.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/algorithms/route.hpp"
#include "cli/bench/data.hpp"
#include "cli/text/text_buffer.hpp"
#include "verify/algorithms/sort.hpp"
#include "verify/algorithms/sort_records.hpp"
#include "verify/files/error.hpp"
#include "verify/files/output_file.hpp"
#include "verify/files/source.hpp"

namespace scanlab::cli {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 20;
/// An index of records travels in a u64 array.
constexpr std::size_t numbers_per_record = sizeof(record) / sizeof(std::uint64_t);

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
       with_table_options(input_shape::values_or_keyed, {{"--type"}, {"--list"}, {"--axis"}})) {
    if (!typed.has(each.flag)) continue;
    throw input_error("--lines sorts whole lines, and cannot go with " + each.flag);
  }
  if (typed.value("--output").value_or("").ends_with(".npy")) {
    throw input_error("--lines gives text, which a .npy array cannot hold");
  }
  text_buffer text = read_lines(files_or_standard_input(typed.words));
  std::vector<std::uint64_t> index = index_of(text.view(), '\n', true);
  const std::size_t lines = index.size() / numbers_per_record;
  problem read{
      .planned = make_plan<sort_records_call>(by_function(by_bytes{typed.has("--descending")}),
                                              {{number_type::u64, index.size()}}),
      .description = fmt::format("{} line{}", lines, lines == 1 ? "" : "s"),
      .write = write_lines};
  read.inputs.push_back(text.take());
  read.inputs.emplace_back();  // The records have no values.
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

plan plan_sort(number_type key, std::optional<number_type> value, std::size_t size, bool falling) {
  if (!value) return make_plan<sort_keys_call>(ordering(key, falling), {{key, size}});
  return make_plan<sort_pairs_call>(ordering_pairs(key, *value, falling),
                                    {{key, size}, {*value, size}});
}

problem read_sort_rows(const arguments& typed) {
  require_row_axis(typed);
  for (const std::string flag : {"--key", "--list"}) {
    if (typed.has(flag)) throw input_error("--axis sorts a matrix, and cannot go with " + flag);
  }
  input table = read_columns(typed, input_shape::values);
  const number_type type = type_of(table.values[0]);
  const route way = read_route(typed, table);
  problem read{.planned = plan_along<sort_keys_by_rows_call>(
                   way, ordering(type, typed.has("--descending")), {{type, way.items()}}),
               .description = describe(table.values[0]) + describe(way),
               .input_matrix = way.matrix(),
               .result_matrix = way.matrix()};
  read.inputs = std::move(table.values);
  return read;
}

problem read_sort(const arguments& typed) {
  if (typed.has("--lines")) return read_sort_lines(typed);
  if (typed.has("--axis")) return read_sort_rows(typed);
  input table = read_values_or_pairs(typed);
  problem read{.description = describe(table.values[0])};
  if (table.keys) {
    read.description += ", by their keys";
    read.write = keys_beside_totals(key_format(table));
  }
  read.planned =
      plan_sort(type_of(table.values[0]),
                table.values.size() == 2 ? std::optional(type_of(table.values[1])) : std::nullopt,
                size_of(table.values[0]), typed.has("--descending"));
  read.inputs = std::move(table.values);
  return read;
}

benchmark_problem make_keys(std::size_t size) {
  constexpr number_type type = number_type::u32;
  return {columns_of(random_numbers(type, size)), plan_sort(type, {}, size, false)};
}

benchmark_problem make_pairs(std::size_t size) {
  constexpr number_type type = number_type::u32;
  return {columns_of(random_numbers(type, size), random_numbers(type, size, 1)),
          plan_sort(type, type, size, false)};
}

/// The words of so many bytes of text.
benchmark_problem make_words(std::size_t bytes) {
  device_column text = zipf_text(bytes);
  const column packed = text.to_host(text.size());
  const std::string_view letters(static_cast<const char*>(data_of(packed)), text.size_bytes());
  std::string words(letters);
  std::ranges::replace(words, '\n', ' ');
  device_column index{column(index_of(words, ' ', false))};
  plan planned = make_plan<sort_records_call>({}, {{number_type::u64, index.size()}});
  return {columns_of(std::move(text), device_column(column{}), std::move(index)),
          std::move(planned)};
}

benchmark_problem make_rows_with_places(number_type key, const route& way) {
  constexpr number_type place = number_type::u32;
  return {
      columns_of(is_floating(key) ? random_scores(way.items()) : random_numbers(key, way.items()),
                 places_in_rows(way.shape)),
      plan_along<sort_by_rows_call>(way, ordering_pairs(key, place, false),
                                    {{key, way.items()}, {place, way.items()}})};
}

std::vector<workload> sort_workloads() {
  // The CPU tier takes n log n here, so the small size is smaller than a scan's.
  std::vector<workload> all{
      {"u32", {16, 28}, make_keys}, {"u32-pairs", {26}, make_pairs}, {"words", {26}, make_words}};
  // CUB orders NaNs in another way, so only integers can go straight to it, as a fair peer's must.
  for (const number_type key : {number_type::f32, number_type::u32}) {
    const std::string name = std::string(name_of(key)) + "-pairs";
    const auto make = [key](const route& way) { return make_rows_with_places(key, way); };
    append(all, over_rows(name, {32, 1024}, make, {26}));
    append(all, over_rows(name, {1 << 17}, make, {23}));
  }
  return all;
}

}  // namespace

std::vector<algorithm> sort_commands() {
  return {{.name = "sort",
           .summary = "Stable sort of values, of pairs by their keys, or of lines",
           .options = with_table_options(input_shape::values_or_keyed,
                                         {{"--descending", "", "Greatest first"},
                                          {"--lines", "", "Sort lines by their bytes"},
                                          {"--list", "", "Read values alone, even two to a line"},
                                          row_axis_option()}),
           .methods = methods_of(sort_keys_call::name),
           .read = read_sort,
           .workloads = sort_workloads(),
           .variants = {{"--descending", ""}},
           .example = [](arguments& typed) {
             if (typed.has("--lines")) return "pear\nfig\nplum\napple\nlime\nfig\ndate\nkiwi\n";
             typed.options.try_emplace("--type",
                                       std::vector<std::string>{"u32"});  // For fewer passes.
             if (typed.has("--axis")) return "";
             // Keys of two bytes, so that the optimized tier has two passes that matter.
             return "259 6 513 3 262 1 515 257 6 2 518 258\n";
           }}};
}

}  // namespace scanlab::cli
