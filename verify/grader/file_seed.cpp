#include "verify/grader/file_seed.hpp"

#include <algorithm>
#include <set>

#include "verify/files/error.hpp"
#include "verify/files/whole_text.hpp"
#include "verify/grader/tokens.hpp"

namespace scanlab::grader {
namespace {

/// A compiler looks for a header beside the file that includes it, and in the source's `folder`.
void append_text(const manifest& lab, const fs::path& folder, const fs::path& file,
                 std::set<fs::path>& seen, std::string& all) {
  constexpr std::size_t most_mebibytes = 16;
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || !seen.insert(fs::canonical(file, ignored)).second) {
    return;
  }
  std::string text;
  try {
    text = read_whole_text(file, most_mebibytes);
  } catch (const input_error&) {
    return;  // If it is included, the compiler says what is wrong with it.
  }
  std::erase(text, '\r');
  all += text;
  for (const source_token& token : tokens_of(text)) {
    if (!is_include(token) || token.rest.empty() || token.rest.front().size() < 2) continue;
    const std::string name = token.rest.front().substr(1, token.rest.front().size() - 2);
    // A copy of a given header may lie beside the file, or not.
    if (fs::path(name).is_absolute() || std::ranges::count(lab.given, name) > 0) continue;
    append_text(lab, folder, file.parent_path() / name, seen, all);
    append_text(lab, folder, folder / name, seen, all);
  }
}

}  // namespace

std::uint64_t seed_of_submission(const manifest& lab, const fs::path& source) {
  std::set<fs::path> seen;
  std::string text;
  const fs::path folder = source.parent_path();
  append_text(lab, folder, source, seen, text);
  for (const std::string& name : lab.companions) {
    append_text(lab, folder, folder / name, seen, text);
  }
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a, as std::hash differs between libraries.
  for (const unsigned char letter : text) hash = (hash ^ letter) * 0x100000001B3;
  return hash;
}

}  // namespace scanlab::grader
