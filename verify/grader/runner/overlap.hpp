// Measures how far a program's streams let its copies and its kernels overlap.
#pragma once

#include <cstdint>

#include "verify/grader/job.hpp"

namespace scanlab::grader {

/// Starts afresh the record of copies and launches. It stays empty without the emulator.
void watch_tasks();

/// The per cent of its time that the recorded work saves on a model of a GPU, where uploads,
/// kernels and downloads each have an engine, and each take a third of the time in all.
std::uint64_t overlap_of(const job& task);

}  // namespace scanlab::grader
