#include "verify/launcher/tally.hpp"

#include <sstream>

#include "verify/emulator/host/verdict.hpp"
#include "verify/emulator/machine/support.hpp"

namespace scanlab::launcher {

tally::tally(const std::string& text, pid_t program) {
  using emulator::tally_entry;
  std::istringstream lines(text);
  char kind = 0;
  pid_t process = 0;
  for (std::string rest; lines >> kind >> process && std::getline(lines.ignore(), rest);) {
    if (static_cast<tally_entry>(kind) == tally_entry::launches && rest == "0") {
      emulated_.insert(process);  // It has just begun to use CUDA.
      continue;
    }
    has_others_ = has_others_ || process != program;
    switch (static_cast<tally_entry>(kind)) {
      case tally_entry::fault:
        faults_.insert(rest);
        break;
      case tally_entry::stop:
        stops_.insert(rest);
        break;
      case tally_entry::suppression:
        used_.insert(rest);
        break;
      case tally_entry::launches:
        launches_ += std::strtoull(rest.c_str(), nullptr, 10);
        ++launching_processes_;
        break;
    }
  }
}

std::vector<std::string> tally::summary(bool has_checks, bool is_whole) const {
  using emulator::counted;
  if (!has_others_) return {};
  constexpr std::size_t most_named = 20;
  std::vector<std::string> lines;
  for (const auto* list : {&stops_, &faults_}) {
    std::size_t named = 0;
    for (const std::string& line : *list) {
      if (++named <= most_named) lines.push_back((list == &faults_ ? "fault: " : "") + line);
    }
    if (named > most_named) lines.push_back("and " + std::to_string(named - most_named) + " more");
  }
  if (!faults_.empty() || (has_checks && launches_ > 0)) {
    lines.push_back("in all, " + (faults_.empty() ? "no fault" : counted(faults_.size(), "fault")) +
                    " found in " + counted(launches_, "launch", "es") + " of " +
                    counted(launching_processes_, "process", "es") +
                    (is_whole ? "" : ", but not all of the program ran"));
  }
  return lines;
}

}  // namespace scanlab::launcher
