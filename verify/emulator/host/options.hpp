// How the emulator runs a program. One table gives each option its flag and its variable.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scanlab::emulator {

struct options {
  bool checks = true;
  std::uint64_t seed = 0;
  std::string schedule = "rising";         ///< One of schedule_names().
  std::uint64_t arch = 90;                 ///< The emulated GPU's compute capability, times ten.
  std::uint64_t step_limit = 500'000'000;  ///< Warp instructions in which no block finishes.
  bool strict_volatile = false;
  bool stale_reads = true;
  bool counters = false;
  std::string json;  ///< A file for the findings and counters, written when the program ends.
  std::uint64_t search_limit = 20'000;  ///< The most schedules that an exhaustive search runs.
  /// One schedule of such a search, to run without searching: the warp that takes each step.
  std::vector<std::uint64_t> order;

  friend bool operator==(const options&, const options&) = default;
};

/// The schedule that is a search. It can only be chosen before the program starts.
inline constexpr std::string_view exhaustive_schedule = "exhaustive";

std::span<const std::string_view> schedule_names();

struct option_field {
  std::string_view flag;      ///< Such as "--seed" or "--no-checks".
  std::string_view argument;  ///< Such as "N"; empty for a switch.
  const char* variable;       ///< Such as "SCANLAB_SEED".
  std::string_view help;
  /// The value as the variable holds it.
  std::string (*get)(const options&);
  /// Throws std::invalid_argument, saying what was expected.
  void (*set)(options&, std::string_view value);

  /// Applies the flag. A switch ignores the value.
  void apply_flag(options& chosen, std::string_view value = {}) const;
};

std::span<const option_field> option_fields();

/// The defaults, overridden by the SCANLAB_* variables. Throws std::invalid_argument.
options options_from_environment();

/// Sets the variables, for a program that this process is about to start.
void export_to_environment(const options& chosen);

/// The flags that repeat a run: seed and schedule, and whatever else is not the default.
std::string replay_flags(const options& chosen);

}  // namespace scanlab::emulator
