#include "cli/command.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdio>
#include <limits>

#include "verify/files/error.hpp"

namespace scanlab::cli {

bool arguments::has(std::string_view flag) const { return options.contains(flag); }

std::vector<std::string> arguments::values(std::string_view flag) const {
  const auto found = options.find(flag);
  return found == options.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> arguments::value(std::string_view flag) const {
  const std::vector<std::string> all = values(flag);
  if (all.empty()) return std::nullopt;
  return all.back();
}

std::vector<std::string> arguments::list(std::string_view flag) const {
  std::vector<std::string> items;
  for (const std::string& text : values(flag)) {
    for (std::string& item : split_at(',', text)) items.push_back(std::move(item));
  }
  return items;
}

std::size_t parse_count(std::string_view flag, std::string_view text) {
  const bool is_power = text.starts_with("2^");
  const char* end = text.data() + text.size();
  std::size_t number = 0;
  const auto [stop, error] = std::from_chars(text.data() + (is_power ? 2 : 0), end, number);
  if (error != std::errc{} || stop != end ||
      (is_power && number >= std::numeric_limits<std::size_t>::digits)) {
    throw input_error(fmt::format("{}: expected a whole number, such as 1000 or 2^20, not {}", flag,
                                  quote(text)));
  }
  return is_power ? std::size_t{1} << number : number;
}

void report(std::string_view line) {
  // A report that nobody reads must not cost the user the result, so errors are ignored.
  std::fwrite(line.data(), 1, line.size(), stderr);
  if (!line.ends_with('\n')) std::fputc('\n', stderr);
}

void warn(std::string_view message) { report(fmt::format("warning: {}", message)); }

}  // namespace scanlab::cli
