// What scanlab throws. Catch `scanlab::error` to catch them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace scanlab {

class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault that the host can see, such as lengths that do not match. Nothing was written.
class argument_error : public error {
 public:
  using error::error;
};

/// The `cub` witness cannot do what was asked, or a library that it needs is not installed.
class unavailable_error : public error {
 public:
  using error::error;
};

/// A fault that shows only in the data.
enum class data_fault : std::uint8_t {
  output_too_short = 1,
  row_out_of_range,
  column_out_of_range,
  bad_row_offset,
  row_comes_back,
};

/// The CPU tier throws this at the call. A kernel cannot throw: it skips the access and records
/// the fault, and `check()` or `to_host()` throws it.
class data_error : public error {
 public:
  data_error(data_fault fault, std::size_t index)
      : error(describe(fault, std::to_string(index))), fault_(fault), index_(index) {}

  [[nodiscard]] data_fault fault() const { return fault_; }

  /// The first place at fault. For `output_too_short`, the length that the output needs, and for
  /// `row_comes_back`, the lowest such row.
  [[nodiscard]] std::size_t index() const { return index_; }

 private:
  static std::string describe(data_fault fault, const std::string& index) {
    switch (fault) {
      case data_fault::output_too_short:
        return "an output is too short: it needs room for " + index + " items";
      case data_fault::row_out_of_range:
        return "the row of pair " + index + " is outside the output";
      case data_fault::column_out_of_range:
        return "the column of entry " + index + " is outside the vector";
      case data_fault::bad_row_offset:
        return "row offset " + index +
               " is wrong: offsets start at 0, never fall, and end at the number of entries";
      case data_fault::row_comes_back:
        return "row " + index + " comes back after another row: a row's pairs must be adjacent";
    }
    return "unknown fault at " + index;
  }

  data_fault fault_;
  std::size_t index_;
};

}  // namespace scanlab
