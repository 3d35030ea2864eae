#include "verify/grader/typography.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "verify/files/choice.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::grader {
namespace {

struct look_alike {
  std::string_view in_utf8;
  char in_windows_1252;  ///< 0 if it has none.
  std::string_view name;
  std::string_view mend;
};

constexpr std::array<look_alike, 7> look_alikes{
    {{"\u00A0", '\xA0', "a no-break space", "Type a plain space"},
     {"\u201C", '\x93', "curly quotes", "Type \""},
     {"\u201D", '\x94', "curly quotes", "Type \""},
     {"\u2019", '\x92', "curly quotes", "Type '"},
     {"\u2013", '\x96', "a dash", "Type -"},
     {"\u2212", 0, "a typeset minus sign", "Type -"},
     {"\u200B", 0, "a space of no width", "Type the line again"}}};

}  // namespace

std::string typography_hint(const std::string& log) {
  const std::vector<std::string> lines =
      split_at('\n', log.substr(std::min(log.find(": error"), log.size())));
  if (lines.size() < 2) return "";
  const std::string& code = lines[1];
  if (code.find("{\\rtf") != code.npos) return "The file is rich text. Save it as plain text.\n";
  if (lines[0].find("unrecognized token") == std::string::npos) return "";
  for (const look_alike& each : look_alikes) {
    const std::size_t at =
        is_utf8(code) ? code.find(each.in_utf8) : code.find(each.in_windows_1252);
    if (at == code.npos) continue;
    return fmt::format("The line below has {}, as a word processor or a web page writes. {}.\n",
                       each.name, each.mend);
  }
  return "";
}

}  // namespace scanlab::grader
