#include "verify/launcher/report_files.hpp"

#include <sstream>

#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/host/system.hpp"
#include "verify/emulator/host/verdict.hpp"

namespace scanlab::launcher {
namespace {

/// A test under `scanlab emulate ctest` may itself call `scanlab emulate`. The drafts that it
/// inherits are the outer run's, and its program goes on adding to them.
void claim(std::optional<output_file>& file, const std::string& path, const char* variable) {
  const bool is_inherited = !emulator::environment_value(emulator::tally_variable).empty() &&
                            path == emulator::environment_value(variable);
  if (!path.empty() && !is_inherited) file.emplace(path);
}

void deliver(output_file& file, const std::string& text) {
  file.write(text);
  file.commit();
}

}  // namespace

report_files::report_files(const emulate_options& request) {
  claim(json_, request.emulator.json, "SCANLAB_JSON");
  claim(sarif_, request.project.sarif, "SCANLAB_SARIF");
  claim(coverage_, request.project.coverage, "SCANLAB_COVERAGE");
}

std::string report_files::draft(const char* name) {
  return (drafts_ ? *drafts_ : drafts_.emplace()).path() / name;
}

void report_files::redirect(emulator::options& chosen, emulator::project_options& project) {
  if (json_) chosen.json = draft("json");
  if (sarif_) project.sarif = draft("sarif");
  if (coverage_) project.coverage = draft("coverage");
}

std::optional<std::string> report_files::commit(bool is_cut_short) {
  const auto text = [&](const char* name) {
    return emulator::contents_of(draft(name)).value_or("");
  };
  if (json_) deliver(*json_, emulator::add_to_json(text("json"), {.is_cut_short = is_cut_short}));
  if (sarif_)
    deliver(*sarif_, emulator::add_to_sarif(text("sarif"), {.is_cut_short = is_cut_short}));
  if (!coverage_) return std::nullopt;

  std::string records;
  std::size_t all = 0;
  std::size_t ran = 0;
  std::istringstream lines(text("coverage"));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(emulator::listed_module_mark)) records += line + '\n';
    if (!line.starts_with("DA:")) continue;
    ++all;
    ran += line.ends_with(",0") ? 0 : 1;
  }
  deliver(*coverage_, records);
  if (all == 0) return "note: the coverage is empty. Compile the device code with -lineinfo";
  return std::to_string(ran) + " of " + std::to_string(all) + " lines of device code ran";
}

}  // namespace scanlab::launcher
