#include "verify/emulator/runtime/reporter.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/order/host_watch.hpp"
#include "verify/emulator/runtime/shared_file.hpp"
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

void announce_fault(const finding& found) {
  const source_place& place = main_place(found);
  announce(tally_entry::fault,
           (place.file.empty() ? "" : place.file + ':' + std::to_string(place.line) + ": ") +
               headline_of(found));
}

void print_counters(const kernel_counters& counters) {
  tell("scanlab: counters of " + counters.kernel + "\n");
  for (const auto& field : counter_fields) {
    std::fprintf(stderr, "  %-20s %14s\n", std::string(field.name).c_str(),
                 std::to_string(counters.*field.member).c_str());
  }
}

bool is_stopped(run_end end) { return end == run_end::launch_limit || end == run_end::interrupted; }

/// A program that is stopped cannot show, by passing, that it expected the faults that it took.
/// These are the ones that were not found again since.
std::vector<finding> unanswered(run_end end, std::map<std::string, finding> taken,
                                std::span<const finding> since) {
  if (!is_stopped(end)) return {};
  for (const finding& found : since) {
    if (found.fails()) taken.erase(identity_of(found));
  }
  std::vector<finding> faults;
  faults.reserve(taken.size());
  for (auto& [identity, found] : taken) faults.push_back(std::move(found));
  return faults;
}

}  // namespace

bool& may_use_stdout() {
  thread_local bool may = true;
  return may;
}

void announce(verdict news) {
  const char letter = static_cast<char>(news);
  if (const char* path = std::getenv(verdict_variable)) write_file(path, "a", {letter});
}

void announce(tally_entry kind, std::string text) {
  const char* path = std::getenv(tally_variable);
  if (path == nullptr) return;
  std::ranges::replace(text, '\n', ' ');
  write_file(path, "a",
             static_cast<char>(kind) + (' ' + std::to_string(getpid())) + ' ' + text + '\n');
}

void quit(exit_status status, const std::string& message) {
  const host_watch::own_accesses own;  // So that `_exit` runs no more work.
  if (!message.empty()) {
    tell("scanlab: " + message + "\n");
    announce(tally_entry::stop, message);
  }
  announce(static_cast<verdict>('0' + static_cast<int>(status)));
  std::fflush(nullptr);
  _exit(static_cast<int>(status));
}

reporter::reporter(const options& chosen, const project_options& project, checker_suite& checkers,
                   coverage_record& coverage)
    : options_(chosen),
      project_(project),
      checkers_(checkers),
      coverage_(coverage),
      shows_progress_(std::getenv(tally_variable) != nullptr && isatty(STDERR_FILENO) != 0) {
  std::error_code ignored;
  first_folder_ = std::filesystem::current_path(ignored);
  announce(tally_entry::launches, "0");  // So that `scanlab emulate` waits for this process.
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

/// Whole lines, ever further apart, since the program writes to the same terminal.
void reporter::show_progress(const ptx_kernel& kernel, std::uint64_t blocks_done,
                             std::uint64_t blocks) {
  if (!shows_progress_ || holding_) return;
  const auto spent = std::chrono::duration_cast<std::chrono::seconds>(steady::now() - start_);
  if (spent < next_progress_ || isatty(STDERR_FILENO) == 0) return;
  if (!std::exchange(has_shown_progress_, true))
    tell("scanlab: Ctrl-C gives the verdict so far, and --max-launches N bounds the run\n");
  next_progress_ = spent + std::min(spent, std::chrono::seconds(30));
  tell("scanlab: after " + std::to_string(spent.count()) + " s: launch " +
       std::to_string(launches_) + " (" + short_name(kernel.name) + "), with " +
       std::to_string(blocks_done) + " of " + counted(blocks, "block") + " done\n");
}

void reporter::update() {
  if (holding_ || printed_ == checkers_.findings().size()) return;
  print_new_findings();
  save({.findings = take_unsaved()},
       /*is_last=*/false);  // In case the program crashes before its end.
}

void reporter::note(const std::string& text) {
  if (!options_.checks || holding_ || notes_.size() == note_limit) return;
  if (notes_.insert(text).second) tell("scanlab: note: " + text + "\n");
}

std::vector<finding> reporter::take() {
  trace::record(checkers_.findings().subspan(printed_));
  for (const finding& found : take_unsaved()) {
    if (found.fails()) taken_.try_emplace(identity_of(found), found);
  }
  printed_ = 0;
  saved_.clear();
  return checkers_.take_findings();
}

void reporter::print_new_findings() {
  const auto findings = checkers_.findings();
  trace::record(findings.subspan(printed_));
  for (; printed_ < findings.size(); ++printed_) {
    flush_kernel_output();
    tell(to_text(findings[printed_]) + "\n");
    if (!findings[printed_].fails()) continue;
    announce(verdict::fault);
    announce_fault(findings[printed_]);
  }
}

/// Each with the count of its repeats since the last call.
std::vector<finding> reporter::take_unsaved() {
  const auto findings = checkers_.findings();
  saved_.resize(findings.size());
  std::vector<finding> unsaved;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const std::uint64_t before = std::exchange(saved_[i], findings[i].count);
    if (before < findings[i].count) unsaved.emplace_back(findings[i]).count -= before;
  }
  return unsaved;
}

