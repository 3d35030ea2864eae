// The files that a word command reads, as one text in which the kernels can find the words.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/text/text_buffer.hpp"
#include "core/words.hpp"

namespace scanlab::cli {

/// One thread walks a word, so the commands that keep words refuse a longer one.
inline constexpr std::size_t longest_word_bytes = std::size_t{1} << 20;

struct corpus_file {
  std::string path;        ///< As it was typed.
  std::size_t first_line;  ///< In the whole corpus, from 0.
};

struct corpus {
  /// Every line ends in LF, the last of each file too, so no word spans two files.
  text_buffer text;
  alphabet letters;
  std::vector<corpus_file> files;
};

option ascii_option();

/// Reads the files, or else standard input. Unless only ASCII makes words, they must be valid text.
corpus read_corpus(const arguments& typed);

/// Throws std::length_error, naming the file and the line, if a word is too long.
void limit_word_length(const corpus& all);

/// A line of the corpus as "FILE:LINE", where LINE counts from 1.
std::string place_of(std::size_t line, const std::vector<corpus_file>& files);

/// "1200 bytes of text in 2 files"
std::string describe(const corpus& all);

}  // namespace scanlab::cli
