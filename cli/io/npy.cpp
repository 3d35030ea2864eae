#include "cli/io/npy.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>

#include "cli/io/error.hpp"
#include "cli/io/number.hpp"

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

/// Parses {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }. Nothing in it nests.
class header_parser {
 public:
  header_parser(const source& file, std::string_view text) : file_(file), rest_(text) {}

  array_header parse() {
    std::vector<std::string_view> missing = {"descr", "fortran_order", "shape"};
    expect("{");
    while (!accept("}")) {
      const std::string_view key = string();
      if (std::erase(missing, key) == 0) fail("its header has an extra key " + quote(key));
      expect(":");
      if (key == "descr") type();
      if (key == "fortran_order") order();
      if (key == "shape") shape();
      accept(",");
    }
    if (!missing.empty()) fail("its header lacks the key " + quote(missing.front()));
    return header_;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    refuse_array(file_, "cannot read this .npy file: " + cause);
  }

  [[noreturn]] void fail_here() const { fail("its header is damaged at " + quote(rest_)); }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_here();
  }

  std::string_view take_until(std::string_view stops) {
    const std::string_view text = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(text.size());
    return text;
  }

  std::string_view string() {
    if (!accept("'")) expect("\"");
    const std::string_view text = take_until("'\"");
    if (!accept("'")) expect("\"");
    return text;
  }

  void type() {
    if (accept("[")) fail("it holds records; save one field, or a plain array of two dimensions");
    const std::string_view descr = string();
    const bool has_order = descr.find_first_of("<>=|") == 0;
    const std::string_view code = descr.substr(has_order ? 1 : 0);
    const auto* const found = std::find_if(dtypes.begin(), dtypes.end(),
                                           [&](const dtype& known) { return known.code == code; });
    if (found == dtypes.end()) {
      fail(fmt::format("its dtype is {}{}; save integers, bools, or floats of up to 64 bits",
                       quote(descr), code.starts_with('c') ? " (complex)" : ""));
    }
    header_.type = *found;
    header_.big_endian = descr.starts_with('>') || (big_endian_machine && !descr.starts_with('<'));
  }

  void order() {
    header_.fortran_order = accept("True");
    if (!header_.fortran_order) expect("False");
  }

  void shape() {
    expect("(");
    while (!accept(")")) {
      if (header_.shape.size() == 2) fail("it has more than two dimensions; reshape it first");
      const std::string_view digits = take_until(",) L");
      if (parse_number(digits, header_.shape.emplace_back()) != parse_status::ok) {
        fail(quote(digits) + " in its shape is not a length");
      }
      accept("L");  // Python 2's long integers
      accept(",");
    }
  }

  const source& file_;
  std::string_view rest_;
  array_header header_;
};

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
  return header_parser(file, take_header_bytes(file, length)).parse();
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

template <class T>
void append_items(std::string_view bytes, const array_header& header, std::vector<T>& items) {
  const std::size_t size = header.type.bytes();
  const std::size_t first = items.size();
  items.resize(first + bytes.size() / size);
  if (size == sizeof(T) && header.big_endian == big_endian_machine) {
    std::memcpy(&items[first], bytes.data(), bytes.size());
    return;
  }
  for (std::size_t i = 0; first + i < items.size(); ++i) {
    items[first + i] =
        decode<T>(load_bits(bytes.substr(i * size, size), header.big_endian), header.type);
  }
}

/// Takes memory only for the items that are really there, whatever the header claims.
template <class T>
void read_items(source& file, const array_header& header, std::uint64_t count,
                std::vector<T>& items) {
  const std::size_t size = header.type.bytes();
  // Growing would copy the array.
  items.reserve(std::min<std::uint64_t>(count, file.expected_bytes() / size));
  ask_for_huge_pages(items.data(), items.capacity() * sizeof(T));
  while (items.size() < count) {
    const std::string_view bytes = file.peek(items_per_read * size);
    const std::size_t ready = std::min<std::uint64_t>(bytes.size() / size, count - items.size());
    if (ready == 0) {
      refuse_array(file, fmt::format("the file is cut short: its header claims {} items, and it "
                                     "holds {}",
                                     count, items.size()));
    }
    append_items(bytes.substr(0, ready * size), header, items);
    file.skip(ready * size);
  }
}

}  // namespace

bool is_npy(source& file) { return file.peek(npy_magic.size()).starts_with(npy_magic); }

array_table read_npy(source& file) {
  array_header header = read_array_header(file);
  header.shape.resize(2, 1);
  array_table table{empty_column(header.type.read_as), header.shape[0], header.shape[1],
                    header.fortran_order};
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

std::string npy_header(number_type type, std::size_t rows, std::size_t columns) {
  std::string text =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
                  big_endian_machine ? '>' : '<', dtypes.at(static_cast<std::size_t>(type)).code,
                  rows, columns == 1 ? "" : fmt::format(" {}", columns));
  constexpr std::size_t prefix_bytes = npy_magic.size() + version_bytes + 2;
  while ((prefix_bytes + text.size() + 1) % header_alignment != 0) text += ' ';
  text += '\n';
  // Version 1.0, and a length whose high byte is zero: the text is never as long as 256 bytes.
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(text.size()) + '\0' + text;
}

}  // namespace scanlab::cli
