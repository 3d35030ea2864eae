// A command of the program, as plain data: its name, its options, and a function to call.
//
// To add one, write a function that returns a `command`, and list it in main.cpp.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "verify/emulator/host/verdict.hpp"
#include "verify/files/choice.hpp"

namespace scanlab::cli {

using emulator::exit_status;

struct option {
  std::string flag;      ///< Such as "--init".
  std::string argument;  ///< Such as "V"; empty for a switch.
  std::string help;
  bool repeats = false;  ///< Otherwise, if it is given twice, the last one counts.
};

/// What the user typed.
struct arguments {
  std::vector<std::string> words;  ///< All that is no option, and all that follows "--".
  std::map<std::string, std::vector<std::string>, std::less<>> options;
  char* const* argv = nullptr;  ///< For starting again on the emulator.

  [[nodiscard]] bool has(std::string_view flag) const;
  [[nodiscard]] std::optional<std::string> value(std::string_view flag) const;
  [[nodiscard]] std::vector<std::string> values(std::string_view flag) const;
  /// The same, each split at its commas.
  [[nodiscard]] std::vector<std::string> list(std::string_view flag) const;
};

struct command {
  std::string name;
  std::string summary;
  std::string words;  ///< What the help calls them, such as "FILE". Empty if it takes none.
  std::vector<option> options;  ///< Its subcommands take them too.
  std::vector<command> subcommands;
  std::function<exit_status(const arguments&)> action;  ///< None if it has subcommands.
};

/// Reads the command line, and calls the action that it names.
exit_status parse_and_call(const command& program, int argc, char* const* argv);

/// A whole number, as digits or as "2^N". Otherwise throws an input_error that starts with `flag`.
std::size_t parse_count(std::string_view flag, std::string_view text);

/// A line of the report, which goes to standard error.
void report(std::string_view line);
void warn(std::string_view message);

}  // namespace scanlab::cli
