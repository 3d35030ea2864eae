// What the emulator tells `scanlab emulate`, which started it.
//
// It appends a letter to a file as soon as it knows something, so the news survives a crash of the
// program, or a script around it that drops the exit status.
#pragma once

namespace scanlab::emulator {

enum class exit_status : unsigned char {
  fine = 0,
  fault_found = 1,  ///< Tiers disagree, or a checker found a fault.
  bad_input = 2,    ///< Bad usage too.
  cannot_run = 3,   ///< A limit of this machine or of the program, and not the user's fault.
};

enum class verdict : char {
  launched = 'k',  ///< At least one kernel ran.
  fault = '1',
  bad_input = '2',
  cannot_run = '3',
  memory_limit = 'm',      ///< An allocation failed that a large GPU would have granted.
  failed_in_search = 's',  ///< The run repeats a schedule that failed.
  old_value = 'o',         ///< A thread kept the result of a stale read.
};

/// For such a run that passes after all.
inline constexpr const char* failure_not_repeated =
    "inconclusive: the program failed in the search, but passed when that schedule ran again. It "
    "depends on more than the schedule: perhaps the time, a file, or where its output goes";

/// The file's path.
inline constexpr const char* verdict_variable = "SCANLAB_VERDICT_FILE";

/// A second file has the details, which `scanlab emulate` sums up over all processes. A line is one
/// of these letters, the process's id and a text.
inline constexpr const char* tally_variable = "SCANLAB_TALLY_FILE";

enum class tally_entry : char {
  fault = 'f',        ///< Its line and its title.
  stop = 'x',         ///< Why the emulator ended the process.
  suppression = 's',  ///< The file and line of one that matched.
  launches = 'n',     ///< Their number, when the process ends.
};

/// Starts a line of a coverage file that only the emulator reads.
inline constexpr const char* listed_module_mark = "# has the lines of module ";

/// The end of the user's command, quoted for a shell, for the replay line of reports.
inline constexpr const char* command_variable = "SCANLAB_COMMAND";

}  // namespace scanlab::emulator
