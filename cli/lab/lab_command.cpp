// `scanlab lab`: list, start, check and package.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "cli/commands.hpp"
#include "cli/device_options.hpp"
#include "cli/show/watch.hpp"
#include "verify/emulator/host/device.hpp"
#include "verify/emulator/host/shell.hpp"
#include "verify/files/error.hpp"
#include "verify/files/output_file.hpp"
#include "verify/files/write_text.hpp"
#include "verify/grader/child.hpp"
#include "verify/grader/installation.hpp"
#include "verify/grader/package.hpp"
#include "verify/grader/report.hpp"
#include "verify/grader/start.hpp"

namespace scanlab::cli {
namespace {

using namespace grader;

exit_status list_labs(const arguments& /*typed*/) {
  for (const manifest& lab : shipped_labs()) {
    print(fmt::format("{:>2}  {:<16}{}\n", lab.number, lab.name, lab.title));
  }
  return exit_status::fine;
}

exit_status start_work(const arguments& typed) {
  if (typed.words.empty() || typed.words.size() > 2) {
    throw input_error(
        "start takes a lab, and perhaps a folder (`scanlab lab list` names the labs)");
  }
  const manifest lab = find_lab(typed.words[0]);
  print(start_lab(lab, typed.words.size() == 2 ? typed.words[1] : lab.name));
  return exit_status::fine;
}

exit_status package_labs(const arguments& typed) {
  if (typed.words.empty()) throw input_error("package needs a lab");
  std::vector<manifest> labs;
  std::ranges::transform(typed.words, std::back_inserter(labs), find_lab);
  print(write_packages(labs, typed.value("--output").value_or(".")));
  return exit_status::fine;
}

manifest chosen_lab(const arguments& typed, const fs::path& work) {
  const auto course = typed.value("--as");
  const auto name = typed.value("--lab");
  if (course && name) throw input_error("give --as or --lab, not both");
  if (!course && typed.has("--entry")) throw input_error("--entry needs --as");
  manifest lab = course ? course_lab(*course, typed.value("--entry").value_or(""))
                 : name ? find_lab(*name)
                        : lab_of(work);
  if (const auto wanted = typed.value("--part")) {
    std::vector<std::string_view> names;
    std::ranges::transform(lab.parts, std::back_inserter(names),
                           [](const part& each) { return std::string_view(each.name); });
    lab.parts = {lab.parts[choose("--part", *wanted, names)]};
  }
  return lab;
}

bool wants_gpu(const arguments& typed) {
  const emulator::device wanted = wanted_device(typed);
  if (wanted == emulator::device::emulator) return false;
  if (has_gpu()) return true;
  if (wanted == emulator::device::gpu) throw emulator::cannot_run("no GPU");
  return false;
}

std::string command_for(const arguments& typed, const fs::path& work) {
  std::string text = "scanlab lab check " + emulator::shell_word(work.string());
  for (const char* flag : {"--lab", "--as", "--entry"}) {
    if (const auto value = typed.value(flag)) {
      text += fmt::format(" {} {}", flag, emulator::shell_word(*value));
    }
  }
  return text;
}

/// All that a student handed in, as a file with the wrong name is their work too.
void guard_handed_in(const manifest& lab, const fs::path& work) {
  guard_submission(lab, work);
  std::error_code no_folder;
  constexpr auto readable = fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator file(work, readable, no_folder); file != end(file);
       file.increment(no_folder)) {
    guard_input(file->path());
  }
}

/// A submission is a folder or a .cu file, and is named after its student.
exit_status check_class(const manifest& lab, const fs::path& folder, const std::string& csv) {
  if (!fs::is_directory(folder)) throw input_error(escape(folder.string()) + " is no folder");
  std::vector<fs::path> submissions(fs::directory_iterator(folder), {});
  std::erase_if(submissions, [](const fs::path& entry) {
    return entry.filename().native().starts_with('.') ||
           !(fs::is_directory(entry) || entry.extension() == ".cu");
  });
  if (submissions.empty()) throw input_error(escape(folder.string()) + " holds no submission");
  std::ranges::sort(submissions);

  output_file table(csv);
  for (const fs::path& work : submissions) guard_handed_in(lab, work);
  table.write(csv_header(lab));
  exit_status status = exit_status::fine;
  for (const fs::path& work : submissions) {
    const grade_sheet sheet = grade(lab, work, {});
    const std::string name = fs::is_directory(work) ? work.filename() : work.stem();
    table.write(csv_row(name, sheet));
    const bool graded = sheet.status == grade_status::graded;
    report(escape(name) + ": " + (graded ? fmt::format("{:g}", sheet.score()) : "no mark"));
    if (sheet.status == grade_status::cannot_grade) status = exit_status::cannot_run;
  }
  table.commit();
  return status;
}

exit_status check_work(const arguments& typed) {
  if (typed.words.size() > 1) throw input_error("check takes one folder or file");
  const fs::path work = typed.words.empty() ? "." : typed.words[0];
  const manifest lab = chosen_lab(typed, work);
  guard_lab(lab);
  watch watching(typed);
  if (const auto csv = typed.value("--csv")) {
    if (watching.is_wanted()) throw input_error("--show and --trace cannot go with --csv");
    if (typed.has("--json")) throw input_error("give --csv or --json, not both");
    return check_class(lab, work, *csv);
  }
  std::optional<output_file> results;
  if (const auto path = typed.value("--json")) results.emplace(*path);
  guard_submission(lab, work);
  const bool has_room_for_report = !standard_output_is_claimed();

  const grade_sheet sheet =
      grade(lab, work, {wants_gpu(typed), command_for(typed, work), &watching});
  watching.end("", "", "");  // Says so, if nothing ran.
  if (results) {
    results->write(json_report(sheet));
    results->commit();
  }
  const std::string remark = sheet.remark.substr(0, sheet.remark.rfind('\n'));
  if (sheet.status == grade_status::missing) throw input_error(remark);
  if (sheet.status == grade_status::cannot_grade) throw emulator::cannot_run(remark);
  if (has_room_for_report) print(text_report(lab, sheet));
  const bool all_passed = std::ranges::all_of(sheet.parts, &part_mark::passed);
  return all_passed && !sheet.gpu_disagrees ? exit_status::fine : exit_status::fault_found;
}

}  // namespace

