// The little that the readers need to know about Unicode. All other code sees bytes.
#pragma once

#include <string>
#include <string_view>

namespace scanlab::inline files {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// How many bytes at the start are valid UTF-8.
std::size_t utf8_length(std::string_view bytes);

inline bool is_utf8(std::string_view bytes) { return utf8_length(bytes) == bytes.size(); }

/// Normal form C, so that both ways to spell an accented letter are one key.
std::string to_composed(std::string_view bytes);

/// Equal for texts that differ only in letter case, or in the width or composition of letters.
std::string fold_case(std::string_view bytes);

bool is_ascii_text(std::string_view bytes);

/// UTF-8 in which each word that goes beyond ASCII is fully case-folded and then in normal form C,
/// and every other character beyond ASCII is a space. A word is a run of letters and marks.
std::string fold_words(std::string_view utf8);

/// Whether there is a digit of any script, and the first follows no letter or underscore.
bool has_bare_number(std::string_view bytes);

void replace_all(std::string& text, std::string_view old, std::string_view with);

/// Without the spaces at both ends, no-break spaces and stray byte-order marks among them.
std::string_view trim(std::string_view text);

}  // namespace scanlab::inline files
