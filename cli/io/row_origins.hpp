// Where each row came from, for errors that are found long after the file was read. Only the places
// where the pattern of rows on lines changes are stored, so an ordinary file takes one record.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace scanlab::cli {

class row_origins {
 public:
  /// "FILE:LINE" for a row counted from 0; "FILE, index I" in a file that has no lines.
  [[nodiscard]] std::string describe(std::uint64_t row) const {
    row = row / kept_width_ * read_width_ + row % kept_width_;
    const stretch& around = *(std::ranges::upper_bound(stretches_, row, {}, &stretch::row) - 1);
    if (around.line == 0)
      return files_[around.file] + ", index " + std::to_string(row - around.row);
    return files_[around.file] + ":" + std::to_string(around.line_of(row));
  }

  /// The items are a matrix of `width` columns, of which only the first few have been kept.
  void keep_left(std::uint64_t kept, std::uint64_t width) {
    kept_width_ = std::max<std::uint64_t>(kept, 1);
    read_width_ = width;
  }

  /// The rows added from now on come from this file.
  void begin_file(const std::string& name) { files_.push_back(name); }

  /// The next `rows` rows stand on one line. Line 0 is a whole binary file.
  void add_line(std::uint64_t line, std::uint64_t rows) {
    if (rows == 0) return;
    stretch* const last = stretches_.empty() ? nullptr : &stretches_.back();
    const bool is_alike = last && last->file + 1 == files_.size() && last->rows_per_line == rows;
    if (is_alike && last->step == 0) last->step = line - last->line;
    if (!is_alike || last->line_of(rows_) != line) {
      stretches_.push_back({files_.size() - 1, rows_, line, rows, 0});
    }
    rows_ += rows;
  }

 private:
  /// Evenly spaced lines that hold equally many rows.
  struct stretch {
    std::uint64_t file, row, line, rows_per_line, step;

    [[nodiscard]] std::uint64_t line_of(std::uint64_t later) const {
      return line + step * (rows_per_line == 1 ? later - row : (later - row) / rows_per_line);
    }
  };

  std::vector<std::string> files_;
  std::vector<stretch> stretches_;
  std::uint64_t rows_ = 0;
  std::uint64_t kept_width_ = 1;
  std::uint64_t read_width_ = 1;
};

}  // namespace scanlab::cli
