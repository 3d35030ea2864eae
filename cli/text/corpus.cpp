#include "cli/text/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "cli/algorithms/input_limit.hpp"
#include "cli/io/error.hpp"
#include "cli/io/source.hpp"
#include "cli/io/unicode.hpp"
#include "cli/io/whole_text.hpp"

namespace scanlab::cli {
namespace {

/// Wide text that was not recognised would otherwise give wrong words in silence.
void note_nuls(std::string_view text, const std::string& name) {
  if (text.substr(0, probe_bytes).find('\0') == std::string_view::npos) return;
  report(fmt::format(
      "note: {} has NULs, which separate words; if it is UTF-16 or UTF-32, save it as UTF-8",
      name));
}

/// As UTF-8 with its words folded, and its lines ended by LF.
std::string as_plain_prose(std::string_view text, const std::string& name, alphabet letters) {
  std::string plain;
  if (!is_utf8(text)) {
    report(fmt::format("note: {} is not valid UTF-8, so it is read as Windows-1252", name));
    plain = to_utf8(text);
    text = plain;
  }
  plain = letters.beyond_ascii && !is_ascii_text(text) ? fold_words(text) : std::string(text);
  end_lines_in_lf(plain);
  return plain;
}

void append_prose(const std::string& path, corpus& all) {
  source file(path);
  file.decode_as_prose();
  const std::size_t start = all.text.view().size();
  all.text.append_rest_of(file);
  const std::string_view read = all.text.view().substr(start);
  note_nuls(read, file.name());
  if (!is_ascii_text(read) || read.find('\r') != std::string_view::npos) {
    const std::string plain = as_plain_prose(read, file.name(), all.letters);
    all.text.shorten(start);
    all.text.append(plain);
  }
  all.text.end_line();
}

[[noreturn]] void refuse_word(const corpus& all, const scanlab::word& found) {
  const auto line = std::ranges::count(all.text.view().substr(0, found.offset()), '\n');
  throw std::length_error(fmt::format("{}: a word has {} bytes, and the limit is {}",
                                      escape(place_of(line, all.files)), found.size(),
                                      longest_word_bytes));
}

}  // namespace

option ascii_option() { return {"--ascii", "", "Only A-Z and a-z are letters"}; }

corpus read_corpus(const arguments& typed) {
  const std::vector<std::string> paths = files_or_standard_input(typed.words);
  corpus all{.text = text_buffer(paths),
             .letters = typed.has("--ascii") ? ascii_letters : utf8_letters};
  std::size_t lines = 0;
  std::size_t last_file = 0;
  for (const std::string& path : paths) {
    lines += std::ranges::count(all.text.view().substr(last_file), '\n');
    last_file = all.text.view().size();
    all.files.push_back({path, lines});
    append_prose(path, all);
  }
  input_limit::apply(all.text);
  return all;
}

void limit_word_length(const corpus& all) {
  // A word past the limit must cover one of these places.
  const text_view text{all.text.view().data(), all.text.view().size(), all.letters};
  for (std::size_t place = 0; place < text.size; place += longest_word_bytes) {
    if (!text.letters(text.bytes[place])) continue;
    std::size_t start = place;
    while (!text.starts_word(start)) --start;
    if (const auto found = text.word_at(start); found.size() > longest_word_bytes) {
      refuse_word(all, found);
    }
  }
}

std::string place_of(std::size_t line, const std::vector<corpus_file>& files) {
  const corpus_file& file =
      *std::prev(std::ranges::upper_bound(files, line, {}, &corpus_file::first_line));
  return file.path + ":" + std::to_string(line - file.first_line + 1);
}

std::string describe(const corpus& all) {
  return fmt::format("{} bytes of text{}", all.text.view().size(),
                     all.files.size() > 1 ? fmt::format(" in {} files", all.files.size()) : "");
}

}  // namespace scanlab::cli
