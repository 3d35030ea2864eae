// Watches the points and commas in one column, because 1,234 and 1.234 each mean two things.
//
// Such a value alone cannot be settled, but its column often can: 2,5 shows that commas are
// decimal marks. Where the column leaves a doubt, --thousands must settle it.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "cli/io/cell_scanner.hpp"
#include "cli/io/number.hpp"
#include "verify/files/error.hpp"

namespace scanlab::cli {

class decimal_marks {
 public:
  decimal_marks(char separator, std::optional<char> thousands)
      : separator_(separator), thousands_(thousands) {}

  /// The cell's plain spelling. Valid until the next call.
  std::string_view respell(const cell& value, std::uint64_t line) {
    const std::string_view text = value.text;
    if (thousands_) return plain_spelling(text, *thousands_, scratch_);
    const auto mark = std::ranges::find_if(text, [](char c) { return c == '.' || c == ','; });
    has_whole_number_ = has_whole_number_ || mark == text.end();
    // In a list, a bare comma may as well stand between two values.
    if (mark == text.end() || (*mark == ',' && separator_ == blanks && !value.quoted)) return text;
    uses& used = *mark == '.' ? points_ : commas_;
    if (!may_group_thousands(text, mark)) {
      used.as_decimal = true;
    } else if (used.line == 0) {
      used = {used.as_decimal, std::string(text), line};
    }
    return *mark == '.' ? text : plain_spelling(text, no_mark, scratch_);
  }

  /// Call after the last cell. Throws input_error if a mark may have grouped thousands.
  void check(const std::string& file) const {
    if (!commas_.as_decimal || points_.any()) commas_.refuse_doubt(file, ',');
    // Three decimals throughout are usual, but not where cells are split by semicolons.
    const bool is_unusual = has_whole_number_ || separator_ == ';';
    if ((!points_.as_decimal && is_unusual) || commas_.any()) points_.refuse_doubt(file, '.');
  }

 private:
  /// How one mark has been used.
  struct uses {
    bool as_decimal = false;  // as in 1,23 or 0,234
    std::string doubtful;     // the first use as in 1,234
    std::uint64_t line = 0;   // of that

    [[nodiscard]] bool any() const { return as_decimal || line != 0; }
    void refuse_doubt(const std::string& file, char mark) const {
      if (line == 0) return;
      throw input_error(at_line(file, line, quote(doubtful)) + " may have a thousands separator " +
                        "or a decimal mark; give --thousands " + mark + " or --thousands none");
    }
  };

  static bool may_group_thousands(std::string_view text, std::string_view::iterator mark) {
    if (text.end() - mark != 4 || !std::all_of(mark + 1, text.end(), is_digit)) return false;
    const auto first = std::find_if(text.begin(), mark, is_digit);
    return first < mark && mark - first <= 3 && *first != '0';
  }

  char separator_;
  std::optional<char> thousands_;
  uses points_;
  uses commas_;
  bool has_whole_number_ = false;
  std::string scratch_;
};

}  // namespace scanlab::cli
