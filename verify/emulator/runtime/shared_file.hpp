// A report that many processes add to, perhaps at the same time, as the tests of a project do.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace scanlab::emulator::runtime {

/// False for a pipe, a terminal and the like, where what is written cannot be read back.
bool can_be_added_to(const std::string& path);

/// Replaces the file's text, which is empty if there is no file, by what `extend` makes of it. The
/// file is never seen half written. Throws std::runtime_error, which names it.
void add_to_file(const std::string& path,
                 const std::function<std::string(std::string_view earlier)>& extend);

}  // namespace scanlab::emulator::runtime
