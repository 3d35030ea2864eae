// Group, as its definition: after the sort, a group ends where the next key is another.
//
// Work O(n) comparisons after the sort, depth the same.
#pragma once

#include <cstddef>

#include "../core/interface/group.hpp"
#include "sort.hpp"
#include "sort_records.hpp"

namespace scanlab::detail {

template <class Sorted, class Groups>
void find_groups(cpu_policy /*policy*/, Sorted sorted, Groups groups, std::size_t* count) {
  std::size_t found = 0;
  for (std::size_t head = 0, i = 1; i <= sorted.size(); ++i) {
    if (i < sorted.size() && !sorted.starts_group(i)) continue;
    if (found < groups.size()) groups[found] = group_from<Groups>(head, i);
    ++found;
    head = i;
  }
  *count = found;
  if (found > groups.size()) throw data_error(data_fault::output_too_short, found);
}

}  // namespace scanlab::detail
