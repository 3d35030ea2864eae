// A program may crash, or exit with no clean-up, before the kernels that it launched have run.
// Their faults are often the cause, so they run then. Or the user may stop it, and then wants to
// know what was found so far.
#pragma once

namespace scanlab::emulator::runtime {

/// Does nothing before `watch_for_signals`, or in a child process.
void check_before_dying();

/// Takes the fatal signals, SIGINT and SIGTERM, unless the program handles or ignores them itself.
void watch_for_signals();

/// Whether SIGINT or SIGTERM has come.
bool is_interrupted();
/// Thrown to end the launch that is running then, so that its counters are kept.
struct interruption {};
/// Reports, and lets the signal end the process.
void end_if_interrupted();

}  // namespace scanlab::emulator::runtime
