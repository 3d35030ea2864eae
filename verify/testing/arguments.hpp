// Says what a function takes, for `verify_function`: one entry for each parameter, in order.
//
//   void softmax(const float* x, float* y, int rows, int width);
//   arguments(arg::in<float>("x"), arg::out<float>("y"), arg::rows, arg::width)
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "detail/domain.hpp"
#include "detail/parameter.hpp"

namespace scanlab::detail::kit {

/// A parameter that the function gets as a `Passed`: a pointer to its items, or its one item.
template <class Passed>
struct typed_parameter {
  parameter described;

  /// Its items are `make(bits)`, for a random std::uint64_t. Smaller bits should be simpler.
  template <class Make>
  [[nodiscard]] typed_parameter made_by(Make make) const {
    typed_parameter changed = *this;
    changed.described.source =
        kit::made_by<std::remove_pointer_t<Passed>>(usual_operator{}, make).source;
    return changed;
  }
};

template <class... Passed>
struct parameter_list {
  std::vector<parameter> all;
};

/// Only numbers can be made with no help.
template <class T>
item_source usual_source() {
  if constexpr (plain_number<T> && !std::is_same_v<T, bool>) {
    return numbers_with<T>(usual_operator{}).source;
  } else {
    return {name_of_type<T>(), describe_own_type<T>()};
  }
}

template <class Passed>
typed_parameter<Passed> as_parameter(typed_parameter<Passed> given) {
  return given;
}

inline typed_parameter<std::size_t> as_parameter(size_rule size) {
  return {
      {"", parameter::passing::value, {"", count_type}, std::move(size), parameter::filling::size}};
}

template <class... Passed>
parameter_list<Passed...> listed(typed_parameter<Passed>... each) {
  return {{std::move(each.described)...}};
}

}  // namespace scanlab::detail::kit

namespace scanlab::testing {
namespace arg {

// Sizes. Each is an argument, or the length of an array. `+`, `-`, `*` and `/` make others.

/// The number of items, which for a matrix is `rows * width`.
inline const detail::kit::size_rule length{&detail::kit::case_sizes::length, 0};
inline const detail::kit::size_rule rows{&detail::kit::case_sizes::rows,
                                         detail::kit::size_rule::matrix};
inline const detail::kit::size_rule width{&detail::kit::case_sizes::width,
                                          detail::kit::size_rule::matrix};
inline const detail::kit::size_rule k{&detail::kit::case_sizes::k, detail::kit::size_rule::k};
/// One less than there are `offsets`.
inline const detail::kit::size_rule segments{&detail::kit::case_sizes::segments,
                                             detail::kit::size_rule::segments};

/// An array that the function must leave as it is.
template <class T>
detail::kit::typed_parameter<T*> in(std::string name, const detail::kit::size_rule& size = length) {
  using namespace detail::kit;
  return {{std::move(name), parameter::passing::in, usual_source<T>(), size}};
}

/// An array for results. It does not start as zeros.
template <class T>
detail::kit::typed_parameter<T*> out(std::string name,
                                     const detail::kit::size_rule& size = length) {
  using namespace detail::kit;
  return {{std::move(name), parameter::passing::out, usual_source<T>(), size}};
}

/// An array that the function reads and changes.
template <class T>
detail::kit::typed_parameter<T*> in_out(std::string name,
                                        const detail::kit::size_rule& size = length) {
  using namespace detail::kit;
  return {{std::move(name), parameter::passing::in_out, usual_source<T>(), size}};
}

/// One random item, passed by value.
template <class T>
detail::kit::typed_parameter<T> value(std::string name) {
  using namespace detail::kit;
  return {{std::move(name), parameter::passing::value, usual_source<T>()}};
}

/// Segment s is the items from offsets[s] up to offsets[s + 1]. They go from 0 to the length, and
/// some segments are empty.
template <std::integral Offset = int>
detail::kit::typed_parameter<Offset*> offsets(std::string name = "offsets") {
  auto made = in<Offset>(std::move(name), segments + 1);
  made.described.holds = detail::kit::parameter::filling::offsets;
  return made;
}

}  // namespace arg

template <class... Entries>
auto arguments(const Entries&... each) {
  return detail::kit::listed(detail::kit::as_parameter(each)...);
}

}  // namespace scanlab::testing
