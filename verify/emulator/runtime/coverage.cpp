#include "verify/emulator/runtime/coverage.hpp"

#include <cinttypes>
#include <cstdio>
#include <sstream>

#include "verify/emulator/host/system.hpp"
#include "verify/emulator/host/verdict.hpp"
#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/runtime/shared_file.hpp"

namespace scanlab::emulator::runtime {
namespace {

void read_lcov(std::string_view text, line_counts& counts, std::set<std::string>& marks) {
  std::istringstream lines{std::string(text)};
  std::string file;
  for (std::string line; std::getline(lines, line);) {
    std::uint32_t number = 0;
    std::uint64_t runs = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): we wrote these numbers
    if (std::sscanf(line.c_str(), "DA:%" SCNu32 ",%" SCNu64, &number, &runs) == 2) {
      counts[file][number] += runs;
    } else if (line.starts_with("SF:")) {
      file = line.substr(3);
    } else if (line.starts_with(listed_module_mark)) {
      marks.insert(line + '\n');
    } else if (!line.starts_with("LF:") && !line.starts_with("LH:") && line != "end_of_record") {
      throw std::invalid_argument("it holds something other than the emulator's coverage");
    }
  }
}

std::string lcov_record(const std::string& file, const line_counts::mapped_type& lines) {
  std::string text = "SF:" + file + '\n';
  std::size_t hit = 0;
  for (const auto& [line, runs] : lines) {
    text += "DA:" + std::to_string(line) + ',' + std::to_string(runs) + '\n';
    hit += runs != 0 ? 1 : 0;
  }
  return text + "LF:" + std::to_string(lines.size()) + "\nLH:" + std::to_string(hit) +
         "\nend_of_record\n";
}

}  // namespace

void coverage_record::start(std::string path) {
  path_ = std::move(path);
  gpu_.options().counts_lines = !path_.empty();
}

void coverage_record::gather(ptx_module& module) {
  if (path_.empty()) return;
  module.take_line_counts(counts_);
  if (listed_.insert(&module).second) list_lines(module);
}

void coverage_record::gather_all() {
  for (const auto& module : gpu_.modules()) gather(*module);
}

/// To list a module's lines takes the parsing of all its PTX, and a test suite may start one
/// program hundreds of times. So the file says which modules it has listed already.
void coverage_record::list_lines(ptx_module& module) {
  constexpr std::size_t largest_file = std::size_t{1} << 28U;
  if (!file_before_) file_before_ = contents_within(path_, largest_file).value_or("");
  try {
    const std::string mark = std::string(listed_module_mark) + hex(module.digest()) + '\n';
    if (file_before_->find(mark) != std::string::npos || new_marks_.contains(mark)) return;
    module.list_lines(counts_);
    new_marks_.insert(mark);
  } catch (const emulator_error&) {
    return;  // It has no PTX that could run. A launch of its kernels would have said so.
  }
}

std::string coverage_record::added_to(std::string_view earlier) const {
  line_counts all;
  std::set<std::string> marks = new_marks_;
  read_lcov(earlier, all, marks);
  for (const auto& [file, lines] : counts_) {
    // One header may be reached by several paths.
    std::error_code missing;
    const std::string real = std::filesystem::canonical(file, missing);
    const std::string& name = missing ? file : real;
    if (is_library_header(file) || name.find_first_of("\r\n") != std::string::npos) continue;
    for (const auto& [line, runs] : lines) {
      if (line != 0) all[name][line] += runs;
    }
  }
  std::string text;
  for (const auto& [file, lines] : all) text += lcov_record(file, lines);
  for (const std::string& mark : marks) text += mark;
  return text;
}

void coverage_record::save() {
  if (path_.empty()) return;
  gather_all();
  add_to_file(path_, [&](std::string_view earlier) { return added_to(earlier); });
  counts_.clear();
}

}  // namespace scanlab::emulator::runtime
