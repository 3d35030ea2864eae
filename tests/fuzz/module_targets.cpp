// The targets for what the emulator loads.
#include "tests/fuzz/targets.hpp"
#include "verify/emulator/machine/machine.hpp"
#include "verify/emulator/ptx/fat_binary.hpp"
#include "verify/emulator/ptx/parser.hpp"

namespace scanlab::fuzz {

using namespace emulator;

std::string try_ptx(std::string_view bytes) {
  constexpr std::size_t device_bytes = std::size_t{1} << 20U;
  machine device({.memory_capacity = device_bytes});
  ptx_module& loaded = device.load_ptx(std::string(bytes));
  // A module stays usable after one of its parts is refused, so all of them are tried.
  std::string last_refusal;
  const auto attempt = [&](auto step) {
    const std::string refusal = refusal_of<emulator_error>(step);
    if (!refusal.empty()) last_refusal = refusal;
  };
  attempt([&] {
    for (const std::string& name : loaded.kernel_names()) attempt([&] { loaded.kernel(name); });
    for (const auto& variable : ptx::parse_outline(bytes).variables) {
      attempt([&] { loaded.variable(variable.first); });
    }
  });
  return last_refusal;
}

std::string try_fat_binary(std::string_view bytes) {
  constexpr unsigned architecture = 90;
  return refusal_of<emulator_error>([&] {
    const auto entry = ptx::find_ptx(std::as_bytes(std::span(bytes)), architecture);
    require(entry.architecture <= architecture, "the device can run the PTX that was chosen");
    const bool plain = entry.packed == ptx::fat_binary_entry::packing::plain;
    require(ptx::unpack(entry).size() == (plain ? entry.payload.size() : entry.unpacked_size),
            "the PTX has the length that its header gives");
  });
}

}  // namespace scanlab::fuzz
