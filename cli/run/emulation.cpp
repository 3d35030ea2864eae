#include "cli/run/emulation.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "verify/emulator/host/control.hpp"
#include "verify/emulator/host/shell.hpp"

namespace scanlab::cli {
namespace {

constexpr std::uint64_t bar_width = 40;

void draw(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

progress_bar::progress_bar(method running) : running_(running) {
  emulator::on_progress(
      [this](std::uint64_t done, std::uint64_t blocks) { advance(done, blocks); });
}

progress_bar::~progress_bar() {
  emulator::on_progress({});
  end_line();
}

// Marks are only ever appended, so the bar reads as well in a log as on a terminal.
void progress_bar::advance(std::uint64_t blocks_done, std::uint64_t blocks) {
  if (blocks < bar_width) return;
  const std::uint64_t marks = bar_width * blocks_done / blocks;
  if (marks < marks_) end_line();  // Another launch has begun.
  if (!drawing_) draw(fmt::format("  {:<12} [", name_of(running_)));
  drawing_ = true;
  draw(std::string(marks - marks_, '#'));
  marks_ = marks;
}

void progress_bar::end_line() {
  if (!drawing_) return;
  std::fputs(isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "]\n", stderr);
  drawing_ = false;
  marks_ = 0;
}

void hold_findings(const std::string& algorithm, const arguments& typed) {
  // The emulator's own flags come from its settings, as the environment may have had a say.
  const std::string settings = emulator::replay_flags(emulator::configuration());
  const std::vector<std::string> already_said = split_at(' ', settings);
  std::string command = "scanlab run " + algorithm;
  for (const auto& [flag, values] : typed.options) {
    if (std::ranges::find(already_said, flag) != already_said.end()) continue;
    if (values.empty()) command += " " + flag;
    for (const std::string& value : values)
      command += " " + flag + " " + emulator::shell_word(value);
  }
  command += " " + settings + (typed.words.empty() ? "" : " --");
  for (const std::string& file : typed.words) command += " " + emulator::shell_word(file);
  emulator::hold_findings(command);
}

std::size_t report_findings() {
  std::size_t faults = 0;
  for (const emulator::reported_finding& found : emulator::take_findings()) {
    report(found.text);
    if (found.is_fault) ++faults;
  }
  return faults;
}

emulator::kernel_counters take_counters(method running) {
  emulator::kernel_counters total{.kernel = std::string(name_of(running))};
  for (const emulator::kernel_counters& kernel : emulator::take_counters()) {
    for (const emulator::counter_field& field : emulator::counter_fields) {
      std::uint64_t& value = total.*field.member;
      value =
          field.is_maximum ? std::max(value, kernel.*field.member) : value + kernel.*field.member;
    }
  }
  return total;
}

std::string counters_table(const std::vector<emulator::kernel_counters>& totals) {
  const auto row = [&](std::string_view name, const auto& cell) {
    std::string line = fmt::format("  {:<20}", name);
    for (const emulator::kernel_counters& total : totals)
      line += fmt::format(" {:>13}", total.*cell);
    return line + '\n';
  };
  std::string table = row("counter", &emulator::kernel_counters::kernel);
  for (const emulator::counter_field& field : emulator::counter_fields) {
    table += row(field.name, field.member);
  }
  return table;
}

}  // namespace scanlab::cli
