// Passages travel to the kernels as their fields, in a u64 array.
#pragma once

#include <cstdint>
#include <vector>

#include "cli/io/column.hpp"
#include "verify/algorithms/jobs/passages.hpp"

namespace scanlab::cli {

inline column pack_passages(const std::vector<detail::described::passage>& passages) {
  std::vector<std::uint64_t> fields;
  for (const auto& each : passages) fields.insert(fields.end(), {each.begin, each.end, each.line});
  return fields;
}

}  // namespace scanlab::cli
