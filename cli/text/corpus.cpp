#include "cli/text/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "cli/algorithms/input_limit.hpp"
#include "verify/files/error.hpp"
#include "verify/files/source.hpp"
#include "verify/files/unicode.hpp"
#include "verify/files/whole_text.hpp"

namespace scanlab::cli {
namespace {

/// Appends a file as UTF-8, with its words folded and its lines ended by LF.
void append_prose(const std::string& path, const arguments& typed, corpus& all) {
  source file(path);
  file.unpack();
  file.decode_data(typed.value("--encoding"), /*is_prose=*/true);
  const std::size_t start = all.text.view().size();
  all.text.append_rest_of(file);
  const std::string_view read = all.text.view().substr(start);
  const bool needs_folding = all.letters.beyond_ascii && !is_ascii_text(read);
  if (const std::size_t valid = needs_folding ? utf8_length(read) : read.size();
      valid < read.size()) {
    const std::string_view word = read.substr(read.find_last_of(" \t\r\n", valid) + 1);
    throw input_error(at_line(file.name(), line_of(read, valid),
                              not_utf8(word.substr(0, word.find_first_of(" \t\r\n")))));
  }
  if (needs_folding || read.find('\r') != std::string_view::npos) {
    std::string plain = needs_folding ? fold_words(read) : std::string(read);
    end_lines_in_lf(plain);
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
    append_prose(path, typed, all);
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
