// What the readers and writers throw, and how a user's text is shown inside a message.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace scanlab::inline files {

/// The user can mend it: a bad file, value, column name or output path.
class input_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The machine would not take the result: a full disk, say.
class output_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// `text` in double quotes, cut short if long, with nothing in it that a terminal would obey
/// or hide.
std::string quote(std::string_view text);

/// `text` with backslashes, control characters and bytes that are not UTF-8 spelled as C spells
/// them: `\\`, `\t`, `\x1b`.
std::string escape(std::string_view text);

/// The cause and the fix, for text that is not UTF-8.
std::string not_utf8(std::string_view text);

/// The line of a place in `text`, from 1. Lines end in LF, CR LF or CR.
std::uint64_t line_of(std::string_view text, std::size_t place);

/// "FILE:LINE: cause", the form that editors jump to.
std::string at_line(std::string_view file, std::uint64_t line, std::string_view cause);

}  // namespace scanlab::inline files
