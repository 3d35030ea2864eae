#include <scanlab/testing/detail/items.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <scanlab/testing/detail/values.hpp>

namespace scanlab::detail::kit {

constexpr item_type flag_type = describe_type<std::uint8_t>();
constexpr item_type count_type = describe_type<std::size_t>();

bool item_type::same(const std::byte* left, const std::byte* right) const {
  return are_equal != nullptr ? are_equal(left, right) : std::equal(left, left + size, right);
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
