// The results of word-freq and inverted-index, as rows of a word and a number.
//
// Tiers are compared on columns of numbers, so each word gets a number. A later tier's word shares
// the number of the first tier's word at the same place if they are equal, and else gets a new one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cli/io/column.hpp"
#include "cli/text/corpus.hpp"

namespace scanlab::cli {

class word_rows {
 public:
  /// A row for each of the numbers.
  void add(std::string spelling, std::span<const std::uint64_t> numbers);
  /// The two columns of the rows since the last call.
  [[nodiscard]] std::vector<column> take();

  /// The numbers are counts. Writes the `top` commonest words, and keeps their order on a tie.
  void write_counts(const std::vector<column>& rows, std::size_t top,
                    const std::string& path) const;

  /// The numbers are lines of the corpus. Writes each word once, with its lines as FILE:LINE.
  void write_lines(const std::vector<column>& rows, const std::vector<corpus_file>& files,
                   const std::string& path) const;

 private:
  std::vector<std::string> spellings_;
  std::size_t added_ = 0;  ///< Words, since the last take.
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> numbers_;
};

}  // namespace scanlab::cli
