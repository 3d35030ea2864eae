#include "cli/io/source.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "cli/io/error.hpp"
#include "cli/io/file_guard.hpp"
#include "cli/io/unicode.hpp"

namespace scanlab::cli {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} << 10;

}  // namespace

source::source(const std::string& path) : name_(path == "-" ? "standard input" : escape(path)) {
  guard_input(path);
  if (path == "-") {
    file_ = {stdin, [](std::FILE*) { return 0; }};
  } else {
    file_ = {std::fopen(path.c_str(), "rb"), std::fclose};
  }
  if (!file_) throw input_error(fmt::format("{}: cannot open: {}", name_, std::strerror(errno)));
}

source::source(std::string name, std::string_view bytes)
    : name_(std::move(name)), window_(bytes), ended_(true) {}

std::size_t source::expected_bytes() const {
  struct stat facts{};
  const bool regular = file_ && fstat(fileno(file_.get()), &facts) == 0 && S_ISREG(facts.st_mode);
  return regular ? static_cast<std::size_t>(facts.st_size) : 0;
}

void source::decode_as_text() {
  decode(0);
  refuse_binary();
}

void source::decode_as_prose() {
  // A few short words between NULs look just like UTF-16.
  constexpr std::size_t fewest_to_guess = 16;
  decode(fewest_to_guess);
}

/// UTF-16 with no byte-order mark is looked for in files of `fewest_to_guess` bytes or more.
void source::decode(std::size_t fewest_to_guess) {
  const std::string_view start = peek(probe_bytes).substr(0, probe_bytes);
  if (const auto format = foreign_format(start)) {
    throw input_error(fmt::format("{}: the file is {}", name_, *format));
  }
  encoding_ = encoding_of(start, fewest_to_guess);
  if (is_utf16()) {
    utf16_ = std::exchange(window_, {});
    transcode();
  } else if (const auto wide = unmarked_wide_text(start)) {
    throw input_error(fmt::format("{}: the file looks like {}", name_, *wide));
  }
  if (peek(probe_bytes).starts_with(byte_order_mark)) skip(byte_order_mark.size());
}

void source::refill(std::size_t count) {
  window_.erase(0, std::exchange(position_, 0));
  // Reading twice the need means that each byte is moved to the front at most once.
  while (window_.size() < 2 * count && !ended_) {
    if (encoding_ == encoding::bytes) {
      read_chunk(window_);
    } else {
      read_chunk(utf16_);
      transcode();
    }
  }
}

void source::read_chunk(std::string& bytes) {
  const std::size_t before = bytes.size();
  bytes.resize(before + chunk_bytes);
  const std::size_t count = std::fread(&bytes[before], 1, chunk_bytes, file_.get());
  if (std::ferror(file_.get()) != 0) {
    throw input_error(fmt::format("{}: cannot read: {}", name_, std::strerror(errno)));
  }
  bytes.resize(before + count);
  ended_ = count < chunk_bytes;
}

void source::transcode() {
  transcode_utf16(utf16_, encoding_, window_);
  if (ended_ && !utf16_.empty()) {
    throw input_error(name_ + ": the file is cut short: it ends inside a UTF-16 character");
  }
}

void source::refuse_binary() {
  const std::string_view start = peek(probe_bytes).substr(0, probe_bytes);
  const auto found = std::find_if(start.begin(), start.end(), is_binary_byte);
  if (found == start.end()) return;
  throw input_error(at_line(name_, 1 + std::count(start.begin(), found, '\n'),
                            fmt::format("byte 0x{:02x} is not text; of binary formats, only "
                                        "NumPy's .npy is read",
                                        static_cast<unsigned char>(*found))));
}

}  // namespace scanlab::cli
