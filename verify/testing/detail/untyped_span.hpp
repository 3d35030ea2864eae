// An array whose item type only the function under test knows.
#pragma once

#include <cstddef>

#include <scanlab/core/span.hpp>

namespace scanlab::detail::kit {

struct untyped_span {
  void* data = nullptr;
  std::size_t size = 0;  ///< In items.

  /// The array as items of type T, in the memory that the policy works on.
  template <class T, class Policy>
  [[nodiscard]] span<T, Policy::where> as(const Policy& /*policy*/) const {
    return {static_cast<T*>(data), size};
  }
};

}  // namespace scanlab::detail::kit
