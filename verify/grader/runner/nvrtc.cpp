// NVRTC is over 100 MB, so it is loaded only by the task that needs it.
#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstdio>
#include <iomanip>
#include <map>
#include <ranges>
#include <sstream>

#include "verify/files/error.hpp"
#include "verify/files/output_file.hpp"
#include "verify/files/whole_text.hpp"
#include "verify/grader/runner/host_code.hpp"
#include "verify/grader/runner/runner.hpp"
#include "verify/grader/runner/stand_ins.hpp"

namespace scanlab::grader {
namespace {

void* load(const std::string& library) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY);
  if (handle == nullptr) throw std::runtime_error(std::string("cannot load NVRTC: ") + dlerror());
  return handle;
}

class nvrtc_library {
 public:
  explicit nvrtc_library(const launcher::nvrtc_files& files) : handle_(load(files.library)) {
    load(files.builtins);  // NVRTC asks for it by name, and its folder may be on no search path.
  }

  template <class Function>
  Function* find(const char* name) const {
    void* function = dlsym(handle_, name);
    if (function == nullptr) throw std::runtime_error(std::string("NVRTC lacks ") + name);
    return reinterpret_cast<Function*>(function);
  }

  /// The log and the PTX are fetched alike: first the size, then the text.
  std::string text(nvrtcProgram program, const std::string& getter) const {
    std::size_t size = 1;
    find<decltype(nvrtcGetPTXSize)>((getter + "Size").c_str())(program, &size);
    std::string bytes(size, '\0');
    find<decltype(nvrtcGetPTX)>(getter.c_str())(program, bytes.data());
    bytes.pop_back();
    return bytes;
  }

 private:
  void* handle_;
};

/// A file that cannot be read is reported as one that does not compile.
std::string read_code(const std::string& source) {
  constexpr std::size_t most_mebibytes = 16;
  try {
    return read_whole_text(source, most_mebibytes);
  } catch (const input_error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    throw;
  }
}

struct compiler_error {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
  std::string text;  ///< With the lines that follow it.
};

/// Each is "FILE(LINE): error: ...", and then the line of code and a caret, both indented by two.
std::vector<compiler_error> errors_in(const std::string& log) {
  std::vector<compiler_error> errors;
  std::istringstream lines(log);
  bool is_open = false;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t close = line.starts_with("  ") ? line.npos : line.find("): error");
    if (const std::size_t open = line.rfind('(', close); close != line.npos && open != line.npos) {
      errors.push_back({line.substr(0, open), std::strtoul(&line[open + 1], nullptr, 10)});
      is_open = true;
    }
    if (!is_open) continue;
    errors.back().text += line + '\n';
    if (line.size() > 2 && line.find_first_not_of(" \t") == line.size() - 1 && line.back() == '^') {
      errors.back().column = line.size() - 3;
      is_open = false;
    }
  }
  return errors;
}

struct compilation {
  bool succeeded = false;
  std::string log;
  std::string ptx;
};

/// The files in `folder`/`part`, by their paths from `folder`.
std::vector<std::string> files_under(const std::filesystem::path& folder, const char* part) {
  std::vector<std::string> names;
  std::error_code none;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / part, none)) {
    if (entry.is_regular_file()) names.push_back(entry.path().lexically_relative(folder));
  }
  return names;
}

/// One try at a file, with one of the stand-ins before it, or none. Without `has_libraries`, every
/// header of CUB and Thrust is empty.
class kernel_compiler {
 public:
  kernel_compiler(const nvrtc_library& nvrtc, std::string source,
                  std::span<const char* const> flags, const char* prelude, bool has_libraries)
      : nvrtc_(nvrtc), source_(std::move(source)), flags_(flags.begin(), flags.end()) {
    if (prelude != nullptr) flags_.insert(flags_.end(), {"-include", prelude});
    flags_.push_back("-diag-suppress=47");  // libcu++ defines INFINITY and NAN again.
    flags_.push_back("-Dregister=");        // nvcc still takes it.
    files_.emplace(source_, read_code(source_));
    const std::vector<std::string> folders = search_folders();
    // A copy of a given header may lie beside the file. It may be old, or changed, and with the
    // grader's own it would define everything twice.
    for (const std::string& name : files_under(folders.front(), "")) {
      for (const char* start : {"", "./", "../"})
        replaced_[start + name] = "#include \"" + folders.front() + '/' + name + "\"\n";
    }
    if (has_libraries) return;
    for (const std::string& folder : folders | std::views::drop(1)) {
      for (const char* library : {"cub", "thrust"}) {
        for (const std::string& name : files_under(folder, library)) replaced_[name] = "\n";
      }
    }
  }

