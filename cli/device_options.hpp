// The options that choose between the GPU and the emulator, and that steer the emulator.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "verify/emulator/host/device.hpp"
#include "verify/emulator/host/options.hpp"

namespace scanlab::cli {

option device_option();

/// What --device says, or else the environment.
emulator::device wanted_device(const arguments& typed);

std::vector<option> emulator_options(std::initializer_list<std::string_view> except = {});

/// The defaults, overridden by the environment and then by the options.
emulator::options read_emulator_options(const arguments& typed);

}  // namespace scanlab::cli
