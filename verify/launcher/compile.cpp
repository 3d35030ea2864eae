#include "verify/launcher/compile.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "verify/emulator/host/system.hpp"
#include "verify/files/error.hpp"
#include "verify/files/file_guard.hpp"
#include "verify/files/work_folder.hpp"
#include "verify/files/write_text.hpp"
#include "verify/launcher/object_cache.hpp"
#include "verify/launcher/process.hpp"
#include "verify/launcher/toolkit.hpp"

namespace scanlab::launcher {
namespace {

namespace fs = std::filesystem;
using flag_list = std::vector<std::string>;

/// Makes the linker print the files that it reads.
constexpr const char* trace_linker = "-Xlinker=--trace";

/// The prerequisites in Makefile rules, as nvcc -M writes them.
std::vector<std::string> prerequisites_in(const std::string& rules) {
  std::vector<std::string> files;
  std::string word;
  for (std::size_t i = 0; i <= rules.size(); ++i) {
    const char letter = i < rules.size() ? rules[i] : '\n';
    if (letter == '\\' && (rules[i + 1] == ' ' || rules[i + 1] == '#')) {
      word += rules[++i];
    } else if (letter == ' ' || letter == '\n' || (letter == '\\' && rules[i + 1] == '\n')) {
      if (word == ":" && !files.empty()) {
        files.pop_back();  // That was the rule's target.
      } else if (!word.empty()) {
        files.push_back(word);
      }
      word.clear();
    } else {
      word += letter;
    }
  }
  return files;
}

std::string without(const std::string& part, std::string text) {
  for (std::size_t at = 0; (at = text.find(part, at)) != text.npos;) text.erase(at, part.size());
  return text;
}

/// Passes nvcc's messages on, to standard error: standard output belongs to the program alone.
void pass_on(const tool_output& said) {
  std::fputs(said.errors.c_str(), stderr);
  std::istringstream lines(said.output);
  for (std::string line; std::getline(lines, line);) {
    if (std::error_code ignored; fs::is_regular_file(line, ignored)) {
      guard_input(line);                              // From `trace_linker`.
    } else if (line.find("/tmpxft_") == line.npos) {  // nvcc's own, which are gone by now.
      std::fprintf(stderr, "%s\n", line.c_str());
    }
  }
}

/// nvcc, with the flags of one job.
class job_compiler {
 public:
  explicit job_compiler(const compile_job& job) : job_(job) {
    add_source(job.source);
    for (const fs::path& source : job.more_sources) add_source(source);
    tools_ = find_nvcc();
  }

  [[nodiscard]] const flag_list& sources() const { return sources_; }
  /// Whether nvcc gets just the user's one file.
  [[nodiscard]] bool is_plain() const { return sources_.size() == 1 && !stand_ins_; }

  [[nodiscard]] bool has_flag(std::string_view short_form, std::string_view long_form) const {
    return std::ranges::any_of(job_.flags, [&](const std::string& flag) {
      return flag.starts_with(short_form) || flag.starts_with(long_form);
    });
  }

  [[nodiscard]] tool_output run(const flag_list& inputs, const flag_list& step) const {
    // -lineinfo and -g1 let reports name lines of device code and of host code.
    flag_list words{"-cudart=shared", "-lineinfo", "-Xcompiler=-g1"};
    if (!has_flag("-arch", "--gpu-architecture")) {
      words.push_back("-arch=compute_" + std::to_string(job_.architecture));
    }
    if (!has_flag("-std", "--std")) words.emplace_back("-std=c++20");
    if (!tools_.host_compiler.empty() && !names_host_compiler()) {
      words.push_back("-ccbin=" + tools_.host_compiler);
    }
    words.insert(words.end(), inputs.begin(), inputs.end());
    words.insert(words.end(), job_.flags.begin(), job_.flags.end());
    const fs::path headers = emulator::own_program().parent_path().parent_path() / "include";
    if (fs::exists(headers / "scanlab")) words.push_back("-I" + headers.string());
    words.insert(words.end(), step.begin(), step.end());
    return ask_tool(tools_.nvcc, words);
  }

  /// Runs a step on the sources, which must succeed.
  void require(const flag_list& step) const {
    const tool_output said = run(sources_, step);
    pass_on(said);
    if (said.status == 0) return;
    // A toolchain that cannot compile anything is no fault of the source.
    require_right_version(tools_);
    if (!names_host_compiler()) require_host_compiler(tools_);
    std::string names = escape(job_.source.string());
    for (const fs::path& source : job_.more_sources) names += ", " + escape(source.string());
    throw input_error(names + (job_.more_sources.empty() ? " does" : " do") + " not compile");
  }

