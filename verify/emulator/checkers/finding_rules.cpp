#include "verify/emulator/checkers/finding_rules.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "verify/emulator/checkers/text.hpp"
#include "verify/emulator/host/system.hpp"

namespace scanlab::emulator {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t largest_rules_file = std::size_t{1} << 20U;

bool fits(const std::string& glob, std::string_view text) {
  return fnmatch(glob.c_str(), std::string(text).c_str(), 0) == 0;
}

bool fits_place(const std::string& glob, const source_place& place) {
  if (place.file.empty()) return false;
  for (std::string_view path = place.file;; path.remove_prefix(path.find('/') + 1)) {
    if (fits(glob, path) || fits(glob, formatted("{}:{}", path, place.line))) return true;
    if (path.find('/') == std::string_view::npos) return false;
  }
}

/// A glob that is one word, and matches the text. No text gives "*".
std::string glob_for(std::string_view text) {
  std::string glob;
  for (const char letter : text) {
    if ("*?[\\"sv.find(letter) != std::string_view::npos) glob += '\\';
    glob += static_cast<unsigned char>(letter) <= ' ' || letter == '#' ? '?' : letter;
  }
  return glob.empty() ? "*" : glob;
}

std::vector<finding_kind> kinds_matching(const std::string& glob) {
  std::vector<finding_kind> kinds;
  for (int number = 0; number <= static_cast<int>(last_kind); ++number) {
    const auto kind = static_cast<finding_kind>(number);
    if (fits(glob, name_of(kind))) kinds.push_back(kind);
  }
  return kinds;
}

/// Short, and with no character that could steer a terminal.
std::string shown(std::string word) {
  constexpr std::size_t longest = 60;
  if (word.size() > longest) word.replace(longest, std::string::npos, "...");
  std::ranges::replace_if(word, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, '?');
  return "'" + word + "'";
}

/// The bytes start with a byte-order mark.
template <class Unit>
std::string from_wide(std::string_view bytes, bool is_big_endian) {
  std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
  for (std::size_t i = 0; i < units.size() * sizeof(Unit); ++i) {
    const std::size_t place = is_big_endian ? ~i % sizeof(Unit) : i % sizeof(Unit);
    units[i / sizeof(Unit)] |= Unit{static_cast<unsigned char>(bytes[i])} << (8 * place);
  }
  return std::filesystem::path(units.substr(1)).string();  // A path converts to UTF-8.
}

/// The emulator reads the file itself, since a test may start it with no `scanlab emulate`.
std::string text_of_rules(const std::string& file) {
  const auto refuse = [&](const std::string& cause) {
    return std::invalid_argument(file + ": cannot read the suppressions: " + cause);
  };
  if (file.find(':') != std::string::npos) throw refuse("its path has a colon");
  std::error_code error;
  const bool is_ordinary = std::filesystem::is_regular_file(file, error);
  if (!is_ordinary) throw refuse(error ? error.message() : "it is not an ordinary file");
  if (std::filesystem::file_size(file, error) > largest_rules_file)
    throw refuse("it is larger than the limit of 1 MiB");
  const std::optional<std::string> bytes = contents_of(file);
  if (!bytes) throw refuse(std::strerror(errno));
  try {
    if (bytes->starts_with("\xFF\xFE\0\0"sv)) return from_wide<char32_t>(*bytes, false);
    if (bytes->starts_with("\0\0\xFE\xFF"sv)) return from_wide<char32_t>(*bytes, true);
    if (bytes->starts_with("\xFF\xFE")) return from_wide<char16_t>(*bytes, false);
    if (bytes->starts_with("\xFE\xFF")) return from_wide<char16_t>(*bytes, true);
  } catch (const std::filesystem::filesystem_error&) {
    throw refuse("it is not the Unicode that its first bytes promise");
  }
  return bytes->substr(bytes->starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

void parse_rule(const std::string& line, const std::string& origin, std::vector<suppression>& all) {
  const auto refuse = [&](const std::string& cause) {
    throw std::invalid_argument(origin + ": " + cause);
  };
  if (line.find('\0') != std::string::npos) refuse("byte 0x00 is not text; save the file as UTF-8");
  std::istringstream before_comment(line.substr(0, line.find('#')));
  const std::vector<std::string> words{std::istream_iterator<std::string>(before_comment), {}};
  if (words.empty()) return;
  if (words.size() != 3) {
    refuse(
        formatted("a suppression is three words, KIND KERNEL FILE:LINE, and this has {}. "
                  "Write * for any, and ? for a blank in a path",
                  words.size()));
  }
  if (kinds_matching(words[0]).empty()) {
    refuse(shown(words[0]) + " is no kind of finding. A report gives its kind in brackets");
  }
  const std::size_t colon = words[2].rfind(':');
  const std::string number = colon == std::string::npos ? "*" : words[2].substr(colon + 1);
  const bool is_number = fits("[1-9]*", number) && !fits("*[!0-9]*", number);
  const bool is_glob = number.find_first_of("*?[") != std::string::npos &&
                       number.find_first_not_of("0123456789*?[]!^-") == std::string::npos;
  if (!is_number && !is_glob) {
    refuse(shown(number) + " is neither a line's number nor a glob for one, such as 1[0-9] or *");
  }
  all.push_back({words[0], words[1], words[2], origin});
}

}  // namespace

bool suppression::matches(const finding& found) const {
  if (!fits(kind, name_of(found.kind)) || !fits(kernel, found.kernel)) return false;
  const auto fits_step = [&](const finding_step& step) { return fits_place(place, step.place); };
  return place == "*" || place == "*:*" || std::ranges::any_of(found.steps, fits_step) ||
         (found.host_call && fits_place(place, *found.host_call));
}

finding_rules read_rules(const std::vector<std::string>& suppression_files,
                         const std::vector<std::string>& failing_kinds) {
  finding_rules rules;
  for (const std::string& file : suppression_files) {
    const std::string text = text_of_rules(file);
    for (std::size_t start = 0, number = 1; start < text.size(); ++number) {
      const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
      parse_rule(text.substr(start, end - start), formatted("{}:{}", file, number),
                 rules.suppressions);
      start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
  }
  for (const std::string& name : failing_kinds) {
    const std::vector<finding_kind> kinds = kinds_matching(name);
    rules.failing_notes.insert(kinds.begin(), kinds.end());
    if (!kinds.empty()) continue;
    std::string notes;
    for (const finding_kind kind : kinds_matching("*")) {
      if (!is_fault(kind)) notes.append(notes.empty() ? "" : ", ").append(name_of(kind));
    }
    throw std::invalid_argument("--fail-on: expected one of " + notes + ", not " + shown(name));
  }
  return rules;
}

std::string suppression_for(const finding& found) {
  const source_place& place = main_place(found);
  const std::string name = std::filesystem::path(place.file).filename();
  if (name.empty() && found.kernel.empty()) return "";  // The line would hide all of its kind.
  return formatted("{} {} {}", name_of(found.kind), glob_for(found.kernel),
                   name.empty() ? "*" : formatted("{}:{}", glob_for(name), place.line));
}

}  // namespace scanlab::emulator