void reporter::save(const report_part& part, bool is_last) {
  const auto save_as = [&](const std::string& name, const auto& add) {
    if (name.empty()) return;
    const std::string path = first_folder_ / name;
    report_part own = part;
    std::vector<finding> all;
    if (!can_be_added_to(path)) {  // It gets one document, with everything.
      if (!is_last) return;
      all.assign(checkers_.findings().begin(), checkers_.findings().end());
      for (const auto& [identity, found] : taken_) all.push_back(found);
      own.findings = all;
    }
    add_to_file(path, [&](std::string_view earlier) { return add(earlier, own); });
  };
  try {
    save_as(options_.json, add_to_json);
    save_as(project_.sarif, add_to_sarif);
    if (is_last) coverage_.save();
  } catch (const std::runtime_error& error) {
    quit(checkers_.fault_count() > 0 ? exit_status::fault_found : exit_status::cannot_run,
         error.what());
  }
}

/// A test may take a fault because it expects one. So those do not count if the program passes.
void reporter::save_all(run_end end, std::span<const kernel_counters> counters) {
  std::vector<finding> findings = take_unsaved();
  if (end == run_end::passed) taken_.clear();
  for (const auto& [identity, found] : taken_) announce_fault(findings.emplace_back(found));
  if (launches_ > 0) announce(tally_entry::launches, std::to_string(launches_));
  save({findings, counters, is_stopped(end) || end == run_end::refused}, /*is_last=*/true);
  taken_.clear();
}

void reporter::save_before_dying() { save_all(run_end::failed, checkers_.take_counters()); }

void reporter::print_summary(run_end end) const {
  const std::size_t faults =
      checkers_.fault_count() + unanswered(end, taken_, checkers_.findings()).size();
  const std::size_t suppressed = checkers_.log().suppressed_count();
  tell("scanlab: " + (faults == 0 ? "no fault" : counted(faults, "fault")) + " found in " +
       counted(launches_, "launch", "es") + (end == run_end::interrupted ? " so far" : "") +
       " on the emulator (" + replay_flags(options_) + ")" +
       (suppressed == 0 ? "" : "; " + counted(suppressed, "finding") + " suppressed") + "\n");
}

bool reporter::finish(run_end end) {
  may_use_stdout() = true;  // The program will not go on.
  flush_kernel_output();
  print_new_findings();
  std::size_t faults = checkers_.fault_count();
  for (const finding& found : unanswered(end, taken_, checkers_.findings())) {
    tell(to_text(found) + "\n");
    announce(verdict::fault);
    ++faults;
  }
  const std::vector<kernel_counters> counters = checkers_.take_counters();
  if (!holding_) std::ranges::for_each(counters, print_counters);

  const bool user_is_watching = std::getenv(verdict_variable) != nullptr && !holding_;
  const bool clean_run = end != run_end::refused && options_.checks && launches_ > 0;
  if (faults > 0 || (user_is_watching && clean_run)) print_summary(end);

  save_all(end, counters);
  return faults > 0;
}

}  // namespace scanlab::emulator::runtime