 private:
  void add_source(const fs::path& given) {
    const fs::path source = without_dots(fs::absolute(given));
    // nvcc pastes the path into shell commands of its own, inside double quotes.
    if (source.native().find_first_of("\"`$\\\n") != std::string::npos) {
      throw input_error(escape(source.string()) +
                        ": nvcc cannot compile a file whose path has \", `, $, \\ or a line break");
    }
    std::string name = source.filename();
    if (name.find(',') == std::string::npos) return sources_.push_back(source);
    // It also puts the name in lists that commas split. So it gets a file that includes this one.
    std::ranges::replace(name, ',', '_');
    if (!stand_ins_) stand_ins_.emplace();
    sources_.push_back(stand_ins_->path() / (std::to_string(sources_.size()) + name));
    write_text(sources_.back(), "#include \"" + source.string() + "\"\n");
  }

  [[nodiscard]] bool names_host_compiler() const { return has_flag("-ccbin", "--compiler-bindir"); }

  const compile_job& job_;
  flag_list sources_;
  std::optional<work_folder> stand_ins_;
  cuda_compiler tools_;
};

/// The flags of a step that leaves its intermediate files in a new folder.
flag_list keeping_in(const fs::path& folder, flag_list step) {
  fs::create_directory(folder);
  step.insert(step.end(), {"--keep", "--keep-dir", folder});
  return step;
}

/// Compiles, or finds the object in the cache, and links. False if the job cannot be split in that
/// way, as one with several sources cannot.
bool link_from_object(const job_compiler& nvcc, const fs::path& output) {
  const work_folder workshop;
  const fs::path preprocessed = workshop.path() / "preprocessed";
  tool_output listing;
  for (const std::string& source : nvcc.sources()) {
    listing = nvcc.run({source}, keeping_in(preprocessed, {"-M", "-Xcompiler=-v"}));
    for (const std::string& file : prerequisites_in(listing.output)) guard_input(file);
  }
  if (!nvcc.is_plain() || listing.status != 0 || object_cache::folder().empty()) return false;
  if (nvcc.has_flag("-keep", "--keep") || nvcc.has_flag("-save-temps", "--save-temps"))
    return false;

  const fs::path compiled = workshop.path() / "compiled";
  const fs::path new_object = workshop.path() / "program.o";
  const flag_list compiling = keeping_in(compiled, {"-c", "-o", new_object});
  flag_list asking = compiling;
  asking.emplace_back("--dryrun");
  const tool_output plan = nvcc.run(nvcc.sources(), asking);
  if (plan.status != 0) return false;
  for (const std::string& file : paths_named_in(plan.errors)) guard_input(file);

  const object_cache cache(without(workshop.path(), plan.errors + listing.errors),
                           nvcc.sources().front());
  fs::path object = cache.find(preprocessed);
  if (object.empty()) {
    nvcc.require(compiling);
    cache.store(compiled, object = new_object);
  }
  const tool_output linking = nvcc.run({object}, {"-o", output, trace_linker});
  if (linking.status == 0) pass_on(linking);
  return linking.status == 0;
}

/// Several sources may need -rdc, or may not link with it. So it is tried first, unless the user
/// has chosen.
bool link_device_code(const job_compiler& nvcc, const fs::path& output) {
  if (nvcc.sources().size() == 1 || nvcc.has_flag("-rdc", "--relocatable-device-code"))
    return false;
  const tool_output said = nvcc.run(nvcc.sources(), {"-rdc=true", "-o", output, trace_linker});
  if (said.status == 0) pass_on(said);
  return said.status == 0;
}

}  // namespace

void compile(const compile_job& job) { job_compiler(job).require({"-o", job.output}); }

void compile_with_cache(const compile_job& job) {
  const job_compiler nvcc(job);
  guard_source_code(job.source);
  for (const fs::path& source : job.more_sources) guard_source_code(source);
  std::string flags = emulator::environment_value("NVCC_PREPEND_FLAGS") + '\n' +
                      emulator::environment_value("NVCC_APPEND_FLAGS");
  for (const std::string& flag : job.flags) flags += '\n' + flag;
  for (const std::string& file : paths_named_in(flags)) guard_input(file);
  if (link_from_object(nvcc, job.output) || link_device_code(nvcc, job.output)) return;
  nvcc.require({"-o", job.output, trace_linker});
}

fs::path without_dots(const fs::path& path) {
  fs::path plain = path.lexically_normal();
  std::error_code missing;
  const fs::path folder = fs::canonical(path.parent_path() / ".", missing);
  if (missing || fs::equivalent(folder, plain.parent_path() / ".", missing)) return plain;
  return folder / path.filename();
}

}  // namespace scanlab::launcher
