// Puts a race between tasks into words, and into a picture of the streams.
#pragma once

#include <span>

#include "verify/emulator/checkers/finding.hpp"
#include "verify/emulator/order/order_checker.hpp"

namespace scanlab::emulator {

/// The line of the program that made the task.
source_place line_of(const task& made, std::size_t callers_out = 0);

/// CUB 3.0.1's merge sort reads its partitions before it waits for the kernel that writes them.
/// That is a real race, but one that no user can mend in their own code.
bool is_race_in_cubs_merge_sort(const task_race& race);

/// `allocated` is the call that allocated the memory. The picture shows the tasks of `lanes`.
finding describe(const task_race& race, const call_stack& allocated,
                 std::span<const lane_ptr> lanes);

}  // namespace scanlab::emulator
