// Leaves the host code out of a file, as NVRTC refuses all of it.
//
// NVRTC says where each error is, and the declaration around that place is blanked, unless it is
// marked for the device. Of these three lines, only the second is left:
//
//     std::vector<int> items;
//     __global__ void scan(int* out) { ... }
//     int main() { scan<<<1, 32>>>(nullptr); }
//
// All that stays keeps its line and column.
#pragma once

#include <string>
#include <vector>

#include "verify/grader/tokens.hpp"

namespace scanlab::grader {

class mixed_source {
 public:
  explicit mixed_source(std::string code);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// Blanks the host declaration at a line (from 1) and column (from 0). Returns the words before
  /// its body, among which is its name. Returns none if no such declaration is left there.
  std::vector<std::string> leave_out(std::size_t line, std::size_t column);

  /// Marks each constexpr function for the device too, as a constant may come from one. False if
  /// none was left to mark. Columns move, so the file must be compiled again.
  bool share_constexpr_functions();

 private:
  struct declaration {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::string> head;
    bool is_left_out = false;
    std::size_t constexpr_at = std::string::npos;  ///< The place of that word, in a function.
  };

  void read_scope(const std::vector<source_token>& code, std::size_t& at, int depth);
  void read_declaration(const std::vector<source_token>& code, std::size_t& at, int depth);

  std::string text_;
  bool shares_constexpr_ = false;
  std::vector<source_token> tokens_;
  std::vector<declaration> declarations_;  ///< A class comes after its members.
  /// With the file's own macros that stand for them.
  std::vector<std::string> device_marks_{"__global__", "__device__", "__constant__", "__shared__",
                                         "__managed__"};
};

}  // namespace scanlab::grader
