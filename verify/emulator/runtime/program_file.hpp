// What the file of a program or of a shared library holds, which the loader cannot tell.
#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

namespace scanlab::emulator::runtime {

/// Its sections, by name, with the bytes of those that hold the names that it imports.
std::map<std::string, std::string> sections_of(const char* path);

/// The running program's own functions whose mangled names start in one of these ways, whether or
/// not it exports them.
std::map<std::string, void*> functions_of_program(std::initializer_list<std::string_view> starts);

}  // namespace scanlab::emulator::runtime
