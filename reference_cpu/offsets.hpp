// The CPU tier checks all the offsets before it follows any.
#pragma once

#include <cstddef>

#include "../core/interface/segments.hpp"

namespace scanlab::detail {

template <class Offsets>
void check_offsets(const Offsets& offsets, std::size_t items) {
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    if (!offset_is_valid(offsets, i, items)) throw data_error(data_fault::bad_row_offset, i);
  }
}

}  // namespace scanlab::detail
