#include "verify/emulator/runtime/program_file.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace scanlab::emulator::runtime {
namespace {

template <class Visit>
void each_section(const char* path, const Visit& visit) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  elf_version(EV_CURRENT);
  Elf* program = elf_begin(file, ELF_C_READ_MMAP, nullptr);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(program, section)) != nullptr;) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    visit(program, section, header);
  }
  elf_end(program);
  close(file);
}

/// How far the program lies from the addresses in its file. The loader lists it first.
std::uintptr_t load_offset() {
  std::uintptr_t offset = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* first, std::size_t /*size*/, void* answer) {
        *static_cast<std::uintptr_t*>(answer) = first->dlpi_addr;
        return 1;
      },
      &offset);
  return offset;
}

}  // namespace

std::map<std::string, std::string> sections_of(const char* path) {
  std::map<std::string, std::string> sections;
  each_section(path, [&](Elf* program, Elf_Scn* section, const GElf_Shdr& header) {
    std::size_t names = 0;
    elf_getshdrstrndx(program, &names);
    const char* name = elf_strptr(program, names, header.sh_name);
    std::string& bytes = sections[name == nullptr ? "" : name];
    const bool is_wanted = header.sh_type == SHT_STRTAB && (header.sh_flags & SHF_ALLOC) != 0;
    const Elf_Data* data = is_wanted ? elf_getdata(section, nullptr) : nullptr;
    if (data != nullptr) bytes.assign(static_cast<const char*>(data->d_buf), data->d_size);
  });
  return sections;
}

std::map<std::string, void*> functions_of_program(std::initializer_list<std::string_view> starts) {
  std::map<std::string, void*> functions;
  const std::uintptr_t offset = load_offset();
  each_section("/proc/self/exe", [&](Elf* program, Elf_Scn* section, const GElf_Shdr& header) {
    Elf_Data* table = header.sh_type == SHT_SYMTAB ? elf_getdata(section, nullptr) : nullptr;
    GElf_Sym symbol{};
    for (int i = 0; table != nullptr && gelf_getsym(table, i, &symbol) != nullptr; ++i) {
      if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
      const char* text = elf_strptr(program, header.sh_link, symbol.st_name);
      const std::string_view name = text == nullptr ? "" : text;
      if (std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); }))
        functions.emplace(name, reinterpret_cast<void*>(offset + symbol.st_value));
    }
  });
  return functions;
}

}  // namespace scanlab::emulator::runtime
