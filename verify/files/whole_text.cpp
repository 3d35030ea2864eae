#include "verify/files/whole_text.hpp"

#include <fmt/format.h>

#include "verify/files/error.hpp"
#include "verify/files/source.hpp"

namespace scanlab::inline files {

std::string read_decoded(const std::string& path, std::size_t most_mebibytes) {
  source file(path);
  file.decode();
  const std::size_t most_bytes = most_mebibytes << 20U;
  const std::string_view text = file.peek(most_bytes + 1);
  if (text.size() <= most_bytes) return std::string(text);
  throw input_error(
      fmt::format("{}: the file is larger than the limit of {} MiB", file.name(), most_mebibytes));
}

std::string read_whole_text(const std::string& path, std::size_t most_mebibytes) {
  std::string text = read_decoded(path, most_mebibytes);
  end_lines_in_lf(text);
  // Parsers take a NUL for the end, and would drop the rest in silence.
  const std::size_t nul = text.find('\0');
  if (nul == std::string::npos) return text;
  throw input_error(
      at_line(escape(path), line_of(text, nul), "byte 0x00 is not text; save the file as UTF-8"));
}

void end_lines_in_lf(std::string& text) {
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  if (!text.empty() && text.back() != '\n') text += '\n';
}

void require_narrow_text(const std::string& path) {
  source file(path);
  if (!file.decode() && file.peek(2).substr(0, 2).find('\0') == std::string_view::npos) return;
  throw input_error(file.name() +
                    ": the file is UTF-16 or UTF-32, which nvcc cannot read; save it as UTF-8");
}

}  // namespace scanlab::inline files
