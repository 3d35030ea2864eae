// A program may crash, or exit with no clean-up, before the kernels that it launched have run.
// Their faults are often the cause, so they run then.
#pragma once

namespace scanlab::emulator::runtime {

/// Does nothing before `watch_for_crashes`, or in a child process.
void check_before_dying();

/// Takes the fatal signals for which the program has no handler of its own.
void watch_for_crashes();

}  // namespace scanlab::emulator::runtime
