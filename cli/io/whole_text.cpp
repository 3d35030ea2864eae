#include "cli/io/whole_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/io/error.hpp"
#include "cli/io/source.hpp"
#include "cli/io/unicode.hpp"

namespace scanlab::cli {

std::string read_whole_text(const std::string& path, std::size_t most_mebibytes) {
  source file(path);
  file.decode_as_prose();
  const std::size_t most_bytes = most_mebibytes << 20U;
  const std::string_view bytes = file.peek(most_bytes + 1);
  if (bytes.size() > most_bytes) {
    throw input_error(fmt::format("{}: the file is larger than the limit of {} MiB", file.name(),
                                  most_mebibytes));
  }
  std::string text = to_utf8(bytes);
  end_lines_in_lf(text);
  // Parsers take a NUL for the end, and would drop the rest in silence.
  if (const auto nul = std::ranges::find(text, '\0'); nul != text.end()) {
    const auto line = 1 + std::count(text.begin(), nul, '\n');
    throw input_error(at_line(file.name(), line, "byte 0x00 is not text"));
  }
  return text;
}

void end_lines_in_lf(std::string& text) {
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  if (!text.empty() && text.back() != '\n') text += '\n';
}

void require_narrow_text(const std::string& path) {
  source file(path);
  file.decode_as_prose();
  if (!file.is_utf16()) return;
  throw input_error(file.name() + ": the file is UTF-16, which nvcc cannot read; save it as UTF-8");
}

}  // namespace scanlab::cli
