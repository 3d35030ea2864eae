#include "verify/grader/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>

#include "verify/emulator/host/device.hpp"
#include "verify/emulator/host/system.hpp"
#include "verify/files/error.hpp"
#include "verify/files/whole_text.hpp"
#include "verify/grader/installation.hpp"
#include "verify/launcher/compile.hpp"
#include "verify/launcher/process.hpp"
#include "verify/launcher/toolkit.hpp"

namespace scanlab::grader {
namespace {

constexpr std::size_t compiler_lines = 30;

std::string unpack_argument(const part& checked, const std::string& argument, std::size_t place) {
  const std::size_t array = checked.array_named(argument);
  if (array == checked.arrays.size())
    return fmt::format("*static_cast<int*>(arguments[{}])", place);
  const bool is_float = checked.arrays[array].type == item_type::floating;
  return fmt::format("*static_cast<{}**>(arguments[{}])", is_float ? "float" : "int", place);
}

/// A file that includes the student's, so that messages name their lines, and calls its entry.
std::string adapter_for(const manifest& lab, const fs::path& source, const part& checked) {
  std::string text = fmt::format("#include \"{}\"\n", source.string());
  for (const std::string& name : lab.companions) {
    const fs::path companion = source.parent_path() / name;
    if (fs::exists(companion) && companion != source) {
      text += fmt::format("#include \"{}\"\n", companion.string());
    }
  }
  const call& entry = checked.calls.front();
  std::vector<std::string> arguments;
  arguments.reserve(entry.arguments.size());
  for (const std::string& argument : entry.arguments) {
    arguments.push_back(unpack_argument(checked, argument, arguments.size()));
  }
  const std::string result =
      entry.result.empty() ? ""
                           : "*" + unpack_argument(checked, entry.result, arguments.size()) + " = ";
  return text + fmt::format(
                    "#line 1 \"the grader's call of {1}\"\n"
                    "extern \"C\" void {0}(void** arguments) {{ {2}{1}({3}); }}\n",
                    entry_symbol, entry.function, result, fmt::join(arguments, ", "));
}

/// "pointer, pointer, int" for an entry's list of parameters.
std::string parameters_in(std::string_view list) {
  std::vector<std::string_view> kinds;
  constexpr std::string_view mark = ".param ";
  for (auto at = list.find(mark); at != list.npos; at = list.find(mark, at + 1)) {
    const std::string_view type = list.substr(at + mark.size(), 4);
    kinds.emplace_back(type == ".u64" ? "pointer" : type == ".u32" ? "int" : "other");
  }
  return fmt::format("{}", fmt::join(kinds, ", "));
}

}  // namespace

lab_compiler::lab_compiler(const manifest& lab) : lab_(lab) {
  fs::create_directory(folder_.path() / "given");
  for (const std::string& name : lab.given) {
    fs::copy_file(lab_file(lab, name), folder_.path() / "given" / name);
  }
}

const built_program& lab_compiler::build(std::vector<std::string> task,
                                         std::vector<std::string> flags) {
  flags.insert(flags.begin(), {fmt::format("-arch=compute_{}", lab_.architecture),
                               "-I" + (folder_.path() / "given").string()});
  const auto output = task.insert(task.end(), flags.begin(), flags.end());
  const auto [entry, is_new] = built_.try_emplace(task);
  built_program& program = entry->second;
  if (!is_new) return program;

  program.file = folder_.path() / fmt::format("program{}", built_.size());
  task.insert(output, program.file);
  const child_end end = run_compiler(task);
  if (end.status != 0) {
    program.problem =
        "It does not compile.\n" + excerpt(end.printed, compiler_lines) + end.obstacle;
  } else if (task.front() == "nvrtc") {
    program.ptx = emulator::contents_of(program.file).value_or("");
  }
  return program;
}

const built_program& lab_compiler::build_kernels(const fs::path& source, const std::string& define,
                                                 bool swapped) {
  const auto [library, builtins, headers] = launcher::find_nvrtc();
  std::vector<std::string> flags{"-std=c++20", "-lineinfo", "-I" + headers.string(),
                                 "-I" + (headers / "cccl").string()};
  if (!define.empty()) flags.push_back("-D" + define);
  if (swapped) flags.emplace_back("-DLAB_SWAPPED");
  return build({"nvrtc", library, builtins, source}, flags);
}

const built_program& lab_compiler::submission(const fs::path& source, const part& checked) {
  if (!checked.has_host_code()) return build_kernels(source, checked.define, false);

  const fs::path whole_path = launcher::without_dots(fs::absolute(source));
  if (whole_path.native().find_first_of("\"\n") != std::string::npos) {
    // No input_error, which would end the grading of a whole class.
    throw emulator::cannot_run(escape(whole_path.string()) +
                               ": nvcc cannot include a path that has \" or a line break");
  }
  try {
    require_narrow_text(source);
  } catch (const input_error& error) {
    return built_[{source}] = {.problem = fmt::format("It does not compile.\n{}\n", error.what())};
  }
  const std::string text = adapter_for(lab_, whole_path, checked);
  const fs::path adapter = folder_.path() / fmt::format("{}.cu", std::hash<std::string>{}(text));
  std::ofstream(adapter) << text;
  // nvcc pastes its flags into shell commands, so it is given the student's folder by a link.
  const fs::path link = fs::path(adapter).replace_extension();
  if (!fs::is_symlink(link)) fs::create_directory_symlink(whole_path.parent_path(), link);
  std::vector<std::string> flags{"-shared", "-Xcompiler=-fPIC", "-std=c++17", "-I" + link.string()};
  if (!checked.define.empty()) flags.push_back("-D" + checked.define);
  return build({"nvcc", adapter}, flags);
}

const built_program& lab_compiler::reference(const part& checked, bool swapped) {
  const fs::path source = lab_file(lab_, reference_name);
  const built_program& program = build_kernels(source, checked.define, swapped);
  if (!program.problem.empty()) throw input_error(source.string() + ": " + program.problem);
  return program;
}

std::string lab_compiler::with_short_paths(std::string text) const {
  for (const fs::path& folder : {folder_.path() / "given", fs::current_path()}) {
    const std::string start = "  " + folder.string() + '/';
    for (std::size_t at = 0; (at = text.find(start, at)) != text.npos;)
      text.replace(at, start.size(), "  ");
  }
  return text;
}

std::string bind_kernels(job& task, const std::string& ptx) {
  constexpr std::string_view mark = ".entry ";
  for (job_call& each : task.calls) {
    const std::string name = each.symbol;
    std::size_t start = ptx.find(fmt::format("{}{}(", mark, name));
    if (start == ptx.npos) start = ptx.find(fmt::format("{}_Z{}{}", mark, name.size(), name));
    if (start == ptx.npos) return fmt::format("There is no __global__ function named {}.\n", name);
    start += mark.size();
    const std::size_t open = ptx.find('(', start);
    each.symbol = ptx.substr(start, open - start);

    std::string wanted;
    for (const job_argument& argument : each.arguments) {
      wanted += argument.is_array ? ".param .u64" : ".param .u32";
    }
    const std::string found = parameters_in(ptx.substr(open, ptx.find(')', open) - open));
    if (found != parameters_in(wanted)) {
      return fmt::format("{} takes ({}), but it must take ({}).\n", name, found,
                         parameters_in(wanted));
    }
  }
  return "";
}

}  // namespace scanlab::grader
