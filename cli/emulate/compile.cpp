#include "cli/emulate/compile.hpp"

#include <unistd.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "cli/emulate/process.hpp"
#include "cli/emulate/toolkit.hpp"
#include "cli/io/error.hpp"
#include "emulator/host/system.hpp"

namespace scanlab::cli {
namespace {

namespace fs = std::filesystem;

/// The cache's layout. Another layout takes another folder.
constexpr const char* cache_folder_name = "programs-v1";
constexpr const char* inputs_file_name = "inputs.d";

bool any_starts_with(const std::vector<std::string>& flags, std::string_view short_form,
                     std::string_view long_form) {
  return std::ranges::any_of(flags, [&](const std::string& flag) {
    return flag.starts_with(short_form) || flag.starts_with(long_form);
  });
}

std::vector<std::string> arguments_for(const cuda_compiler& tools, const fs::path& source,
                                       unsigned architecture,
                                       const std::vector<std::string>& extra) {
  // -lineinfo and -g1 let reports name lines of device code and of host code.
  std::vector<std::string> arguments{"-cudart=shared", "-lineinfo", "-Xcompiler=-g1"};
  if (!any_starts_with(extra, "-arch", "--gpu-architecture")) {
    arguments.push_back("-arch=compute_" + std::to_string(architecture));
  }
  if (!any_starts_with(extra, "-std", "--std")) arguments.emplace_back("-std=c++20");
  if (!tools.host_compiler.empty() && !any_starts_with(extra, "-ccbin", "--compiler-bindir")) {
    arguments.push_back("-ccbin=" + tools.host_compiler);
  }
  arguments.push_back(source);
  arguments.insert(arguments.end(), extra.begin(), extra.end());
  const fs::path headers = emulator::own_program().parent_path().parent_path() / "include";
  if (fs::exists(headers / "scanlab")) arguments.push_back("-I" + headers.string());
  return arguments;
}

std::string digest_of(const std::string& bytes) {
  return std::to_string(std::hash<std::string>{}(bytes));
}

/// The prerequisites in a Makefile rule, as nvcc -MD writes it.
std::vector<fs::path> prerequisites_in(const std::string& rule) {
  std::vector<fs::path> files;
  std::string word;
  for (std::size_t i = std::min(rule.find(':'), rule.size()) + 1; i <= rule.size(); ++i) {
    const char letter = i < rule.size() ? rule[i] : '\n';
    if (letter == '\\' && (rule[i + 1] == ' ' || rule[i + 1] == '#')) {
      word += rule[++i];
    } else if (letter == ' ' || letter == '\n' || (letter == '\\' && rule[i + 1] == '\n')) {
      if (!word.empty()) files.emplace_back(std::exchange(word, {}));
    } else {
      word += letter;
    }
  }
  return files;
}

/// None if there are no files, or one cannot be read.
std::optional<std::string> digest_of_files(const std::vector<fs::path>& files) {
  if (files.empty()) return std::nullopt;
  std::string digests;
  for (const fs::path& file : files) {
    const auto bytes = contents_of(file);
    if (!bytes) return std::nullopt;
    digests += digest_of(*bytes) + ' ';
  }
  return digest_of(digests);
}

fs::path cache_root() {
  if (const fs::path cache = environment_value("XDG_CACHE_HOME"); cache.is_absolute()) return cache;
  const fs::path home = environment_value("HOME");
  return home.is_absolute() ? home / ".cache" : fs::path{};
}

/// The folder for this command; empty if its result cannot be kept.
fs::path cache_entry(const cuda_compiler& tools, const std::vector<std::string>& arguments,
                     const std::vector<std::string>& extra_flags) {
  // nvcc lists the inputs of one source file only, and no library.
  const auto names_a_file = [](const std::string& flag) {
    std::error_code ignored;
    return flag.starts_with("-L") || fs::is_regular_file(flag, ignored);
  };
  if (cache_root().empty() || std::ranges::any_of(extra_flags, names_a_file)) return {};

  std::string key = tools.nvcc.string() + '\0' +
                    std::to_string(fs::last_write_time(tools.nvcc).time_since_epoch().count());
  for (const std::string& argument : arguments) key += '\0' + argument;
  for (const char* name :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    key += '\0' + environment_value(name);
  }
  if (!extra_flags.empty()) key += fs::current_path().string();
  return cache_root() / "scanlab" / cache_folder_name / digest_of(key);
}

std::optional<fs::path> cached_program(const fs::path& entry) {
  const auto digest =
      digest_of_files(prerequisites_in(contents_of(entry / inputs_file_name).value_or("")));
  if (digest && is_executable(entry / *digest)) return entry / *digest;
  return std::nullopt;
}

/// Whole or not at all, as another scanlab may be looking.
void copy_into_place(const fs::path& from, const fs::path& to) {
  const fs::path partial = to.string() + ".part" + std::to_string(getpid());
  fs::copy_file(from, partial, fs::copy_options::overwrite_existing);
  fs::rename(partial, to);
}

void store(const fs::path& program, const fs::path& inputs, const fs::path& entry,
           fs::file_time_type compiled_from) {
  try {
    const auto files = prerequisites_in(contents_of(inputs).value_or(""));
    const auto digest = digest_of_files(files);
    const auto saved_meanwhile = [&](const fs::path& file) {
      const auto saved = fs::last_write_time(file);
      return saved > compiled_from && saved <= fs::file_time_type::clock::now();
    };
    if (!digest || std::ranges::any_of(files, saved_meanwhile)) return;
    fs::create_directories(entry);
    for (const fs::path& old : fs::directory_iterator(entry)) {
      if (old.filename() != *digest && !old.has_extension()) fs::remove(old);
    }
    copy_into_place(program, entry / *digest);
    copy_into_place(inputs, entry / inputs_file_name);
  } catch (const fs::filesystem_error&) {
    return;  // A cache that cannot be written costs only time.
  }
}

}  // namespace

compiled_program::compiled_program(const fs::path& source, unsigned architecture,
                                   const std::vector<std::string>& extra_flags) {
  const fs::path whole_path = fs::absolute(source).lexically_normal();
  // nvcc pastes the path into shell commands of its own, inside double quotes.
  if (whole_path.native().find_first_of("\"`$\\\n") != std::string::npos) {
    throw input_error(escape(whole_path.string()) +
                      ": nvcc cannot compile a file whose path has \", `, $, \\ or a line break");
  }
  const cuda_compiler tools = find_nvcc();
  auto arguments = arguments_for(tools, whole_path, architecture, extra_flags);
  const fs::path entry = cache_entry(tools, arguments, extra_flags);
  if (const auto cached = entry.empty() ? std::nullopt : cached_program(entry)) {
    program_ = *cached;
    return;
  }

  const fs::path& workshop = workshop_.emplace().path();
  program_ = workshop / "program";
  const fs::path inputs = workshop / inputs_file_name;
  arguments.insert(arguments.end(), {"-o", program_});
  if (!entry.empty()) arguments.insert(arguments.end(), {"-MD", "-MT", "program", "-MF", inputs});
  const auto started = fs::file_time_type::clock::now();
  // Standard output belongs to the program alone.
  if (run_process(tools.nvcc, arguments, [] { dup2(STDERR_FILENO, STDOUT_FILENO); }).status != 0) {
    // A toolchain that cannot compile anything is no fault of the source.
    require_right_version(tools);
    if (!any_starts_with(extra_flags, "-ccbin", "--compiler-bindir")) require_host_compiler(tools);
    throw input_error(escape(source.string()) + " does not compile");
  }
  if (!entry.empty()) store(program_, inputs, entry, started);
}

}  // namespace scanlab::cli
