#include "verify/grader/gradescope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "verify/emulator/host/system.hpp"
#include "verify/files/choice.hpp"
#include "verify/grader/installation.hpp"
#include "verify/grader/report.hpp"

namespace scanlab::grader {
namespace {

constexpr int results_version = 1;

constexpr const char* unfinished_remark =
    "Grading was stopped before its end, by the time limit or by a fault of the autograder. The "
    "score counts only the parts that were run. If your code may be slow or endless, mend that and "
    "submit again. Otherwise tell your instructor.\n";
constexpr const char* placeholder_remark =
    "The score of 0 is no mark: Gradescope needs a number. If you cannot mend this and submit "
    "again, tell your instructor.\n";

constexpr auto is_visible_part = [](const auto& each) { return each.visibility == "visible"; };

std::string without_blanks(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return letter <= ' ' && letter != '\n'; });
  return text;
}

/// The manifest, and the files that only hidden parts name. Empty if all parts are visible.
std::string private_text(const manifest& lab) {
  if (std::ranges::all_of(lab.parts, is_visible_part)) return "";
  std::vector<std::string> names = lab.files_of_parts(true);
  for (const std::string& shown : lab.files_of_parts(false)) std::erase(names, shown);
  names.emplace_back(manifest_name);
  std::string text;
  for (const std::string& name : names) {
    text += '\n' + emulator::contents_of(lab_file(lab, name)).value_or("");
  }
  return without_blanks(std::move(text));
}

/// Compilers and findings quote code on an indented line, some after "| ". With `#line`, a student
/// can point them at any file.
std::string without_quotes_of(const std::string& secrets, const std::string& text) {
  constexpr std::size_t compared_bytes = 30;  // A long quote is cut short.
  const auto starts_secret_line = [&](const std::string& quote) {
    const std::string start = without_blanks(quote).substr(0, compared_bytes);
    return !start.empty() && secrets.find('\n' + start) != std::string::npos;
  };
  std::string kept;
  for (const std::string& line : split_at('\n', text)) {
    if (line.empty()) continue;
    const bool is_secret =
        line.starts_with(' ') &&
        (starts_secret_line(line) || starts_secret_line(line.substr(line.find('|') + 1)));
    kept += is_secret ? "      | (not shown)\n" : line + '\n';
  }
  return kept;
}

/// The students' copy of the lab lacks the part, so they could not run that line.
std::string without_replay(const std::string& text) {
  std::string kept;
  for (const std::string& line : split_at('\n', text)) {
    if (!line.empty() && !line.starts_with("  replay  ")) kept += line + '\n';
  }
  return kept;
}

/// The limit was met in a part that students do not see, so the reason goes to that part's output.
void move_remark_into(part_mark& hidden, grade_sheet& sheet) {
  hidden.explanation =
      std::exchange(sheet.remark,
                    "cannot grade: the file met a limit of scanlab or of this machine, in a part "
                    "that is not shown.\n");
}

grade_sheet in_order_of(const manifest& lab, grade_sheet sheet) {
  std::ranges::sort(sheet.parts, {}, [&](const part_mark& mark) {
    return std::ranges::find(lab.parts, mark.name, &part::name);
  });
  return sheet;
}

nlohmann::ordered_json test_of(const part_mark& mark) {
  return {{"name", mark.name},
          {"score", mark.passed ? mark.points : 0},
          {"max_score", mark.points},
          {"status", mark.passed ? "passed" : "failed"},
          {"output", is_visible_part(mark) ? mark.explanation : without_replay(mark.explanation)},
          {"output_format", "text"},
          {"visibility", mark.visibility}};
}

std::string results_text(const grade_sheet& sheet, const submission& work, bool is_finished) {
  const bool lacks_mark = sheet.status == grade_status::cannot_grade;
  const std::string warning = !is_finished ? unfinished_remark
                              : lacks_mark ? placeholder_remark
                                           : "";
  nlohmann::ordered_json results{{"output", work.note() + sheet.remark + warning},
                                 {"output_format", "text"},
                                 {"stdout_visibility", "hidden"},
                                 {"extra_data",
                                  {{"version", results_version},
                                   {"status", is_finished ? name_of(sheet.status) : "unfinished"},
                                   {"file", work.taken()}}},
                                 {"score", sheet.score()}};
  auto& tests = results["tests"];
  for (const part_mark& mark : sheet.parts) {
    tests.push_back(test_of(mark));
    tests.back()["number"] = std::to_string(tests.size());
  }
  // Among the tests, an instructor sees it without opening the output.
  if (!warning.empty()) {
    tests.push_back(test_of({.name = "Not graded in full: tell your instructor",
                             .visibility = "visible",
                             .explanation = warning}));
    tests.back()["number"] = std::to_string(tests.size());
  }
  return results.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace

grade_sheet grade_with_results(const manifest& lab, const submission& work, grade_options options,
                               progress_file& results) {
  // With the visible parts first, whatever they can show is found there, where it may be told.
  manifest reordered = lab;
  std::ranges::stable_partition(reordered.parts, is_visible_part);

  const auto for_students = [&, secrets = private_text(lab)](grade_sheet sheet) {
    sheet.remark = without_quotes_of(secrets, sheet.remark);
    for (part_mark& mark : sheet.parts) {
      mark.explanation = without_quotes_of(secrets, mark.explanation);
    }
    return in_order_of(lab, std::move(sheet));
  };
  std::optional<std::size_t> latest;
  options.before_part = [&](grade_sheet so_far, std::size_t next) {
    latest = next;
    for (std::size_t i = next; i < so_far.parts.size(); ++i) {
      so_far.parts[i].explanation = "This part was not run to its end.\n";
    }
    results.write_draft(results_text(for_students(std::move(so_far)), work, false));
  };
  const grade_sheet sheet = work.grade(reordered, options);

  grade_sheet shown = sheet;
  if (latest && !is_visible_part(shown.parts[*latest]) &&
      shown.status == grade_status::cannot_grade) {
    move_remark_into(shown.parts[*latest], shown);
  }
  results.write_final(results_text(for_students(std::move(shown)), work, true));
  return in_order_of(lab, sheet);
}

}  // namespace scanlab::grader