  [[nodiscard]] compilation compile() const {
    const std::map<std::string, std::string> all = headers();
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const auto& [name, text] : all) {
      names.push_back(name.c_str());
      texts.push_back(text.c_str());
    }
    nvrtcProgram program = nullptr;
    nvrtc_.find<decltype(nvrtcCreateProgram)>("nvrtcCreateProgram")(
        &program, files_.at(source_).text().c_str(), source_.c_str(), static_cast<int>(all.size()),
        texts.data(), names.data());
    const nvrtcResult result = nvrtc_.find<decltype(nvrtcCompileProgram)>("nvrtcCompileProgram")(
        program, static_cast<int>(flags_.size()), flags_.data());
    if (result == NVRTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    compilation made{result == NVRTC_SUCCESS, nvrtc_.text(program, "nvrtcGetProgramLog"),
                     nvrtc_.text(program, "nvrtcGetPTX")};
    nvrtc_.find<decltype(nvrtcDestroyProgram)>("nvrtcDestroyProgram")(&program);
    if (made.succeeded || result == NVRTC_ERROR_COMPILATION) return made;
    throw std::runtime_error("NVRTC cannot work here");
  }

  /// Compiles again for as long as there are errors in host code.
  compilation compile_without_host_code() {
    const compilation whole = compile();
    compilation made = whole;
    while (!made.succeeded && leave_out_host_code(made.log)) made = compile();
    // Text that is no program at all may have been taken for host code.
    if (made.succeeded && !whole.succeeded && made.ptx.find(".entry ") == std::string::npos) {
      made = {false, "It has no __global__ function, and the rest is taken for host code:\n", ""};
      std::istringstream lines(whole.log);
      for (std::string line; std::getline(lines, line);) made.log += "  " + line + '\n';
      return made;
    }
    if (made.succeeded) return made;
    std::string causes;
    for (const auto& [head, cause] : left_out_) {
      const auto is_missed = [&](const std::string& word) {
        return made.log.find('"' + word + "\" is undefined") != std::string::npos;
      };
      if (std::ranges::any_of(head, is_missed)) causes += cause;
    }
    made.log.insert(0, causes);
    return made;
  }

 private:
  [[nodiscard]] std::map<std::string, std::string> headers() const {
    std::map<std::string, std::string> all{{stand_in::c_name, stand_in::c_library},
                                           {stand_in::cpp_name, stand_in::cpp_library}};
    std::istringstream names{std::string(stand_in::headers)};
    for (std::string name; names >> name;) {
      if (!is_on_disk(name)) all[name] = std::string("#include <") + stand_in::c_name + ">\n";
    }
    all.insert(replaced_.begin(), replaced_.end());
    // NVRTC knows a header by the name in the #include, which is some end of its path.
    for (const auto& [path, file] : files_) {
      if (path == source_) continue;
      std::ostringstream text;
      text << "#line 1 " << std::quoted(path) << '\n' << file.text();
      all[path] = text.str();
      for (std::size_t at = 0; (at = path.find('/', at)) != path.npos;)
        all[path.substr(++at)] = text.str();
    }
    return all;
  }

  /// A header of the student's or of the lab's may have a name such as "memory.h".
  [[nodiscard]] bool is_on_disk(const std::string& name) const {
    std::error_code ignored;
    const auto holds = [&](const std::filesystem::path& folder) {
      return is_regular_file(folder / name, ignored);
    };
    return name.ends_with(".h") &&
           (holds(std::filesystem::path(source_).parent_path()) || holds(search_folders().front()));
  }

