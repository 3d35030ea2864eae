// What the program's test framework has recorded so far.
#pragma once

namespace scanlab::emulator::runtime {

/// Only GoogleTest has a function that tells. With any other framework, this is false.
bool has_failed_case();

}  // namespace scanlab::emulator::runtime
