// fmt::format for the checkers' messages, with its bulk compiled once and not in every file.
#pragma once

#include <fmt/format.h>

#include <string>

namespace scanlab::emulator {

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments);

template <class... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> pattern,
                      const Arguments&... arguments) {
#if FMT_VERSION < 100000  // It has no get() yet.
  return format_erased(pattern, fmt::make_format_args(arguments...));
#else
  return format_erased(pattern.get(), fmt::make_format_args(arguments...));
#endif
}

}  // namespace scanlab::emulator
