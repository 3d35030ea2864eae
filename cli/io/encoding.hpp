// What a file's first bytes say about it: how its text is encoded, or that it is no text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scanlab::cli {

/// How much of a file's start decides.
inline constexpr std::size_t probe_bytes = 4096;

enum class encoding : std::uint8_t { bytes, utf16_little, utf16_big };

/// Text has tabs, line ends and, at worst, page breaks and colour codes.
bool is_binary_byte(char byte);

/// UTF-16 has a byte-order mark, or is mostly Latin and has at least `fewest_to_guess` bytes.
encoding encoding_of(std::string_view start, std::size_t fewest_to_guess);

/// For a format that is known by its first bytes and is not read: what it is, and what to do.
std::optional<std::string_view> foreign_format(std::string_view start);

/// The same for what is likely UTF-16 or UTF-32, and not surely enough to be read as that.
std::optional<std::string_view> unmarked_wide_text(std::string_view start);

/// Moves whole characters from the front of `utf16` to the end of `utf8`. Half of a surrogate pair
/// becomes U+FFFD.
void transcode_utf16(std::string& utf16, encoding order, std::string& utf8);

}  // namespace scanlab::cli
