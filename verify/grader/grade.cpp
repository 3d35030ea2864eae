#include "verify/grader/grade.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/emulator/host/device.hpp"
#include "verify/emulator/host/shell.hpp"
#include "verify/files/error.hpp"
#include "verify/files/file_guard.hpp"
#include "verify/grader/compiler.hpp"
#include "verify/grader/examiner.hpp"
#include "verify/grader/rules.hpp"
#include "verify/launcher/compile.hpp"

namespace scanlab::grader {
namespace {

fs::path source_in(const manifest& lab, const fs::path& work) {
  std::error_code ignored;
  return launcher::without_dots(fs::is_directory(work, ignored) ? work / lab.file : work);
}

std::string missing_file(const manifest& lab, const fs::path& work) {
  std::error_code ignored;
  std::string text = escape(source_in(lab, work).string()) + ": there is no such file.";
  std::vector<fs::path> others(fs::directory_iterator(work, ignored), {});
  std::ranges::sort(others);
  for (const fs::path& other : others) {
    if (other.filename() != reference_name &&
        other.filename().native().find(".cu") != std::string::npos && other.extension() != ".cuh") {
      return text + " Is " + quote(other.filename().string()) + " misnamed?\n";
    }
  }
  return text + '\n';
}

void refuse_all(grade_sheet& sheet, const std::string& reason) {
  sheet.remark = reason;
  for (part_mark& mark : sheet.parts) mark = {mark.name, mark.visibility, mark.points};
}

void report_gpu(grade_sheet& sheet, const std::string& name, const std::string& trouble) {
  if (sheet.gpu_disagrees) return;
  sheet.gpu_disagrees = !trouble.empty();
  sheet.gpu_report = trouble.empty() ? "The parts that passed also pass on the GPU.\n"
                                     : "On the GPU, " + quote(name) + " fails. " + trouble;
}

void mark_parts(const manifest& lab, const fs::path& source, const grade_options& options,
                grade_sheet& sheet) {
  lab_compiler compiler(lab);
  for (std::size_t i = 0; i < lab.parts.size(); ++i) {
    const part& checked = lab.parts[i];
    part_mark& mark = sheet.parts[i];
    const built_program& program = compiler.submission(source, checked);
    if (!program.problem.empty() && i == 0) return refuse_all(sheet, program.problem);
    if (const std::string reason = borrowed_code(lab, source, program.ptx); !reason.empty()) {
      return refuse_all(sheet, reason);
    }
    const examiner judge(lab, checked, compiler, program,
                         options.command + " --part " + emulator::shell_word(checked.name));
    const std::optional<failure> failed = judge.examine();
    if (options.watching != nullptr && options.watching->is_wanted() &&
        (failed || i + 1 == lab.parts.size()) && program.problem.empty()) {
      judge.replay(failed, *options.watching);
    }
    if (failed) {
      if (failed->kind == failure_kind::unfair) return refuse_all(sheet, failed->cause);
      mark.explanation = failed->explanation;
      mark.cause = failed->cause;
      continue;
    }
    mark.passed = true;
    if (options.also_on_gpu) report_gpu(sheet, checked.name, judge.trouble_on_gpu());
  }
}

}  // namespace

double grade_sheet::score() const {
  double total = 0;
  for (const part_mark& mark : parts) total += mark.passed ? mark.points : 0;
  return total;
}

double grade_sheet::full_score() const {
  double total = 0;
  for (const part_mark& mark : parts) total += mark.points;
  return total;
}

void guard_submission(const manifest& lab, const fs::path& work) {
  const fs::path source = source_in(lab, work);
  guard_source_code(source);
  for (const std::string& name : lab.companions) guard_source_code(source.parent_path() / name);
}

grade_sheet grade(const manifest& lab, const fs::path& work, const grade_options& options) {
  grade_sheet sheet;
  for (const part& each : lab.parts)
    sheet.parts.push_back({each.name, each.visibility, each.points});
  std::error_code ignored;
  const fs::path source = source_in(lab, work);
  if (!fs::is_regular_file(source, ignored)) {
    sheet.status = grade_status::missing;
    sheet.remark = missing_file(lab, work);
    return sheet;
  }
  try {
    mark_parts(lab, source, options, sheet);
  } catch (const emulator::cannot_run& limit) {
    sheet.status = grade_status::cannot_grade;
    refuse_all(sheet, fmt::format("cannot grade: {}\nThis is a limit of scanlab or of this "
                                  "machine, and no mark is given.\n",
                                  limit.what()));
  }
  return sheet;
}

}  // namespace scanlab::grader
