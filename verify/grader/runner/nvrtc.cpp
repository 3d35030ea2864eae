// NVRTC is over 100 MB, so it is loaded only by the task that needs it.
#include <dlfcn.h>
#include <nvrtc.h>

#include <cstdio>

#include "verify/files/error.hpp"
#include "verify/files/output_file.hpp"
#include "verify/files/whole_text.hpp"
#include "verify/grader/runner/runner.hpp"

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

}  // namespace

void compile_kernels(const launcher::nvrtc_files& files, const std::string& source,
                     const std::string& output, std::span<const char* const> flags) {
  const nvrtc_library nvrtc(files);
  const std::string text = read_code(source);

  nvrtcProgram program = nullptr;
  nvrtc.find<decltype(nvrtcCreateProgram)>("nvrtcCreateProgram")(
      &program, text.c_str(), source.c_str(), 0, nullptr, nullptr);
  const nvrtcResult result = nvrtc.find<decltype(nvrtcCompileProgram)>("nvrtcCompileProgram")(
      program, static_cast<int>(flags.size()), flags.data());
  std::fputs(nvrtc.text(program, "nvrtcGetProgramLog").c_str(), stderr);
  if (result == NVRTC_ERROR_COMPILATION) throw input_error(source);
  if (result != NVRTC_SUCCESS) throw std::runtime_error("NVRTC cannot work here");

  output_file ptx(output);
  ptx.write(nvrtc.text(program, "nvrtcGetPTX"));
  ptx.commit();
}

}  // namespace scanlab::grader