command lab_command() {
  const command list{.name = "list", .summary = "Name the labs", .action = list_labs};
  const command start{.name = "start",
                      .summary = "Put LAB's handout and starter in DIR. No file is overwritten",
                      .words = "LAB",
                      .action = start_work};
  command check{
      .name = "check",
      .summary = "Grade the work in a folder (by default this one), or a .cu file",
      .words = "DIR",
      .options = {{"--lab", "LAB", "The lab's name or folder, if `start` did not make DIR"},
                  {"--as", "COURSE", "Whose signature the file has: cs149, cis5650 or leetgpu"},
                  {"--entry", "FUNCTION", "With --as: the function to call"},
                  {"--part", "NAME", "Run only this part"},
                  {"--device", "DEVICE", "auto (a GPU too, if there is one), gpu or emulator"},
                  {"--json", "FILE", "Write the result in Gradescope's format"},
                  {"--csv", "FILE", "DIR holds many submissions: write a row for each"}},
      .action = check_work};
  for (const option& each : watch_options()) check.options.push_back(each);
  const command package{.name = "package",
                        .summary = "Make a Gradescope autograder, and a copy for students",
                        .words = "LAB",
                        .options = {{"--output", "DIR", "Where the archives go"}},
                        .action = package_labs};
  return {.name = "lab",
          .summary = "Course labs, graded with no GPU",
          .subcommands = {list, start, check, package}};
}

}  // namespace scanlab::cli
