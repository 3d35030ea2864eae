// The files that the program carries within it, so that it needs no checkout: the tiers' sources,
// and the parts of the page. embed.cmake writes them out at build time.
#pragma once

#include <span>
#include <string_view>

namespace scanlab::viewer {

struct embedded_file {
  std::string_view path;  ///< From the root of the repository.
  std::string_view text;
};

/// In the order in which CMakeLists.txt lists them.
std::span<const embedded_file> embedded_files();

}  // namespace scanlab::viewer
