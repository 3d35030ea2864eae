// Small files that people type, such as code and manifests, however their editor saved them.
#pragma once

#include <cstddef>
#include <string>

namespace scanlab::inline files {

/// The file, converted to UTF-8 if it has a byte-order mark. Its bytes are not judged. Throws
/// input_error.
std::string read_decoded(const std::string& path, std::size_t most_mebibytes);

/// The same, with its lines ended by end_lines_in_lf. A NUL is refused.
std::string read_whole_text(const std::string& path, std::size_t most_mebibytes);

/// A CR that no LF follows becomes one, and the last line gets one too.
void end_lines_in_lf(std::string& text);

/// For a file that a compiler will read for itself. Throws input_error if it is wide text, or of a
/// format that is known to be no text.
void require_narrow_text(const std::string& path);

}  // namespace scanlab::inline files