  /// The first holds the lab's given headers.
  [[nodiscard]] std::vector<std::string> search_folders() const {
    std::vector<std::string> folders;
    for (const std::string_view flag : flags_) {
      if (flag.starts_with("-I")) folders.emplace_back(flag.substr(2));
    }
    return folders;
  }

  [[nodiscard]] bool is_students(const std::string& path) const {
    std::error_code ignored;
    const auto holds_it = [&](const std::string& folder) { return path.starts_with(folder + '/'); };
    return path == source_ || (std::filesystem::is_regular_file(path, ignored) &&
                               std::ranges::none_of(search_folders(), holds_it));
  }

  bool leave_out_host_code(const std::string& log) {
    const std::size_t before = left_out_.size();
    for (const compiler_error& error : errors_in(log)) {
      if (!is_students(error.file)) continue;
      if (!files_.contains(error.file)) files_.emplace(error.file, read_code(error.file));
      if (error.text.find("JIT mode") != std::string::npos &&
          files_.at(error.file).share_constexpr_functions()) {
        return true;
      }
      std::vector<std::string> head = files_.at(error.file).leave_out(error.line, error.column);
      if (head.empty()) continue;
      const std::string cause =
          error.text.find("JIT mode") == std::string::npos
              ? error.text
              : error.text.substr(0, error.text.find("): error")) +
                    "): error: this is host code, so a kernel cannot use it. Mark it __device__" +
                    error.text.substr(error.text.find('\n'));
      left_out_.emplace_back(std::move(head), cause);
    }
    return left_out_.size() > before;
  }

  const nvrtc_library& nvrtc_;
  std::string source_;
  std::vector<const char*> flags_;
  std::map<std::string, mixed_source> files_;
  std::map<std::string, std::string> replaced_;  ///< Headers on disk that are not to be read.
  /// The head of each declaration, and its first error.
  std::vector<std::pair<std::vector<std::string>, std::string>> left_out_;
};

bool has_any_of(const std::string& text, std::initializer_list<const char*> phrases) {
  return std::ranges::any_of(phrases,
                             [&](const char* each) { return text.find(each) != text.npos; });
}

compilation with_stand_ins(const nvrtc_library& nvrtc, const std::string& source,
                           std::span<const char* const> flags, bool has_libraries) {
  // First as it is: a file that defines uint64_t for itself would clash with a stand-in.
  compilation made = kernel_compiler(nvrtc, source, flags, nullptr, has_libraries).compile();
  for (const char* prelude : {stand_in::c_name, stand_in::cpp_name}) {
    if (made.succeeded || errors_in(made.log).empty()) break;
    if (prelude == stand_in::c_name ||
        has_any_of(made.log, {"\"std\"", "undefined", "or namespace name", "not a template"})) {
      made =
          kernel_compiler(nvrtc, source, flags, prelude, has_libraries).compile_without_host_code();
    }
  }
  return made;
}

}  // namespace

void compile_kernels(const launcher::nvrtc_files& files, const std::string& source,
                     const std::string& output, std::span<const char* const> flags) {
  const nvrtc_library nvrtc(files);
  // NVRTC refuses much of CUB and Thrust, so they are read only if a kernel needs them.
  compilation made = with_stand_ins(nvrtc, source, flags, false);
  if (!made.succeeded) {
    const bool is_named = has_any_of(made.log, {"cub::", "thrust::", "CUB_", "THRUST_"});
    if (is_named || has_any_of(read_code(source), {"cub/", "thrust/"})) {
      compilation whole = with_stand_ins(nvrtc, source, flags, true);
      if (whole.succeeded || is_named) made = std::move(whole);
    }
  }
  std::fputs(made.log.c_str(), stderr);
  if (!made.succeeded) throw input_error(source);

  output_file ptx(output);
  ptx.write(made.ptx);
  ptx.commit();
}

}  // namespace scanlab::grader
