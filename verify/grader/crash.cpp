#include "verify/grader/crash.hpp"

#include <elfutils/libdw.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "verify/emulator/host/system.hpp"
#include "verify/files/error.hpp"
#include "verify/grader/child.hpp"
#include "verify/grader/installation.hpp"

namespace scanlab::grader {
namespace {

bool is_students_file(const fs::path& file, const fs::path& library) {
  std::error_code missing;  // As nvcc's own files are by now.
  const std::string real = fs::canonical(file, missing);
  const auto has = [&](const std::string& part) { return real.find(part) != std::string::npos; };
  const std::array<std::string, 6> others{"/include/c++/",
                                          "/usr/include/",
                                          "/targets/",
                                          "/cuda/include/",
                                          fs::canonical(shipped_labs_folder()) / "courses",
                                          fs::canonical(library.parent_path())};
  return !missing && std::ranges::none_of(others, has);
}

std::string code_at(const fs::path& file, int number) {
  constexpr std::size_t longest_source = std::size_t{16} << 20U;
  std::istringstream lines(emulator::contents_within(file, longest_source).value_or(""));
  std::string line;
  while (number > 0 && std::getline(lines, line)) --number;
  line = excerpt(line.substr(std::min(line.find_first_not_of(" \t"), line.size())), 1);
  return line.substr(0, line.find('\n'));
}

}  // namespace

std::string crashed_lines(const std::string& library, const std::string& record) {
  constexpr std::size_t most_lines = 3;
  const int descriptor = open(library.c_str(), O_RDONLY | O_CLOEXEC);
  Dwarf* debug = dwarf_begin(descriptor, DWARF_C_READ);
  std::istringstream offsets(record.substr(std::min<std::size_t>(1, record.size())));
  std::vector<std::string> lines;
  for (Dwarf_Addr offset = 0; debug != nullptr && lines.size() < most_lines && offsets >> offset;) {
    Dwarf_Die unit;
    if (dwarf_addrdie(debug, offset, &unit) == nullptr) continue;
    Dwarf_Line* row = dwarf_getsrc_die(&unit, offset);
    const char* file = dwarf_linesrc(row, nullptr, nullptr);
    int number = 0;
    if (file == nullptr || dwarf_lineno(row, &number) != 0 || !is_students_file(file, library))
      continue;
    const std::string line = fmt::format("{}:{}: {}", escape(fs::path(file).filename().string()),
                                         number, code_at(file, number));
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
  }
  dwarf_end(debug);
  close(descriptor);
  std::string text;
  for (const std::string& line : lines) text += (text.empty() ? "\n  " : "\n  called from ") + line;
  return text;
}

}  // namespace scanlab::grader
