// The text form of a finding. Each `file:line` starts its line, so that editors can jump to it.
#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/checkers/text.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t label_width = 10;

/// "3" in one dimension, else "(3,1,0)".
std::string coordinates(const std::array<std::uint32_t, 3>& point) {
  if (point[1] == 0 && point[2] == 0) return formatted("{}", point[0]);
  return formatted("({},{},{})", point[0], point[1], point[2]);
}

/// A label, then the words wrapped in a column beside it.
std::string paragraph(std::string_view label, std::string_view words) {
  std::string text;
  while (!words.empty()) {
    std::size_t length = words.size();
    if (length > page_width - label_width) {
      length = std::min(length, words.rfind(' ', page_width - label_width));
    }
    text += formatted("  {:<{}}{}\n", label, label_width - 2, words.substr(0, length));
    words.remove_prefix(std::min(length + 1, words.size()));
    label = "";
  }
  return text;
}

std::string step_text(const finding_step& step) {
  std::string text = "  ";
  const source_place& place = step.place;
  if (!place.file.empty()) text += formatted("{}:{}: ", place.file, place.line);
  text += step_in_words(step) + '\n';
  if (!place.text.empty()) text += formatted("      | {}\n", place.text);
  if (!place.library.empty()) text += formatted("      (inlined from {})\n", place.library);
  return text;
}

std::string host_line(std::string_view label, const source_place& place) {
  return formatted("  {:<{}}at {}:{}\n{:{}}| {}\n", label, label_width - 2, place.file, place.line,
                   "", label_width, place.text);
}

bool lacks_host_lines(const finding& found) {
  const bool is_hosts = !found.timeline.empty() || found.kind == finding_kind::ignored_error ||
                        found.kind == finding_kind::leak;
  return is_hosts && !found.steps.empty() && found.steps.front().place.file.empty();
}

bool lacks_lines(const finding& found) {
  for (const finding_step& step : found.steps) {
    if (step.who && step.place.file.empty()) return true;
  }
  return false;
}

}  // namespace

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string step_in_words(const finding_step& step) {
  if (!step.who) return step.action;
  return formatted("thread {} of block {} {}", coordinates(step.who->thread),
                   coordinates(step.who->block), step.action);
}

std::string headline_of(const finding& found) {
  return formatted("{} [{}]{}", title_of(found.kind), name_of(found.kind),
                   found.kernel.empty() ? "" : " in " + found.kernel);
}

std::string to_text(const finding& found) {
  std::string text = formatted("{}: {} [{}]\n", found.fails() ? "fault" : "note",
                               title_of(found.kind), name_of(found.kind));
  for (const finding_step& step : found.steps) text += step_text(step);
  text += paragraph("kernel", found.kernel);
  if (found.host_call) text += host_line("called", *found.host_call);
  if (const auto& memory = found.memory) {
    text += paragraph(
        "memory", formatted("{}: {} bytes of {} memory, indexed in {}-byte items", memory->array,
                            memory->array_bytes, memory->space, memory->item_bytes));
    if (!memory->allocated.file.empty()) text += host_line("made", memory->allocated);
  }
  text += paragraph("why", found.why);
  text += paragraph("mend", found.mend);
  if (found.count > 1) text += paragraph("seen", formatted("{} times", found.count));
  if (lacks_lines(found))
    text += paragraph("hint", "For source lines, compile with -lineinfo and without -G.");
  if (lacks_host_lines(found)) text += paragraph("hint", "For the host's lines, compile with -g.");
  // Not wrapped, so that they can be pasted.
  if (found.fails() && !found.suppression.empty())
    text +=
        formatted("  accept  {}  # if it is harmless: a line for --suppress\n", found.suppression);
  if (!found.replay.empty()) text += formatted("  replay  {}\n", found.replay);
  return text;
}

}  // namespace scanlab::emulator
