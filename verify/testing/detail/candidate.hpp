// A user's function and the reference that it is held to, without their types, so that the laws
// are compiled once and a test file compiles little more than its own kernels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <scanlab/algorithms/parts/call.hpp>
#include "../options.hpp"
#include "items.hpp"
#include "parameter.hpp"

namespace scanlab::detail::kit {

using described::call;
using described::untyped_span;

struct invocation {
  /// One for each parameter. Only arrays can be on the device.
  std::vector<untyped_span> arguments;
  case_sizes sizes;
  const std::byte* start = nullptr;  ///< An initial value or the identity, as an accumulator.
};

using erased_function = std::function<void(const invocation&)>;

/// An operator that only writes down what it is asked to join. Its items are the numbers 0, 1, 2,
/// and each result gets the next number. So a run of the reference with it says which items go
/// into each result, for any algorithm.
struct fold_recorder {
  std::vector<std::array<std::size_t, 2>>* joins = nullptr;
  std::size_t items = 0;

  std::size_t operator()(std::size_t left, std::size_t right) const {
    joins->push_back({left, right});
    return items + joins->size() - 1;
  }
};

/// What a scan or a reduction has, and other algorithms do not.
struct folding {
  enum class arithmetic { exact, sum, unknown };

  item_type accumulator;
  void (*widen)(const std::byte* item, std::byte* accumulated);
  std::optional<std::vector<std::byte>> identity = {};

  arithmetic kind = arithmetic::exact;
  /// The operator, on accumulators, and the reference with a recorder. Only where floats are
  /// folded.
  std::function<void(const std::byte* left, const std::byte* right, std::byte* joined)> join = {};
  std::function<erased_function(fold_recorder)> recorded = {};
};

/// What the laws need to know of an algorithm.
struct algorithm_traits {
  bool may_be_in_place = false;     ///< Then the outputs are the last of the inputs.
  bool may_start_anywhere = false;  ///< It takes an initial value.
  bool is_scan = false;
  bool is_exclusive = false;
  bool is_top_k = false;
  bool has_own_reference = false;
};

struct candidate {
  std::string name;  ///< Such as "inclusive_scan".
  algorithm_traits traits;
  item_source source;  ///< Of the items.
  std::vector<parameter> parameters = {};
  erased_function tested = {};
  erased_function reference = {};  ///< On the host. It gets folded items as accumulators.
  bool takes_start = false;

  std::optional<folding> fold = {};
  std::function<bool(const std::byte* item)> keeps = {};         ///< Of a compaction.
  std::function<std::uint64_t(const std::byte* key)> rank = {};  ///< Of a sort or a top-k.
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

/// Calls with no scratch, to learn its size, and then with exactly so much.
void call_with_scratch(const std::function<void(void* scratch, std::size_t& bytes)>& function);

/// Calls with room for one result on the device, and copies that to `result`.
void call_for_result(void* result, std::size_t bytes, const std::function<void(void*)>& function);

}  // namespace scanlab::detail::kit
