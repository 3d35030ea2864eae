// A call's inputs are arrays of numbers, so a text travels in a u32 array, padded with NULs.
#pragma once

#include <cstdint>

#include "cli/solve/operands.hpp"

namespace scanlab::cli {

/// The first input as a text. Its padding holds no letter, so it changes no word.
template <memory Memory>
span<const char, Memory> text_in(const operands<Memory>& data) {
  const span<const std::uint32_t, Memory> packed = in<std::uint32_t>(data);
  return {reinterpret_cast<const char*>(packed.data()), packed.size_bytes()};
}

}  // namespace scanlab::cli
