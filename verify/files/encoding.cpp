// Turns text in a named encoding into UTF-8, through iconv.
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <utility>

#include "verify/files/byte_stream.hpp"
#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::inline files {
namespace {

/// Moves whole characters from `bytes` to `utf8`, and with `is_last` all that is left. After an
/// invalid character, it goes on `unit` bytes further.
void transcode(iconv_t converter, std::size_t unit, bool is_last, std::string& bytes,
               std::string& utf8) {
  char* next = bytes.data();
  std::size_t left = bytes.size();
  std::array<char, 4096> piece{};
  for (bool done = false; !done && (left > 0 || is_last);) {
    char* end = piece.data();
    std::size_t room = piece.size();
    done = left == 0;  // Without input, iconv gives up a letter that was waiting for its accent.
    const bool stopped = iconv(converter, done ? nullptr : &next, &left, &end, &room) ==
                         static_cast<std::size_t>(-1);
    const int cause = stopped ? errno : 0;
    utf8.append(piece.data(), end);
    if (cause == EINVAL && !is_last) break;  // The rest of this character is yet to be read.
    if (cause != EINVAL && cause != EILSEQ) continue;
    utf8 += '\xFF';
    next += std::min(unit, left);
    left -= std::min(unit, left);
  }
  bytes.erase(0, bytes.size() - left);
}

}  // namespace

byte_stream as_utf8(byte_stream bytes, const std::string& encoding) {
  const iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (opened == reinterpret_cast<iconv_t>(-1)) {
    throw input_error("--encoding: " + quote(encoding) +
                      " is not known; the names are iconv's, such as latin1 or windows-1252");
  }
  const std::shared_ptr<void> converter(opened, iconv_close);

  // Four zero bytes are four characters, two or one: that gives the width of the encoding's unit.
  std::string zeros(4, '\0');
  std::string characters;
  transcode(opened, 1, true, zeros, characters);
  const std::size_t unit = characters.size() == 1 ? 4 : characters.size() == 2 ? 2 : 1;
  if (const std::string name = fold_case(encoding);
      unit > 1 && !name.ends_with("le") && !name.ends_with("be")) {
    throw input_error("--encoding: the file has no byte-order mark, so name the order, as in " +
                      quote(name + "le") + " or " + quote(name + "be"));
  }
  return [more = std::move(bytes), converter, unit,
          waiting = std::string()](std::string& utf8) mutable {
    const bool has_more = more(waiting);
    transcode(converter.get(), unit, !has_more, waiting, utf8);
    return has_more;
  };
}

}  // namespace scanlab::inline files
