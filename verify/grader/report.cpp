#include "verify/grader/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include "verify/files/choice.hpp"

namespace scanlab::grader {
namespace {

constexpr int results_version = 1;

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

std::string json_report(const grade_sheet& sheet) {
  nlohmann::ordered_json results;
  results["output"] = sheet.remark;
  results["output_format"] = "text";
  results["extra_data"]["version"] = results_version;
  if (sheet.status != grade_status::cannot_grade) {
    results["score"] = sheet.score();
    for (const part_mark& mark : sheet.parts) {
      auto& test = results["tests"].emplace_back();
      test["name"] = mark.name;
      test["number"] = std::to_string(results["tests"].size());
      test["score"] = earned(mark);
      test["max_score"] = mark.points;
      test["status"] = mark.passed ? "passed" : "failed";
      test["output"] = mark.explanation;
      test["output_format"] = "text";
      test["visibility"] = mark.visibility;
    }
  }
  return results.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

std::string csv_header(const manifest& lab) {
  // The byte order mark tells a spreadsheet that names are in UTF-8.
  std::string row = "\xEF\xBB\xBFname,status,score,out_of";
  for (const part& each : lab.parts) row += ',' + csv_text(each.name);
  return row + ",remark\r\n";
}

std::string csv_row(const std::string& name, const grade_sheet& sheet) {
  const bool graded = sheet.status == grade_status::graded;
  const auto number = [&](double value) { return graded ? fmt::format(",{:g}", value) : ","; };
  std::string row = csv_text(name);
  row += graded ? ",graded" : sheet.status == grade_status::missing ? ",missing" : ",cannot grade";
  row += number(sheet.score()) + fmt::format(",{:g}", sheet.full_score());
  for (const part_mark& mark : sheet.parts) row += number(earned(mark));
  return row + ',' + csv_text(sheet.remark.substr(0, sheet.remark.find('\n'))) + "\r\n";
}

}  // namespace scanlab::grader
