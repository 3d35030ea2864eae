#include "verify/emulator/runtime/reporter.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/order/host_watch.hpp"
#include "verify/emulator/trace/tracing.hpp"

namespace scanlab::emulator::runtime {
namespace {

constexpr std::size_t kernel_output_limit = std::size_t{1} << 20;
constexpr std::size_t note_limit = 20;

void tell(const std::string& text) {
  if (may_use_stdout())
    std::fflush(stdout);  // So that the two streams keep their order in one log.
  std::fputs(text.c_str(), stderr);
}

bool write_file(const char* path, const char* mode, std::string_view text) {
  std::FILE* file = std::fopen(path, mode);
  if (file == nullptr) return false;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && written;
}

void print_counters(const kernel_counters& counters) {
  tell("scanlab: counters of " + counters.kernel + "\n");
  for (const auto& field : counter_fields) {
    std::fprintf(stderr, "  %-20s %14s\n", std::string(field.name).c_str(),
                 std::to_string(counters.*field.member).c_str());
  }
}

}  // namespace

bool& may_use_stdout() {
  thread_local bool may = true;
  return may;
}

void announce(verdict news) {
  const char letter = static_cast<char>(news);
  if (const char* path = std::getenv(verdict_variable)) write_file(path, "a", {&letter, 1});
}

void quit(exit_status status, const std::string& message) {
  const host_watch::own_accesses own;  // So that `_exit` runs no more work.
  if (!message.empty()) tell("scanlab: " + message + "\n");
  announce(static_cast<verdict>('0' + static_cast<int>(status)));
  std::fflush(nullptr);
  _exit(static_cast<int>(status));
}

void reporter::kernel_printed(std::string_view text) {
  kernel_output_ += text;
  if (kernel_output_.size() > kernel_output_limit) flush_kernel_output();
}

void reporter::flush_kernel_output() {
  if (kernel_output_.empty() || !may_use_stdout()) return;
  std::fwrite(kernel_output_.data(), 1, kernel_output_.size(), stdout);
  kernel_output_.clear();
}

void reporter::count_launch() {
  if (launches_++ == 0) announce(verdict::launched);
}

void reporter::update() {
  if (holding_ || printed_ == checkers_.findings().size()) return;
  print_new_findings();
  write_json({});  // In case the program crashes before its end.
}

void reporter::note(const std::string& text) {
  if (!options_.checks || holding_ || notes_.size() == note_limit) return;
  if (notes_.insert(text).second) tell("scanlab: note: " + text + "\n");
}

std::vector<finding> reporter::take() {
  trace::record(checkers_.findings().subspan(printed_));
  printed_ = 0;
  return checkers_.take_findings();
}

void reporter::print_new_findings() {
  const auto findings = checkers_.findings();
  trace::record(findings.subspan(printed_));
  for (; printed_ < findings.size(); ++printed_) {
    flush_kernel_output();
    tell(to_text(findings[printed_]) + "\n");
    if (is_fault(findings[printed_].kind)) announce(verdict::fault);
  }
}

void reporter::write_json(std::span<const kernel_counters> counters) const {
  const std::string& path = options_.json;
  if (path.empty() || write_file(path.c_str(), "w", to_json(checkers_.findings(), counters)))
    return;
  quit(checkers_.fault_count() > 0 ? exit_status::fault_found : exit_status::cannot_run,
       "cannot write " + path + ": " + std::strerror(errno));
}

void reporter::print_summary(std::size_t faults) const {
  tell("scanlab: " + (faults == 0 ? "no fault" : counted(faults, "fault")) + " found in " +
       counted(launches_, "launch", "es") + " on the emulator (" + replay_flags(options_) + ")\n");
}

bool reporter::finish(bool ran_to_the_end) {
  may_use_stdout() = true;  // The program will not go on.
  flush_kernel_output();
  print_new_findings();
  const std::size_t faults = checkers_.fault_count();
  const std::vector<kernel_counters> counters = checkers_.take_counters();
  if (!holding_) std::ranges::for_each(counters, print_counters);

  const bool user_is_watching = std::getenv(verdict_variable) != nullptr && !holding_;
  const bool clean_run = ran_to_the_end && options_.checks && launches_ > 0;
  if (faults > 0 || (user_is_watching && clean_run)) print_summary(faults);

  write_json(counters);
  return faults > 0;
}

}  // namespace scanlab::emulator::runtime
