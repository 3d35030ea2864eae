#include "verify/emulator/checkers/source_text.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <vector>

#include "verify/emulator/host/system.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::size_t largest_source = std::size_t{16} << 20U;
constexpr std::size_t longest_quote = 200;

/// Empty unless the path names an ordinary file that could be source code.
std::string read_source(const std::string& path) {
  std::string text = contents_within(path, largest_source).value_or("");
  std::erase(text, '\0');  // Code is ASCII, which in UTF-16 has a zero beside each letter.
  for (const std::string_view mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}) {
    if (text.starts_with(mark)) text.erase(0, mark.size());
  }
  return text;
}

/// Trimmed, shortened, and with no character that could steer a terminal.
std::string quote(std::string_view line) {
  constexpr std::string_view blanks = " \t\r";
  const std::size_t first = line.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  std::string text(line.substr(first, line.find_last_not_of(blanks) + 1 - first));
  if (text.size() > longest_quote) text.replace(longest_quote, std::string::npos, "...");
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, ' ');
  return text;
}

/// Where a line starts, counting from 1; the end of the text if it has no such line.
std::size_t start_of_line(std::string_view text, std::uint32_t line) {
  std::size_t start = line == 0 ? text.size() : 0;
  for (; line > 1 && start < text.size(); --line)
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  return start;
}

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// `list` starts just inside a parenthesis. Each name is its parameter's last word, outside any
/// brackets and before any default value. Nothing if the list has a comment or does not end.
std::vector<std::string> names_in(std::string_view list) {
  std::vector<std::string> names(1);
  int depth = 0;
  bool in_default = false;
  for (std::size_t at = 0; at < list.size() && list[at] != '/'; ++at) {
    const char c = list[at];
    if (depth == 0 && c == ')') return names;
    if (std::string_view("(<[{").find(c) != nowhere) ++depth;
    if (std::string_view(")>]}").find(c) != nowhere) --depth;
    if (depth != 0) continue;
    in_default = c == '=' || (in_default && c != ',');
    if (c == ',') names.emplace_back();
    if (in_default) continue;
    if (c == '*' || (is_in_word(c) && at > 0 && !is_in_word(list[at - 1]))) names.back().clear();
    if (is_in_word(c)) names.back() += c;
  }
  return {};
}

/// The first line of the kernel's own body that has code.
const source_location* first_line_of(const ptx_kernel& kernel) {
  const ptx_function& body = kernel.functions.front();
  for (std::size_t at = body.entry; at < body.end; ++at) {
    const source_location* frame = kernel.code[at].location;
    while (frame != nullptr && frame->inlined_at != nullptr) frame = frame->inlined_at;
    if (frame != nullptr && frame->line != 0) return frame;
  }
  return nullptr;
}

}  // namespace

std::string source_line(const std::string& file, std::uint32_t line) {
  const std::string source = read_source(file);
  const std::string_view rest = std::string_view(source).substr(start_of_line(source, line));
  return quote(rest.substr(0, rest.find('\n')));
}

std::string parameter_name(const ptx_kernel& kernel, const std::string& name, std::size_t index) {
  const source_location* first = first_line_of(kernel);
  if (first == nullptr) return {};
  const std::string source = read_source(std::string(first->file));
  const std::size_t mark = source.rfind("__global__", start_of_line(source, first->line + 1) - 1);
  const std::size_t call = source.find(name + '(', mark);
  if (mark == nowhere || call == nowhere || call > source.find('{', mark)) return {};
  const std::vector<std::string> names =
      names_in(std::string_view(source).substr(call + name.size() + 1));
  return names.size() == kernel.parameters.size() ? names[index] : std::string();
}

}  // namespace scanlab::emulator
