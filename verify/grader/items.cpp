#include "verify/grader/items.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace scanlab::grader {
namespace {

static_assert(std::endian::native == std::endian::little, "a GPU's numbers are read in place");
static_assert(std::numeric_limits<any_number>::digits >= 64);

template <class T>
constexpr scalar_type scalar_of{
    std::is_signed_v<T> ? scalar_kind::signed_whole : scalar_kind::unsigned_whole, sizeof(T)};

constexpr auto common_scalars = std::to_array<std::pair<std::string_view, scalar_type>>({
    {"bool", {scalar_kind::boolean, 1}},
    {"char", scalar_of<char>},
    {"signed char", scalar_of<signed char>},
    {"unsigned char", scalar_of<unsigned char>},
    {"short", scalar_of<short>},
    {"unsigned short", scalar_of<unsigned short>},
    {"int", scalar_of<int>},
    {"unsigned", scalar_of<unsigned>},
    {"unsigned int", scalar_of<unsigned>},
    {"long", scalar_of<long>},
    {"unsigned long", scalar_of<unsigned long>},
    {"long long", scalar_of<long long>},
    {"unsigned long long", scalar_of<unsigned long long>},
    {"size_t", scalar_of<std::size_t>},
    {"__half", {scalar_kind::floating, 2}},
    {"__nv_bfloat16", {scalar_kind::bfloat, 2}},
    {"float", {scalar_kind::floating, 4}},
    {"double", {scalar_kind::floating, 8}},
});

/// A float of 16 bits: a sign, then the exponent, then `fraction` bits.
struct short_float {
  explicit short_float(scalar_kind kind) : fraction(kind == scalar_kind::bfloat ? 7 : 10) {}

  static constexpr int sign = 0x8000;
  int fraction;
  int unit = 1 << fraction;
  int infinity = sign - unit;
  int least_exponent = 2 - (1 << (14 - fraction));

  [[nodiscard]] any_number value(int bits) const {
    const int size = bits % sign;
    const int steps = std::max(size / unit - 1, 0);
    any_number result =
        std::ldexp(any_number(size - steps * unit), steps + least_exponent - fraction);
    if (size >= infinity) result = size == infinity ? INFINITY : NAN;
    return bits >= sign ? -result : result;
  }
  [[nodiscard]] int bits(any_number value) const {
    if (std::isnan(value)) return sign - 1;
    int size = infinity;
    if (std::isfinite(value)) {
      const int exponent = std::max(std::ilogb(value), least_exponent);
      const auto digits = std::lrint(std::ldexp(std::abs(value), fraction - exponent));
      size = std::min((exponent - least_exponent) * unit + static_cast<int>(digits), infinity);
    }
    return std::signbit(value) ? sign + size : size;
  }
};

std::uint64_t bits_of(const scalar_type& type, any_number value) {
  if (type.kind == scalar_kind::boolean) return value != 0 ? 1 : 0;
  if (type.is_whole()) {
    return value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                     : static_cast<std::uint64_t>(value);
  }
  if (type.bytes == 2) return short_float(type.kind).bits(value);
  if (type.bytes == 4) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::bit_cast<std::uint64_t>(static_cast<double>(value));
}

std::string scalar_text(const scalar_type& type, any_number value) {
  if (type.is_whole()) return fmt::format("{:.0f}", value);
  if (type.bytes == 2) return fmt::format("{:.5g}", static_cast<float>(value));
  if (type.bytes == 4) return fmt::format("{}", static_cast<float>(value));
  return fmt::format("{}", static_cast<double>(value));
}

}  // namespace

bool scalar_type::holds(any_number value) const {
  if (is_whole() && (std::isnan(value) || value < -0x1p63L || value >= 0x1p64L)) return false;
  std::string item(offset + bytes, '\0');
  store(value, item.data());
  return is_whole() ? load(item) == value : std::isfinite(load(item)) == std::isfinite(value);
}

any_number scalar_type::load(std::string_view item) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &item[offset], bytes);
  if (kind == scalar_kind::signed_whole) {
    const unsigned unused = 64 - 8 * bytes;
    return static_cast<std::int64_t>(bits << unused) >> unused;
  }
  if (is_whole()) return bits;
  if (bytes == 2) return short_float(kind).value(static_cast<int>(bits));
  if (bytes == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

void scalar_type::store(any_number value, char* item) const {
  const std::uint64_t bits = bits_of(*this, value);
  std::memcpy(item + offset, &bits, bytes);
}

bool item_type::has_padding() const {
  std::uint32_t used = 0;
  for (const scalar_type& member : members) used += member.bytes;
  return used < bytes;
}

std::string item_type::text(std::string_view item) const {
  if (is_hexadecimal) return fmt::format("{:x}", bits_of({}, members[0].load(item)) & UINT32_MAX);
  std::vector<std::string> texts;
  texts.reserve(members.size());
  for (const scalar_type& member : members) texts.push_back(scalar_text(member, member.load(item)));
  return texts.size() == 1 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

std::optional<item_type> common_type(std::string_view name) {
  if (name == "hex") return item_type{.is_hexadecimal = true};
  for (const auto& [spelling, scalar] : common_scalars) {
    if (spelling == name) return item_type{std::string(name), scalar.bytes, {scalar}};
  }
  return std::nullopt;
}

}  // namespace scanlab::grader
