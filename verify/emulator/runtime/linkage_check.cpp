// Stops a CUDA program whose calls would never reach the emulator, before its main runs.
//
// Such a program would get "no driver" from the real runtime, or run on the GPU unchecked, and one
// that ignores errors would seem to pass.
#include <cuda_runtime_api.h>
#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <vector>

#include "verify/emulator/runtime/reporter.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// The sections of this process's own executable. Whatever cannot be read is empty.
class own_sections {
 public:
  own_sections() : file_(open("/proc/self/exe", O_RDONLY | O_CLOEXEC)) {
    const auto header = read<Elf64_Ehdr>(0, 1);
    if (header.empty()) return;
    sections_ = read<Elf64_Shdr>(header[0].e_shoff, header[0].e_shnum);
    if (header[0].e_shstrndx < sections_.size()) names_ = text(sections_[header[0].e_shstrndx]);
  }
  own_sections(const own_sections&) = delete;
  own_sections& operator=(const own_sections&) = delete;
  ~own_sections() {
    if (file_ >= 0) close(file_);
  }

  [[nodiscard]] const Elf64_Shdr* find(std::string_view name) const {
    for (const Elf64_Shdr& section : sections_) {
      if (section.sh_name < names_.size() && name == &names_[section.sh_name]) return &section;
    }
    return nullptr;
  }

  [[nodiscard]] std::string text(const Elf64_Shdr& section) const {
    const auto bytes = read<char>(section.sh_offset, section.sh_size);
    return {bytes.begin(), bytes.end()};
  }

 private:
  template <typename T>
  [[nodiscard]] std::vector<T> read(std::size_t offset, std::size_t count) const {
    constexpr std::size_t largest_table = std::size_t{256} << 20;
    if (count > largest_table / sizeof(T)) return {};
    std::vector<T> items(count);
    const auto bytes = static_cast<ssize_t>(count * sizeof(T));
    if (pread(file_, items.data(), bytes, static_cast<off_t>(offset)) != bytes) items.clear();
    return items;
  }

  int file_;
  std::vector<Elf64_Shdr> sections_;
  std::string names_;
};

[[gnu::constructor]] void check_linkage() {
  const own_sections program;
  const Elf64_Shdr* dynamic_names = program.find(".dynstr");
  if (dynamic_names == nullptr) return;
  const std::string imports = program.text(*dynamic_names);
  const auto imported = [&](const std::string& name) { return imports.find(name) != imports.npos; };
  const std::string name = program_invocation_name;

  if (program.find(".nvFatBinSegment") != nullptr && !imported("__cudaRegisterFatBinary")) {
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
