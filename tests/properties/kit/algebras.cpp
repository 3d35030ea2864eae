// The algebras at run time, with the values that only this suite needs.
#include "tests/properties/kit/algebras.hpp"

#include <array>
#include <bit>
#include <limits>
#include <stdexcept>
#include <string>

#include "tests/properties/kit/subject.hpp"
#include "verify/testing/detail/values.hpp"

namespace scanlab::testing {
namespace {

template <class Algebra>
typename Algebra::in item_of(std::uint64_t code, std::size_t place) {
  return item_for(type<typename Algebra::in>{}, code, place);
}

/// The least item is soon a zero, so ties between its two signs decide. Later come NaNs, each
/// with a payload that tells it from the others.
template <>
float item_of<f32_min>(std::uint64_t code, std::size_t place) {
  constexpr std::uint64_t one_nan_in = 199;
  constexpr std::uint32_t quiet_nan = 0x7fc00000;
  constexpr std::array values{std::numeric_limits<float>::infinity(), 1.0F, 0.0F, -0.0F, 2.0F};
  if (code % one_nan_in != one_nan_in - 1) return values.at(code % values.size());
  return std::bit_cast<float>(quiet_nan | static_cast<std::uint16_t>(place));
}

template <>
__half item_of<f16_sum>(std::uint64_t code, std::size_t place) {
  return item_of<f32_sum>(code, place);
}

template <class T>
item_type describe_items() {
  return describe_type<T>();
}

template <>
item_type describe_items<__half>() {
  return {sizeof(__half), alignof(__half),
          [](const std::byte* item) { return text_of(static_cast<float>(load<__half>(item))); },
          [](const std::byte* item) -> number { return static_cast<float>(load<__half>(item)); },
          [](number value, std::byte* item) { store(__half(static_cast<double>(value)), item); }};
}

// Keys that are no integers.

using detail::kit::key_for;

/// A run of zeros mixes their signs, and a run of NaNs is as many runs.
float key_for(type<float> /*key*/, std::uint64_t code, std::size_t place) {
  using limits = std::numeric_limits<float>;
  const float zero = random_at(0, place) % 2 == 0 ? 0.0F : -0.0F;
  return std::array<float, algebra::key_codes>{
      zero, 1, limits::quiet_NaN(), limits::infinity(), limits::lowest(), limits::denorm_min()}
      .at(code);
}

triple key_for(type<triple> /*key*/, std::uint64_t code, std::size_t /*place*/) {
  const auto bit = [&](int i) { return static_cast<std::uint8_t>((code >> i) % 2 * 0xff); };
  return {bit(0), bit(1), bit(2)};
}

template <class A>
algebra describe() {
  return {A::name,
          describe_items<typename A::in>(),
          describe_items<typename A::out>(),
          describe_type<typename A::key>(),
          [](std::uint64_t code, std::size_t place, std::byte* item) {
            store(item_of<A>(code, place), item);
          },
          [](std::uint64_t code, std::size_t place, std::byte* key) {
            store(key_for(type<typename A::key>{}, code, place), key);
          }};
}

template <class... Algebras>
std::vector<algebra> describe_all(list_of<Algebras...> /*list*/) {
  return {describe<Algebras>()...};
}

}  // namespace

const std::vector<algebra>& all_algebras() {
  static const std::vector<algebra> all = describe_all(every_algebra{});
  return all;
}

const algebra& algebra_named(std::string_view name) {
  for (const algebra& each : all_algebras()) {
    if (each.name == name) return each;
  }
  throw std::invalid_argument("there is no algebra called " + std::string(name));
}

}  // namespace scanlab::testing
