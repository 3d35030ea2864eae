// Searches the schedules of a whole program, so that its own checks judge each of them too.
//
// Before the program has begun, its process forks a silent copy for each schedule. When the search
// is over the original goes on, in plain view: by the schedule that failed, if one did.
#pragma once

#include <cstdint>
#include <string>

#include "verify/emulator/search/run_record.hpp"

namespace scanlab::emulator {

struct search_result {
  bool is_copy = false;  ///< This process is one of the copies, and only `plan` and `record` count.
  run_plan plan;         ///< The schedule that this process is to run.
  run_record* record = nullptr;  ///< For that run. It lasts as long as the process.
  std::uint64_t schedules = 0;
  bool failed = false;  ///< The last of them did: its exit status was not 0.
  search_gap gap = search_gap::none;
};

/// Returns in each copy, and last in the original. Throws std::system_error.
search_result search_program(std::uint64_t schedule_limit);

/// One sentence on what the search showed.
std::string summary_of(const search_result& result);

}  // namespace scanlab::emulator
