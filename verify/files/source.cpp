#include "verify/files/source.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include "verify/files/error.hpp"
#include "verify/files/file_guard.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::inline files {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t chunk_bytes = std::size_t{64} << 10;
/// How much of a file's start decides whether it is text.
constexpr std::size_t probe_bytes = 4096;
constexpr std::string_view gzip_magic = "\x1F\x8B";

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> foreign_formats = {{
    {"PK\x03\x04", "a zip archive, as .xlsx and .npz are; save a sheet as CSV, an array as .npy"},
    {"\xD0\xCF\x11\xE0", "an Excel workbook; save the sheet as CSV"},
    {gzip_magic, "compressed with gzip; unpack it first"},
    {"\xFD\x37zXZ", "compressed with xz; unpack it, or pipe it through xzcat"},
    {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it, or pipe it through zstdcat"},
    {"PAR1\x15", "Parquet; export it as CSV or .npy"},
    {"%PDF-", "a PDF document; export the data as CSV"},
    {"\x93NUMPY", "a .npy array, and text is needed here"},
}};

/// A mark comes after any that it starts with, and so overrules it.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> wide_marks = {{
    {"\xFF\xFE", "UTF-16LE"},
    {"\xFE\xFF", "UTF-16BE"},
    {"\xFF\xFE\0\0"sv, "UTF-32LE"},
    {"\0\0\xFE\xFF"sv, "UTF-32BE"},
}};

}  // namespace

source::source(const std::string& path) : name_(path == "-" ? "standard input" : escape(path)) {
  guard_input(path);
  std::FILE* const opened = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (opened == nullptr) throw input_error(name_ + ": cannot open: " + std::strerror(errno));
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* each) {
    if (each != stdin) std::fclose(each);
  });
  struct stat facts{};
  if (fstat(fileno(opened), &facts) == 0 && S_ISREG(facts.st_mode)) expected_bytes_ = facts.st_size;
  more_ = [file, name = name_](std::string& bytes) {
    const std::size_t before = bytes.size();
    bytes.resize(before + chunk_bytes);
    bytes.resize(before + std::fread(&bytes[before], 1, chunk_bytes, file.get()));
    if (std::ferror(file.get()) == 0) return bytes.size() == before + chunk_bytes;
    throw input_error(name + ": cannot read: " + std::strerror(errno));
  };
}

source::source(std::string name, std::string_view bytes) : name_(std::move(name)), window_(bytes) {}

void source::unpack() {
  if (peek(gzip_magic.size()).starts_with(gzip_magic)) more_ = gunzip(take_rest(), name_);
}

bool source::decode(std::optional<std::string> encoding) {
  const std::string_view start = peek(probe_bytes);
  for (const auto& [magic, format] : foreign_formats) {
    if (start.starts_with(magic))
      throw input_error(fmt::format("{}: the file is {}", name_, format));
  }
  if (start.starts_with(byte_order_mark)) encoding.reset();
  for (const auto& [mark, declared] : wide_marks) {
    if (start.starts_with(mark)) encoding = declared;
  }
  if (encoding) more_ = as_utf8(take_rest(), *encoding);
  if (peek(probe_bytes).starts_with(byte_order_mark)) skip(byte_order_mark.size());
  return encoding.has_value();
}

void source::decode_data(const std::optional<std::string>& encoding, bool is_prose) {
  decode(encoding);
  const std::string_view start = peek(probe_bytes).substr(0, probe_bytes);
  const auto found = std::ranges::find_if(start, [&](unsigned char byte) {
    // Text has tabs, line ends and, at worst, page breaks and colour codes.
    return byte == 0 || (!is_prose && byte < ' ' && std::strchr("\t\n\r\f\x1B", byte) == nullptr);
  });
  if (encoding || found == start.end()) return;
  throw input_error(at_line(name_, line_of(start, found - start.begin()),
                            fmt::format("byte 0x{:02x} is not text; if the file is text, give its "
                                        "--encoding, such as utf-16le, utf-16be or utf-8",
                                        static_cast<unsigned char>(*found))));
}

void source::refill(std::size_t count) {
  window_.erase(0, std::exchange(position_, 0));
  // Reading twice the need means that each byte is moved to the front at most once.
  while (window_.size() < 2 * count && more_) {
    if (!more_(window_)) more_ = nullptr;
  }
}

/// The window and all that follows it. Leaves this source empty.
byte_stream source::take_rest() {
  return [start = std::exchange(window_, {}),
          more = std::exchange(more_, nullptr)](std::string& bytes) mutable {
    bytes += std::exchange(start, {});
    return more && more(bytes);
  };
}

}  // namespace scanlab::inline files
