// An algorithm's registration. From it come its `run` command, its benchmarks, and the test that
// its methods agree for every type, operator and variant. docs/adding-an-algorithm.md says how to
// write one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/bench/workload.hpp"
#include "cli/command.hpp"
#include "cli/run/audit.hpp"
#include "cli/solve/plan.hpp"

namespace scanlab::cli {

using result_writer =
    std::function<void(const std::vector<column>& inputs, const std::vector<column>& outputs,
                       const std::string& path)>;

/// A user's input, read and ready for any method.
struct problem {
  std::vector<column> inputs;
  plan planned;
  std::string description;  ///< For the report, such as "sum of 5 i64 values".
  /// For an algorithm that does arithmetic. It is about the last output.
  std::optional<audit> arithmetic;
  result_writer write;  ///< Without one, the outputs are written side by side.
  /// For an algorithm that sizes its own result, and so plans no outputs: what it last delivered.
  std::function<std::vector<column>(const std::vector<column>& inputs)> take_result;

  /// The length of the longest input.
  [[nodiscard]] std::size_t items() const {
    std::size_t longest = 0;
    for (const column& input : inputs) longest = std::max(longest, size_of(input));
    return longest;
  }
};

/// The kind of file that the equivalence test makes up for an algorithm.
enum class sample_input : std::uint8_t { values, two_values, runs, keyed_values, matrix, text };

struct algorithm {
  std::string name;
  std::string summary;
  std::vector<option> options;  ///< Its own, beside those of `run`.
  std::span<const method> methods;
  std::function<problem(const arguments&)> read;
  std::vector<workload> workloads;
  sample_input sample = sample_input::values;
  /// The equivalence test tries each of these options alone, and none of them.
  std::vector<std::pair<std::string, std::string>> variants;
};

const std::vector<algorithm>& algorithms();

}  // namespace scanlab::cli
