// A user's function and the reference that it is held to, without their types, so that the laws
// are compiled once and a test file compiles little more than its own kernels.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <scanlab/algorithms/parts/call.hpp>
#include "../options.hpp"
#include "items.hpp"

namespace scanlab::detail::kit {

enum class algorithm {
  inclusive_scan,
  exclusive_scan,
  inclusive_segmented_scan,
  exclusive_segmented_scan,
  reduce,
  reduce_by_key,
  compact,
  run_length_encode,
  sort_keys,
  sort_pairs,
};

std::string_view name_of(algorithm job);

struct item_source {
  std::string name;
  item_type type;
  algebra::maker make;
  const char* legend = nullptr;  ///< How to read the items in a report.
  bool is_any_number = false;    ///< `make` is only a default, and other values would do.
};

using described::call;
using described::untyped_span;

/// Its arrays are the inputs, the outputs, and room on the host for a count or a total. Its initial
/// value may be the operator's identity.
using erased_function = std::function<void(const call&)>;

struct candidate {
  algorithm job;
  item_source source;
  erased_function tested;     ///< On device memory.
  erased_function reference;  ///< On host memory.

  /// The type of the flags, keys, lengths or values that go beside the items.
  item_type second_type{};
  algebra::maker make_key;
  std::function<bool(const std::byte* item)> keeps;

  std::optional<std::vector<std::byte>> identity;
  bool takes_start = false;
};

struct examination {
  enum class outcome { passed, failed, not_the_replayed_case };

  outcome verdict;
  std::string title;  ///< Such as "inclusive_scan over i32".
};

/// Searches for a case in which the two functions differ, and prints the simplest.
/// Throws std::invalid_argument if the options contradict each other or the function.
examination examine(const candidate& who, const testing::options& limits,
                    const std::string& test_name);

}  // namespace scanlab::detail::kit
