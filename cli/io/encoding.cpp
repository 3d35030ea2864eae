#include "cli/io/encoding.hpp"

#include <algorithm>
#include <array>

#include "cli/io/unicode.hpp"

namespace scanlab::cli {
namespace {

using namespace std::string_view_literals;

struct known_format {
  std::string_view magic;
  std::string_view advice;
};

constexpr std::array<known_format, 10> known_formats = {{
    {"PK\x03\x04", "a zip archive, as .xlsx and .npz are; save a sheet as CSV, an array as .npy"},
    {"\xD0\xCF\x11\xE0", "an Excel workbook; save the sheet as CSV"},
    {"\x1F\x8B", "compressed with gzip; unpack it, or pipe it through zcat"},
    {"\xFD\x37zXZ", "compressed with xz; unpack it, or pipe it through xzcat"},
    {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it, or pipe it through zstdcat"},
    {"PAR1\x15", "Parquet; export it as CSV or .npy"},
    {"%PDF-", "a PDF document; export the data as CSV"},
    {"\x93NUMPY", "a .npy array, and text is needed here"},
    {"\xFF\xFE\0\0"sv, "UTF-32; save it as UTF-8"},
    {"\0\0\xFE\xFF"sv, "UTF-32; save it as UTF-8"},
}};

constexpr char32_t high_surrogates = 0xD800;
constexpr char32_t low_surrogates = 0xDC00;
constexpr char32_t surrogates_each = 0x400;

bool is_among(char32_t unit, char32_t surrogates) { return unit - surrogates < surrogates_each; }

char32_t join_surrogates(char32_t high, char32_t low) {
  return U'\U00010000' + (high - high_surrogates) * surrogates_each + (low - low_surrogates);
}

bool is_surrogate(char32_t unit) {
  return is_among(unit, high_surrogates) || is_among(unit, low_surrogates);
}

/// The whole units of `width` bytes.
std::u32string units_of(std::string_view bytes, std::size_t width, bool big_endian) {
  std::u32string units(bytes.size() / width, 0);
  for (std::size_t i = 0; i < units.size(); ++i) {
    for (std::size_t k = 0; k < width; ++k) {
      const char byte = bytes[i * width + (big_endian ? k : width - 1 - k)];
      units[i] = units[i] << 8U | static_cast<unsigned char>(byte);
    }
  }
  return units;
}

bool is_control(char32_t unit) { return unit < U' ' && is_binary_byte(static_cast<char>(unit)); }

bool is_mostly_latin(std::string_view bytes, bool big_endian) {
  const auto is_latin = [](char32_t unit) { return unit <= U'\u00FF' && !is_control(unit); };
  const std::size_t latin = std::ranges::count_if(units_of(bytes, 2, big_endian), is_latin);
  return latin > bytes.size() / 4;
}

bool may_be_utf32(std::u32string_view units) {
  constexpr std::size_t fewest_units = 4;
  return units.size() >= fewest_units && std::ranges::none_of(units, [](char32_t unit) {
           return unit > U'\U0010FFFF' || is_control(unit);
         });
}

bool may_be_utf16(std::u32string_view units) {
  char32_t before = 0;
  for (const char32_t unit : units) {
    const bool paired = is_among(before, high_surrogates) == is_among(unit, low_surrogates);
    if (!paired || is_control(unit)) return false;
    before = unit;
  }
  return true;
}

/// In the alphabets from Greek to Thai, a letter's high byte is a control byte, and always the
/// same.
bool is_one_alphabet(std::u32string_view units, bool has_space) {
  constexpr std::size_t fewest_units = 6;
  constexpr char32_t last_page = 0x0E;
  for (char32_t page = 1; page <= last_page && units.size() >= fewest_units; ++page) {
    // Tabs or line ends between single digits would look the same.
    if (!is_control(page) && !has_space) continue;
    const auto is_on_page = [&](char32_t unit) { return unit >> 8U == page; };
    if (2 * std::ranges::count_if(units, is_on_page) > std::ssize(units)) return true;
  }
  return false;
}

/// Any two letters of ASCII are a Chinese one in UTF-16, so it takes a sign that the bytes are no
/// ordinary text: one alphabet, or a wide space beside a control byte or broken UTF-8.
bool is_unlike_bytes(std::string_view bytes, std::u32string_view units) {
  const bool has_space = units.find_first_of(U" \t\r\n") != std::u32string_view::npos;
  if (is_one_alphabet(units, has_space)) return true;
  const auto is_odd = [](char byte) { return byte != '\0' && is_binary_byte(byte); };
  // The probe may end inside a character, and a NUL never does.
  return has_space &&
         (std::ranges::any_of(bytes, is_odd) || !is_utf8(bytes.substr(0, bytes.rfind('\0'))));
}

}  // namespace

bool is_binary_byte(char byte) {
  return static_cast<unsigned char>(byte) < ' ' &&
         "\t\n\r\f\x1B"sv.find(byte) == std::string_view::npos;
}

encoding encoding_of(std::string_view start, std::size_t fewest_to_guess) {
  if (start.starts_with("\xFF\xFE")) return encoding::utf16_little;
  if (start.starts_with("\xFE\xFF")) return encoding::utf16_big;
  if (start.size() < fewest_to_guess) return encoding::bytes;
  if (is_mostly_latin(start, false)) return encoding::utf16_little;
  return is_mostly_latin(start, true) ? encoding::utf16_big : encoding::bytes;
}

std::optional<std::string_view> foreign_format(std::string_view start) {
  for (const known_format& format : known_formats) {
    if (start.starts_with(format.magic)) return format.advice;
  }
  return std::nullopt;
}

std::optional<std::string_view> unmarked_wide_text(std::string_view start) {
  for (const bool big_endian : {false, true}) {
    if (may_be_utf32(units_of(start, 4, big_endian))) return "UTF-32; save it as UTF-8";
    const std::u32string units = units_of(start, 2, big_endian);
    if (start.size() % 2 == 0 && may_be_utf16(units) && is_unlike_bytes(start, units)) {
      return "UTF-16 with no byte-order mark; save it as UTF-8";
    }
  }
  return std::nullopt;
}

void transcode_utf16(std::string& utf16, encoding order, std::string& utf8) {
  const std::u32string units = units_of(utf16, 2, order == encoding::utf16_big);
  std::size_t done = 0;
  for (; done < units.size(); ++done) {
    char32_t code_point = units[done];
    if (is_among(code_point, high_surrogates)) {
      if (done + 1 == units.size()) break;  // its other half is yet to be read
      if (is_among(units[done + 1], low_surrogates)) {
        code_point = join_surrogates(code_point, units[++done]);
      }
    }
    append_utf8(utf8, is_surrogate(code_point) ? U'\uFFFD' : code_point);
  }
  utf16.erase(0, 2 * done);
}

}  // namespace scanlab::cli
