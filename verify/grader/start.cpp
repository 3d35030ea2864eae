#include "verify/grader/start.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/emulator/host/shell.hpp"
#include "verify/emulator/host/system.hpp"
#include "verify/files/error.hpp"
#include "verify/files/write_text.hpp"
#include "verify/grader/installation.hpp"
#include "verify/launcher/process.hpp"

namespace scanlab::grader {
namespace {

constexpr const char* note_name = ".scanlab-lab";
constexpr std::string_view note_start = "v1 ";

/// A shipped lab goes by its name, so that the folder works on another machine too.
std::string note_for(const manifest& lab) {
  const bool is_shipped = fs::equivalent(lab.folder.parent_path(), shipped_labs_folder());
  return fmt::format("{}{}\n", note_start, is_shipped ? lab.name : lab.folder.string());
}

bool is_taken(const fs::path& file) { return fs::exists(fs::symlink_status(file)); }

}  // namespace

std::vector<fs::path> reading_matter(const manifest& lab) {
  std::vector<fs::path> files{lab_file(lab, handout_name), lab_file(lab, reference_name)};
  for (const std::string& name : lab.given) files.push_back(lab_file(lab, name));
  for (const std::string& name : lab.files_of_parts(false)) files.push_back(lab_file(lab, name));
  for (const std::string& name : lab.files_of_parts(false)) files.push_back(lab.folder / name);
  const std::vector<std::string> of_parts = lab.files_of_parts(true);
  for (const fs::path& file : fs::directory_iterator(lab.folder)) {
    if (std::ranges::count(of_parts, file.filename().string()) > 0) continue;
    if (file.extension() == ".svg" || file.extension() == ".png") files.push_back(file);
  }
  return files;
}

std::string start_lab(const manifest& lab, const fs::path& folder) {
  const fs::path starter = lab_file(lab, starter_name);
  const std::vector<fs::path> others = reading_matter(lab);
  const std::string shown = escape(folder.string());
  if (std::error_code error; fs::create_directories(folder, error), error) {
    throw input_error(shown + ": " + error.message());
  }
  if (!is_taken(folder / note_name)) write_text(folder / note_name, note_for(lab));
  if (lab_of(folder).name != lab.name) throw input_error(shown + " holds another lab already");

  std::string text;
  const auto add = [&](const fs::path& from, const fs::path& to) {
    const bool is_kept = is_taken(to);
    if (!is_kept) write_text(to, emulator::contents_of(from).value_or(""));
    text += fmt::format("{} {}\n", is_kept ? "kept " : "wrote", escape(to.string()));
  };
  add(starter, folder / lab.file);
  for (const fs::path& file : others) add(file, folder / file.filename());
  return text + fmt::format("\nRead {}, edit {}, then run: scanlab lab check {}\n", handout_name,
                            lab.file, emulator::shell_word(folder.string()));
}

manifest lab_of(const fs::path& work) {
  if (!fs::exists(work)) throw input_error(escape(work.string()) + ": no such file or folder");
  const fs::path note = (fs::is_directory(work) ? work : work.parent_path()) / note_name;
  guard_input(note);
  const std::string text = emulator::contents_of(note).value_or("");
  if (!text.starts_with(note_start)) {
    throw input_error(escape(work.string()) +
                      " was not made by `scanlab lab start`: name its lab with --lab, or its "
                      "course with --as");
  }
  const std::size_t end = text.find_first_of("\r\n");
  return find_lab(text.substr(0, end).substr(note_start.size()));
}

}  // namespace scanlab::grader
