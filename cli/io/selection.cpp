#include "cli/io/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "cli/io/number.hpp"
#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli {
namespace {

constexpr std::size_t max_listed_columns = 30;

[[noreturn]] void refuse(const table_outline& table, std::string_view cause) {
  std::string list;
  for (std::size_t i = 0; i < std::min(table.in_use.size(), max_listed_columns); ++i) {
    const std::string& top = table.top_row[table.in_use[i]];
    list += fmt::format("{}{}{}", i == 0 ? "" : ", ", table.in_use[i] + 1,
                        top.empty() ? "" : " " + quote(top));
  }
  if (table.in_use.size() == 1) list += "; if another character splits it, give --separator";
  throw input_error(fmt::format("{}: {}; the columns are {}{}", table.file, cause, list,
                                table.in_use.size() > max_listed_columns ? ", ..." : ""));
}

/// NumPy's savetxt writes its header as a comment, so a leading # is no part of a name.
std::string name_key(std::string_view name) {
  name = trim(name);
  if (name.size() > 1 && name.front() == '#') name.remove_prefix(1);
  return fold_case(trim(name));
}

std::size_t the_column_named(std::string_view name, const table_outline& table) {
  std::vector<std::size_t> found = columns_named(name, table.top_row);
  if (found.empty()) {
    const bool is_text = std::ranges::all_of(table.top_row, is_utf8);
    refuse(table, "there is no column " + quote(name) + (is_text ? "" : " without --encoding"));
  }
  if (found.size() > 1) std::erase_if(found, [&](auto i) { return table.top_row[i] != name; });
  if (found.size() != 1) {
    refuse(table, fmt::format("several columns are named {}, so pick one by number", quote(name)));
  }
  return found.front();
}

}  // namespace

bool accepts_list(const read_request& request) {
  return request.columns.empty() && !request.key && request.shape != input_shape::two_values &&
         request.shape != input_shape::keyed_values && request.shape != input_shape::matrix;
}

bool takes_all_columns(const read_request& request) {
  return request.shape == input_shape::matrix && request.columns.empty();
}

std::optional<std::size_t> column_numbered(std::string_view option, std::size_t columns) {
  std::uint64_t number = 0;
  const bool is_valid =
      is_integer_spelling(trim(option)) && parse_number(trim(option), number) == parse_status::ok;
  return is_valid && number - 1 < columns ? std::optional(number - 1) : std::nullopt;
}

std::vector<std::size_t> columns_named(std::string_view name, const std::vector<std::string>& row) {
  const std::string key = name_key(name);
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!row[i].empty() && name_key(row[i]) == key) found.push_back(i);
  }
  return found;
}

selection select_columns(const read_request& request, const table_outline& table) {
  const std::size_t in_use = table.in_use.size();
  if (takes_all_columns(request)) {
    // An empty column between two others is not left out: it is a fault, which reading will name.
    selection all{.values = std::vector<std::size_t>(table.in_use.back() + 1 - table.in_use[0])};
    std::iota(all.values.begin(), all.values.end(), table.in_use[0]);
    return all;
  }
  const bool is_keyed = request.shape == input_shape::keyed_values ||
                        (request.shape == input_shape::values_or_keyed &&
                         (request.key || (request.columns.empty() && in_use == 2)));
  // The option that picks each column, if it was given. The key comes first.
  std::vector<std::optional<std::string>> options(request.columns.begin(), request.columns.end());
  if (request.shape != input_shape::matrix) {
    options.resize(request.shape == input_shape::two_values ? 2 : 1);
  }
  if (is_keyed) options.insert(options.begin(), request.key);

  selection result{.values = std::vector<std::size_t>(options.size())};
  std::vector<std::size_t> spare(table.in_use.rbegin(), table.in_use.rend());
  for (std::size_t i = 0; const std::optional<std::string>& option : options) {
    std::size_t& picked = result.values[i++];
    if (!option) continue;
    const std::optional<std::size_t> numbered = column_numbered(*option, table.top_row.size());
    picked = numbered ? *numbered : the_column_named(*option, table);
    result.by_name = result.by_name || !numbered;
    std::erase(spare, picked);
  }
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (options[i]) continue;
    if (in_use < options.size()) refuse(table, "this takes two columns, and there is only one");
    if (in_use > options.size()) {
      refuse(table, fmt::format("the table has {} columns, so pick {}", in_use,
                                is_keyed              ? "keys with --key and values with --column"
                                : options.size() == 2 ? "two, by giving --column twice"
                                                      : "one with --column"));
    }
    result.values[i] = spare.back();
    spare.pop_back();
  }
  if (is_keyed || request.shape == input_shape::keys) {
    result.key = result.values.front();
    result.values.erase(result.values.begin());
  }
  return result;
}

}  // namespace scanlab::cli
