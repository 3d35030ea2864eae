// Stops a CUDA program whose calls would never reach the emulator, before its main runs.
//
// Such a program would get "no driver" from the real runtime, or run on the GPU unchecked, and one
// that ignores errors would seem to pass.
#include <cuda_runtime_api.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <string>

#include "verify/emulator/runtime/reporter.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// The sections of a program, by name, with the bytes of those that hold names.
std::map<std::string, std::string> sections_of(const char* path) {
  std::map<std::string, std::string> sections;
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  elf_version(EV_CURRENT);
  Elf* program = elf_begin(file, ELF_C_READ, nullptr);
  std::size_t names = 0;
  elf_getshdrstrndx(program, &names);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(program, section)) != nullptr;) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    const char* name = elf_strptr(program, names, header.sh_name);
    std::string& bytes = sections[name == nullptr ? "" : name];
    const bool is_wanted = header.sh_type == SHT_STRTAB && (header.sh_flags & SHF_ALLOC) != 0;
    const Elf_Data* data = is_wanted ? elf_getdata(section, nullptr) : nullptr;
    if (data != nullptr) bytes.assign(static_cast<const char*>(data->d_buf), data->d_size);
  }
  elf_end(program);
  close(file);
  return sections;
}

[[gnu::constructor]] void check_linkage() {
  auto sections = sections_of("/proc/self/exe");
  const std::string& imports = sections[".dynstr"];
  if (imports.empty()) return;
  const auto imported = [&](const std::string& name) { return imports.find(name) != imports.npos; };
  const std::string name = program_invocation_name;

  if (sections.contains(".nvFatBinSegment") && !imported("__cudaRegisterFatBinary")) {
    quit(exit_status::cannot_run,
         name +
             " has the CUDA runtime linked into it, so the emulator cannot stand in. Link it "
             "with `nvcc -cudart shared` (in CMake: -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared)");
  }
  const std::string major = std::to_string(CUDART_VERSION / 1000);
  if (imported("libcudart.so.") && !imported("libcudart.so." + major)) {
    quit(exit_status::cannot_run, name +
                                      " was built with another CUDA version. This emulator "
                                      "stands in for the runtime of CUDA " +
                                      major);
  }
}

}  // namespace
}  // namespace scanlab::emulator::runtime
