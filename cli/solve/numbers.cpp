#include "cli/solve/numbers.hpp"

#include <bit>
#include <limits>

#include "cli/solve/fold.hpp"

namespace scanlab::cli {

static_assert(std::numeric_limits<wide>::digits >= 64);

wide widen(const scalar& number) {
  return std::visit([](auto value) -> wide { return value; }, number);
}

wide widen(const column& numbers, std::size_t place) {
  return std::visit([place](const auto& items) -> wide { return items[place]; }, numbers);
}

std::uint64_t bits_of(const scalar& number) {
  return std::visit(
      []<class T>(T value) -> std::uint64_t {
        return std::bit_cast<unsigned_as_wide_as<T>>(value);
      },
      number);
}

scalar identity_of(operation op, number_type type) {
  return with_number_type(type, [op]<class T>(T /*type*/) -> scalar {
    if (op == operation::min) return minimum::identity<T>();
    if (op == operation::max) return maximum::identity<T>();
    return op == operation::sum ? plus::identity<T>() : multiplies::identity<T>();
  });
}

meaning meaning_of(number_type type) {
  return {is_floating(type),
          is_signed_integer(type) ? std::uint64_t{1} << (8 * width_of(type) - 1) : 0};
}

chosen_operator operator_of(const fold& chosen) {
  return {chosen.op, meaning_of(chosen.type), bits_of(identity_of(chosen.op, chosen.type))};
}

column make_column(number_type type, std::size_t size, const std::optional<scalar>& value) {
  return with_number_type(type, [&]<class T>(T zero) -> column {
    return std::vector<T>(size, value ? std::get<T>(*value) : zero);
  });
}

const void* data_of(const column& numbers) {
  return std::visit([](const auto& items) -> const void* { return items.data(); }, numbers);
}

void* data_of(column& numbers) {
  return std::visit([](auto& items) -> void* { return items.data(); }, numbers);
}

column narrow(const column& numbers, number_type type) {
  const auto to = []<class T, class Wide>(const std::vector<Wide>& items, T /*type*/) -> column {
    return std::vector<T>(items.begin(), items.end());
  };
  if (type == number_type::f32) return to(std::get<std::vector<double>>(numbers), float{});
  if (type == number_type::i32) return to(std::get<std::vector<std::int64_t>>(numbers), int{});
  return to(std::get<std::vector<std::uint64_t>>(numbers), unsigned{});
}

void shorten(column& numbers, std::size_t size) {
  std::visit([size](auto& items) { items.erase(items.begin() + size, items.end()); }, numbers);
}

}  // namespace scanlab::cli
