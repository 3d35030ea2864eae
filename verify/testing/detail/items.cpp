#include <scanlab/testing/detail/items.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include <scanlab/testing/detail/values.hpp>

namespace scanlab::detail::kit {

constexpr item_type flag_type = describe_type<std::uint8_t>();
constexpr item_type count_type = describe_type<std::size_t>();

bool item_type::same(const std::byte* left, const std::byte* right) const {
  return are_equal != nullptr ? are_equal(left, right) : std::equal(left, left + size, right);
}

std::vector<item_field> item_type::fields() const {
  if (to_number != nullptr) return {{0, this}};
  return members != nullptr ? members() : std::vector<item_field>();
}

number item_type::rounded(number value) const {
  std::array<std::byte, sizeof(number)> item{};
  from_number(value, item.data());
  return to_number(item.data());
}

bool item_type::is_float() const { return to_number != nullptr && rounded(0.5) == 0.5; }

bool item_type::has_floats() const {
  return std::ranges::any_of(fields(), [](item_field each) { return each.type->is_float(); });
}

// Half and bfloat16 have no std::numeric_limits, so the limits are found by trying.
float_limits::float_limits(const item_type& type) {
  while (type.rounded(1 + roundoff) != 1) roundoff /= 2;
  while (type.rounded(least / 2) != 0) least /= 2;
  least_normal = least / (2 * roundoff);
}

items::items(const item_type& type, std::size_t count) : type_(&type), bytes_(count * type.size) {}

items items::of(const item_type& type, const numbers& values) {
  if (type.from_number == nullptr) throw std::logic_error("these items are not numbers");
  items result(type, values.size());
  for (std::size_t i = 0; i < values.size(); ++i) type.from_number(values[i], result.at(i));
  return result;
}

items items::of_bytes(const item_type& type, std::vector<std::byte> bytes) {
  items result(type, 0);
  result.bytes_ = std::move(bytes);
  return result;
}

items items::slice(std::size_t first, std::size_t count) const {
  if (first > size() || count > size() - first) throw std::out_of_range("too few items");
  return of_bytes(*type_, {at(first), at(first + count)});
}

void items::append(const items& more) {
  bytes_.insert(bytes_.end(), more.bytes_.begin(), more.bytes_.end());
}

numbers items::to_numbers() const {
  if (type_->to_number == nullptr) throw std::logic_error("these items are not numbers");
  numbers values(size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = type_->to_number(at(i));
  return values;
}

bool items::is_poison(std::size_t i) const {
  return type_->size > 2 && std::all_of(at(i), at(i + 1), [](std::byte b) { return b == poison; });
}

std::string items::to_text(std::size_t middle) const {
  constexpr std::size_t shown = 12;
  const std::size_t end = std::min(size(), std::max(shown, middle + shown / 2));
  const std::size_t begin = end - std::min(end, shown);
  std::string text = begin > 0 ? "[... " : "[";
  for (std::size_t i = begin; i < end; ++i) {
    text += (i > begin ? " " : "") + (is_poison(i) ? "_" : type_->to_text(at(i)));
  }
  text += end < size() ? " ...]" : "]";
  return size() > shown ? text + " (" + std::to_string(size()) + " items)" : text;
}

std::string text_of_members(const std::vector<item_field>& members, const std::byte* item) {
  std::string text;
  for (const auto& [offset, type] : members) {
    text += (text.empty() ? "(" : " ") + type->to_text(item + offset);
  }
  return text + ')';
}

bool have_same_members(const std::vector<item_field>& members, const std::byte* left,
                       const std::byte* right) {
  return std::ranges::all_of(members, [&](item_field each) {
    return each.type->same(left + each.offset, right + each.offset);
  });
}

std::string hexadecimal(const std::byte* item, std::size_t size) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (std::size_t i = 0; i < size; ++i) {
    const auto byte = static_cast<std::size_t>(item[i]);
    text += {i == 0 ? '<' : ' ', digits[byte / digits.size()], digits[byte % digits.size()]};
  }
  return text + '>';
}

}  // namespace scanlab::detail::kit
