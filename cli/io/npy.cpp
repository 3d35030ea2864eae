#include "cli/io/npy.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>

#include "cli/io/number.hpp"
#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t version_bytes = 2;
constexpr std::size_t max_header_bytes = 65535;
constexpr std::size_t header_alignment = 64;
constexpr std::uint64_t max_items = std::uint64_t{1} << 40;
constexpr std::size_t items_per_read = 8192;
constexpr bool big_endian_machine = std::endian::native == std::endian::big;

struct dtype {
  std::string_view code;  // a kind, and a size in bytes
  number_type read_as;

  [[nodiscard]] char kind() const { return code[0]; }
  [[nodiscard]] std::size_t bytes() const { return code[1] - '0'; }
};

/// A column's own types come first, in the order of number_type.
constexpr std::array<dtype, 12> dtypes = {{
    {"i4", number_type::i32},
    {"i8", number_type::i64},
    {"u4", number_type::u32},
    {"u8", number_type::u64},
    {"f4", number_type::f32},
    {"f8", number_type::f64},
    {"b1", number_type::i32},
    {"i1", number_type::i32},
    {"i2", number_type::i32},
    {"u1", number_type::u32},
    {"u2", number_type::u32},
    {"f2", number_type::f32},
}};

struct array_header {
  dtype type{};
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
};

[[noreturn]] void refuse_array(const source& file, std::string_view cause) {
  throw input_error(fmt::format("{}: {}", file.name(), cause));
}

std::uint64_t load_bits(std::string_view bytes, bool big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = bits << 8U | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return bits;
}

/// The header is {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }. This returns what
/// follows the colon after one of its keys.
std::string_view value_of(const source& file, std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_array(file, "its header lacks the key " + quote(key));
  return trim(header.substr(colon + 1));
}

array_header parse_header(const source& file, std::string_view text) {
  const auto inside = [&](std::string_view value, std::string_view opening, const char* closing) {
    const std::size_t end = value.find_first_of(closing, 1);
    if (value.find_first_of(opening) == 0 && end != value.npos) return value.substr(1, end - 1);
    refuse_array(file, "its header is damaged at " + quote(value));
  };
  std::string_view descr = value_of(file, text, "descr");
  if (descr.starts_with('[')) refuse_array(file, "it holds records; save one field, or a table");
  descr = inside(descr, "'\"", "'\"");
  const std::string_view code = descr.substr(descr.find_first_of("<>=|") == 0 ? 1 : 0);
  const auto* const type = std::ranges::find(dtypes, code, &dtype::code);
  if (type == dtypes.end()) {
    refuse_array(file, fmt::format("its dtype is {}{}; save integers, bools, or floats up to f64",
                                   quote(descr), code.starts_with('c') ? " (complex)" : ""));
  }
  const std::string_view order = value_of(file, text, "fortran_order");
  array_header header{*type, descr[0] == '>' || (big_endian_machine && descr[0] != '<'),
                      order.starts_with("True")};
  if (!header.fortran_order && !order.starts_with("False")) refuse_array(file, "it has no order");

  for (auto rest = inside(value_of(file, text, "shape"), "(", ")"); !trim(rest).empty();) {
    if (header.shape.size() == 2) refuse_array(file, "it has more than two dimensions; reshape it");
    std::string_view digits = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
    if (digits.ends_with('L')) digits.remove_suffix(1);  // Python 2's long integers
    if (parse_number(trim(digits), header.shape.emplace_back()) != parse_status::ok) {
      refuse_array(file, quote(digits) + " in its shape is not a length");
    }
  }
  return header;
}

std::string_view take_header_bytes(source& file, std::size_t count) {
  const std::string_view bytes = file.peek(count).substr(0, count);
  if (bytes.size() < count) refuse_array(file, "the file is cut short inside its .npy header");
  file.skip(count);
  return bytes;
}

array_header read_array_header(source& file) {
  file.skip(npy_magic.size());
  const unsigned version = static_cast<unsigned char>(take_header_bytes(file, version_bytes)[0]);
  if (version < 1 || version > 3) {
    refuse_array(file, fmt::format("this is .npy version {}; versions 1 to 3 are read", version));
  }
  const std::uint64_t length = load_bits(take_header_bytes(file, version == 1 ? 2 : 4), false);
  if (length > max_header_bytes) {
    refuse_array(file, fmt::format("its .npy header claims {} bytes, and the limit is {}", length,
                                   max_header_bytes));
  }
  return parse_header(file, take_header_bytes(file, length));
}

