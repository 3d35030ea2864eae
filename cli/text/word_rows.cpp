#include "cli/text/word_rows.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "cli/io/write.hpp"

namespace scanlab::cli {
namespace {

using u64_column = std::vector<std::uint64_t>;

}  // namespace

void word_rows::add(std::string spelling, std::span<const std::uint64_t> numbers) {
  std::size_t id = added_++;
  if (id >= spellings_.size() || spellings_[id] != spelling) {
    id = spellings_.size();
    spellings_.push_back(std::move(spelling));
  }
  words_.insert(words_.end(), numbers.size(), id);
  numbers_.insert(numbers_.end(), numbers.begin(), numbers.end());
}

std::vector<column> word_rows::take() {
  added_ = 0;
  std::vector<column> rows;
  rows.emplace_back(std::exchange(words_, {}));
  rows.emplace_back(std::exchange(numbers_, {}));
  return rows;
}

void word_rows::write_counts(const std::vector<column>& rows, std::size_t top,
                             const std::string& path) const {
  const auto& words = std::get<u64_column>(rows[0]);
  const auto& counts = std::get<u64_column>(rows[1]);
  std::vector<std::size_t> order(words.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
    return counts[left] > counts[right];
  });
  const auto cells_of = [&](std::size_t i) {
    return std::vector{spellings_[words[order[i]]], std::to_string(counts[order[i]])};
  };
  write_ragged_rows(std::min(top, order.size()), cells_of, path);
}

void word_rows::write_lines(const std::vector<column>& rows, const std::vector<corpus_file>& files,
                            const std::string& path) const {
  const auto& words = std::get<u64_column>(rows[0]);
  const auto& lines = std::get<u64_column>(rows[1]);
  std::vector<std::size_t> heads;
  for (std::size_t row = 0; row < words.size(); ++row) {
    if (row == 0 || words[row] != words[row - 1]) heads.push_back(row);
  }
  heads.push_back(words.size());
  const auto cells_of = [&](std::size_t i) {
    std::vector<std::string> cells{spellings_[words[heads[i]]]};
    for (std::size_t row = heads[i]; row < heads[i + 1]; ++row) {
      cells.push_back(place_of(lines[row], files));
    }
    return cells;
  };
  write_ragged_rows(heads.size() - 1, cells_of, path);
}

}  // namespace scanlab::cli
