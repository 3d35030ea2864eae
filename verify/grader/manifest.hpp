// A lab as its lab.json describes it. docs/instructors.md defines every field.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "verify/grader/formula.hpp"

namespace scanlab::grader {

namespace fs = std::filesystem;

inline constexpr const char* manifest_name = "lab.json";
inline constexpr const char* handout_name = "README.md";
inline constexpr const char* starter_name = "starter.cu";
inline constexpr const char* solution_name = "solution.cu";
inline constexpr const char* reference_name = "reference.cu";

enum class item_type { integer, floating, hexadecimal };
enum class fill_kind { unset, zero, random, sparse, runs, digits, index, copy };

struct array_plan {
  std::string name;
  item_type type = item_type::integer;
  std::string length;
  std::string allocated;  ///< At least `length`.
  bool on_host = false;
  bool is_output = false;
  std::string counted_by;  ///< An output whose first item says how much of this one is a result.

  fill_kind fill = fill_kind::unset;
  std::int64_t min = 0;
  std::int64_t max = 0;
  std::uint32_t every = 1;   ///< The mean distance between a sparse array's values, or runs' heads.
  std::uint32_t digits = 1;  ///< The most that an item has.
  std::string source;        ///< Of a copy.
};

/// One line of the score. It is passed whole or not at all.
struct part {
  std::string name;
  double points = 0;
  std::string visibility;
  std::string hint;

  std::vector<std::uint32_t> sizes;  ///< Rising.
  bool shrinks = true;               ///< Any smaller size is a fair input too.
  bool checks = true;
  std::uint64_t seed = 0;
  std::string define;
  definitions values;
  std::vector<array_plan> arrays;
  std::vector<call> calls;
  call reference;

  definitions at_most;       ///< By counter.
  std::string serial_above;  ///< The longest that a warp of a parallel answer runs.
  std::uint64_t steps = 0;
  unsigned seconds = 0;
  unsigned megabytes = 0;

  [[nodiscard]] bool has_host_code() const { return calls.front().shape.empty(); }
  /// `arrays.size()` if there is none.
  [[nodiscard]] std::size_t array_named(std::string_view wanted) const;
};

struct manifest {
  fs::path folder;
  std::string name;  ///< The folder's.
  std::string title;
  unsigned number = 0;
  std::string file;  ///< What the student hands in.
  unsigned architecture = 0;
  std::vector<std::string> given;
  std::vector<std::string> companions;
  std::vector<std::string> forbidden;
  std::vector<part> parts;
};

/// The place in `outcome::counters`. Throws input_error.
std::size_t counter_index(std::string_view name);

/// Throws input_error, which names the file and the field.
manifest read_manifest(const fs::path& folder);

/// The text of lab.json with only the parts that students may see.
std::string public_manifest(const manifest& lab);

}  // namespace scanlab::grader