/// IEEE 754's binary16: a sign, 5 bits of exponent, 10 bits of fraction.
float from_half(std::uint64_t bits) {
  constexpr unsigned fraction_bits = 10;
  constexpr unsigned one = 1U << fraction_bits;
  constexpr int top_exponent = 31;
  constexpr int scale = 15 + fraction_bits;
  const int exponent = static_cast<int>(bits >> fraction_bits) & top_exponent;
  const auto fraction = static_cast<float>(bits % one);
  float magnitude = exponent == 0 ? std::ldexp(fraction, 1 - scale)
                                  : std::ldexp(one + fraction, exponent - scale);
  if (exponent == top_exponent) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15U == 0 ? magnitude : -magnitude;
}

template <class T>
T decode(std::uint64_t bits, const dtype& type) {
  if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(bits);
  } else if constexpr (std::is_same_v<T, float>) {
    return type.bytes() == 2 ? from_half(bits)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  } else {
    if (type.kind() == 'b') return bits != 0;
    const std::uint64_t sign = type.kind() == 'i' ? std::uint64_t{1} << (8 * type.bytes() - 1) : 0;
    return static_cast<T>((bits ^ sign) - sign);  // extends the sign
  }
}

/// Faulting in a large array page by page takes longer than reading it. This is only a hint.
void ask_for_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
  madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

/// Takes memory only for the items that are really there, whatever the header claims.
template <class T>
void read_items(source& file, const array_header& header, std::uint64_t count,
                std::vector<T>& items) {
  const std::size_t size = header.type.bytes();
  // Growing would copy the array.
  items.reserve(std::min<std::uint64_t>(count, file.expected_bytes() / size));
  ask_for_huge_pages(items.data(), items.capacity() * sizeof(T));
  for (std::size_t first = 0; first < count; first = items.size()) {
    const std::string_view bytes = file.peek(items_per_read * size);
    const std::size_t ready = std::min<std::uint64_t>(bytes.size() / size, count - first);
    if (ready == 0) {
      refuse_array(file, fmt::format("it is cut short: its header claims {} items, and it holds {}",
                                     count, first));
    }
    items.resize(first + ready);
    const bool is_native = size == sizeof(T) && header.big_endian == big_endian_machine;
    if (is_native) bytes.copy(reinterpret_cast<char*>(&items[first]), ready * size);
    for (std::size_t i = 0; !is_native && i < ready; ++i) {
      items[first + i] =
          decode<T>(load_bits(bytes.substr(i * size, size), header.big_endian), header.type);
    }
    file.skip(ready * size);
  }
}

}  // namespace

bool is_npy(source& file) { return file.peek(npy_magic.size()).starts_with(npy_magic); }

array_table read_npy(source& file) {
  array_header header = read_array_header(file);
  const bool is_flat = header.shape.size() < 2;
  header.shape.resize(2, 1);
  array_table table{empty_column(header.type.read_as), header.shape[0], header.shape[1],
                    header.fortran_order, is_flat};
  if (table.columns != 0 && table.rows > max_items / table.columns) {
    refuse_array(file, fmt::format("its header claims {} by {} items, and the limit is 2^40 in all",
                                   table.rows, table.columns));
  }
  const std::uint64_t count = table.rows * table.columns;
  std::visit([&](auto& items) { read_items(file, header, count, items); }, table.items);
  if (!file.peek(1).empty()) {
    refuse_array(file, fmt::format("there are more bytes after the array's {} items", count));
  }
  return table;
}

std::string npy_header(number_type type, const matrix_shape& shape) {
  std::string text =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
                  big_endian_machine ? '>' : '<', dtypes.at(static_cast<std::size_t>(type)).code,
                  shape.rows, shape.is_flat ? "" : fmt::format(" {}", shape.width));
  constexpr std::size_t prefix_bytes = npy_magic.size() + version_bytes + 2;
  while ((prefix_bytes + text.size() + 1) % header_alignment != 0) text += ' ';
  text += '\n';
  // Version 1.0, and a length whose high byte is zero: the text is never as long as 256 bytes.
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(text.size()) + '\0' + text;
}

}  // namespace scanlab::cli
