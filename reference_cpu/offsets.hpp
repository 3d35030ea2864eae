// Walking the segments in the CPU tier, which checks all the offsets before it follows any.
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

/// Calls visit(begin, end) for each segment of `items` items, in order.
template <class Segments, class Visit>
void for_each_segment(const Segments& cut, std::size_t items, Visit visit) {
  if constexpr (of_offsets<Segments>) {
    check_offsets(cut.offsets, items);
    for (std::size_t s = 0; s + 1 < cut.offsets.size(); ++s) {
      visit(convert<std::size_t>(cut.offsets[s]), convert<std::size_t>(cut.offsets[s + 1]));
    }
  } else if constexpr (of_marks<Segments>) {
    for (std::size_t begin = 0, end = 1; begin < items; begin = end++) {
      while (end < items && !cut.is_head(cut.marks[end - 1], cut.marks[end])) ++end;
      visit(begin, end);
    }
  } else {
    static_assert(std::same_as<Segments, row_segments>, "a column's items are not side by side");
    for (std::size_t begin = 0; begin < items; begin += cut.width) visit(begin, begin + cut.width);
  }
}

}  // namespace scanlab::detail
