#include "verify/grader/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "verify/files/choice.hpp"
#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::grader {
namespace {

std::string indented(std::string_view text) {
  std::string lines;
  for (const std::string& line : split_at('\n', text)) {
    if (!line.empty()) lines += "  " + line + '\n';
  }
  return lines;
}

/// A spreadsheet runs a cell that starts like a formula, and turns "007" or "1-2" into a number
/// or a date. An apostrophe stops both.
std::string csv_text(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.empty() ? 'a' : text.front());
  std::string cell = std::isalpha(first) != 0 || first > '\x7f' ? "\"" : "\"'";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

/// A cell's worth of a message: one line, cut short if long, and with bytes that are not UTF-8
/// spelled out.
std::string remark_cell(std::string_view message) {
  constexpr std::size_t most_bytes = 500;
  std::string cell;
  for (const std::string& line : split_at('\n', message)) {
    const std::string_view words = trim(line);
    if (words.empty()) continue;
    if (!cell.empty()) cell += ' ';
    cell += is_utf8(words) ? std::string(words) : escape(words);
  }
  if (cell.size() <= most_bytes) return cell;
  return cell.substr(0, utf8_length(cell.substr(0, most_bytes))) + "...";
}

/// What concerns the whole file, or else the first line on the first part that fails.
std::string main_remark(const grade_sheet& sheet) {
  const auto failed = std::ranges::find(sheet.parts, false, &part_mark::passed);
  if (!sheet.remark.empty() || failed == sheet.parts.end()) return sheet.remark;
  return fmt::format("{}: {}\n", failed->name,
                     failed->explanation.substr(0, failed->explanation.find('\n')));
}

double earned(const part_mark& mark) { return mark.passed ? mark.points : 0; }

}  // namespace

std::string text_report(const manifest& lab, const grade_sheet& sheet) {
  std::string text = lab.title + "\n\n";
  if (!sheet.remark.empty()) text += sheet.remark + '\n';
  for (const part_mark& mark : sheet.parts) {
    if (mark.explanation.empty()) continue;
    const part_mark& first = *std::ranges::find(sheet.parts, mark.cause, &part_mark::cause);
    if (!mark.cause.empty() && &first != &mark) {
      text += fmt::format("{}\n  It fails as \"{}\" does.\n\n", mark.name, first.name);
    } else {
      text += fmt::format("{}\n{}\n", mark.name, indented(mark.explanation));
    }
  }
  for (const part_mark& mark : sheet.parts) {
    text += fmt::format("{}  {:>3g} / {:<3g} {}\n", mark.passed ? "pass" : "FAIL", earned(mark),
                        mark.points, mark.name);
  }
  return text + fmt::format("\nScore: {:g} / {:g}\n", sheet.score(), sheet.full_score()) +
         sheet.gpu_report;
}

std::string_view name_of(grade_status status) {
  if (status == grade_status::graded) return "graded";
  return status == grade_status::missing ? "missing" : "cannot grade";
}

std::string csv_header(const manifest& lab) {
  std::string row(csv_start);
  for (const part& each : lab.parts) row += ',' + csv_text(each.name);
  return row + ",remark,file\r\n";
}

std::string csv_row(const std::string& name, const submission& work, const grade_sheet& sheet) {
  const bool graded = sheet.status == grade_status::graded;
  const auto number = [&](double value) { return graded ? fmt::format(",{:g}", value) : ","; };
  std::string row = fmt::format("{},{}", csv_text(escape(name)), name_of(sheet.status));
  row += number(sheet.score()) + fmt::format(",{:g}", sheet.full_score());
  for (const part_mark& mark : sheet.parts) row += number(earned(mark));
  const std::string remark = remark_cell(work.note() + main_remark(sheet) + sheet.gpu_report);
  return fmt::format("{},{},{}\r\n", row, csv_text(remark), csv_text(escape(work.taken())));
}

}  // namespace scanlab::grader
