// Writes a short text in one go.
#pragma once

#include <string>
#include <string_view>

#include "verify/files/output_file.hpp"

namespace scanlab::inline files {

/// Whole or not at all.
inline void write_text(const std::string& path, std::string_view text) {
  output_file output(path);
  output.write(text);
  output.commit();
}

/// To standard output.
inline void print(std::string_view text) { write_text("-", text); }

}  // namespace scanlab::inline files
