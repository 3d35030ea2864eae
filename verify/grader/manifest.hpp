// A lab as its lab.json describes it. docs/manifest.md defines every field.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "verify/grader/formula.hpp"
#include "verify/grader/items.hpp"
#include "verify/grader/job.hpp"

namespace scanlab::grader {

namespace fs = std::filesystem;

inline constexpr const char* manifest_name = "lab.json";
inline constexpr const char* handout_name = "README.md";
inline constexpr const char* starter_name = "starter.cu";
inline constexpr const char* solution_name = "solution.cu";
inline constexpr const char* reference_name = "reference.cu";
/// The counter that is the lab's own, and not the emulator's: the calls of its operator.
inline constexpr const char* operations_counter = "operations";
inline constexpr const char* thread_operations_counter = "thread_operations";

inline bool is_count_of_operations(std::string_view counter) {
  return counter == operations_counter || counter == thread_operations_counter;
}
/// The runner's own counter, which runner/overlap.hpp defines.
inline constexpr const char* overlap_counter = "overlap";

class lab_code;

/// `inputs` is made by the part's kernel of that name. `listed` stands for "items" and "file".
enum class fill_kind {
  unset,
  zero,
  random,
  sparse,
  runs,
  digits,
  index,
  copy,
  uniform,
  inputs,
  listed
};

/// An item may differ from the expected one by `absolute + relative * |expected|`.
struct tolerance_plan {
  any_number relative = 0;
  any_number absolute = 0;
};

struct array_plan {
  std::string name;
  item_type type;
  std::string length;
  std::string allocated;  ///< At least `length`.
  bool on_host = false;
  bool is_pinned = false;
  bool is_output = false;
  tolerance_plan tolerance;
  std::string counted_by;  ///< An output whose first item says how much of this one is a result.

  fill_kind fill = fill_kind::unset;
  any_number min = 0;
  any_number max = 0;
  std::uint32_t every = 1;   ///< The mean distance between a sparse array's values, or runs' heads.
  std::uint32_t digits = 1;  ///< The most that an item has.
  std::string source;        ///< Of a copy.
  std::string file;          ///< In the lab's folder; empty unless `listed` came from it.
  std::shared_ptr<const item_list> listed;

  [[nodiscard]] bool is_random() const {
    return (fill >= fill_kind::random && fill <= fill_kind::digits) || fill == fill_kind::uniform;
  }
};

/// The ways in which a part is run; see trials.hpp.
enum class trial_kind {
  fixed,    ///< As the manifest has it.
  drawn,    ///< On an input that a hash of the submission seeds.
  held,     ///< With one block held back.
  counted,  ///< Compiled so that the lab's operator counts its calls.
};

/// One line of the score. It is passed whole or not at all.
struct part {
  std::string name;
  double points = 0;
  std::string visibility;
  std::string hint;
  /// Names of faults, with spaces between them, and their hint.
  std::vector<std::pair<std::string, std::string>> hints;
  trial_kind trial = trial_kind::fixed;

  std::vector<std::uint32_t> sizes;  ///< Rising.
  bool shrinks = true;               ///< Any smaller size is a fair input too.
  bool checks = true;
  std::uint64_t seed = 0;
  std::string define;
  definitions values;
  std::vector<array_plan> arrays;
  std::vector<call> calls;
  call reference;
  call inputs;  ///< Its function is empty if there is none. So is that of `check`.
  call check;
  std::string code_file;  ///< It has those two kernels.
  std::shared_ptr<lab_code> code;

  definitions at_most;  ///< By counter.
  definitions at_least;
  std::string held_array;  ///< If there is one, the block that writes its `held_item` is held back.
  std::uint32_t held_item = 0;
  std::string serial_above;  ///< The longest that a warp of a parallel answer runs.
  std::uint64_t steps = 0;
  unsigned seconds = 0;
  unsigned megabytes = 0;

  [[nodiscard]] bool has_host_code() const { return calls.front().shape.empty(); }
  [[nodiscard]] bool limits_operations() const {
    return std::ranges::any_of(at_most, is_count_of_operations, &definitions::value_type::first) ||
           std::ranges::any_of(at_least, is_count_of_operations, &definitions::value_type::first);
  }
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

  // For a course's layout. They come from the command line, and not from lab.json.
  std::string setup = {};         ///< A function to call once, before the entry point.
  std::string driven_entry = {};  ///< The function that the course's driver is to call.
  bool is_whole_program = false;

  /// The data files and the C++ that parts name, without reference.cu. What only hidden parts name
  /// is not for students.
  [[nodiscard]] std::vector<std::string> files_of_parts(bool with_hidden) const;
};

/// The place in `outcome::counters`. Throws input_error.
std::size_t counter_index(std::string_view name);

/// Throws input_error, which names the file, the line and the field.
manifest read_manifest(const fs::path& folder);

/// The text of lab.json with only the parts that students may see.
std::string public_manifest(const manifest& lab);

}  // namespace scanlab::grader
