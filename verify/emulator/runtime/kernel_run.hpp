// A launch from its start to its end, with the observers that are its own.
#pragma once

#include <memory>
#include <vector>

#include "verify/emulator/runtime/work_queue.hpp"

namespace scanlab::emulator::runtime {

/// As on a GPU, a fault is not the launch's own error: a later call returns it.
std::unique_ptr<ongoing> start_kernel(context& state, const task_ptr& about,
                                      const ptx_kernel& kernel, const launch_shape& shape,
                                      std::span<const std::byte> parameters);

}  // namespace scanlab::emulator::runtime
