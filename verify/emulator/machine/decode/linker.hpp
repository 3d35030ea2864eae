// Makes a kernel ready to run: gathers the functions that it can call, lays out its parameters and
// shared memory, decodes and analyses each function, and joins them in one array.
#pragma once

#include <memory>

#include "verify/emulator/machine/decode/image.hpp"

namespace scanlab::emulator {

std::unique_ptr<ptx_kernel> link_kernel(module_image& image, const ptx::function& entry);

}  // namespace scanlab::emulator
