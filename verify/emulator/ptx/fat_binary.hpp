// nvcc packs a translation unit's device code into a fat binary: a short header, then one entry
// for each architecture's machine code or PTX. Only the PTX is of use here.
#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace scanlab::emulator::ptx {

struct fat_binary_entry {
  enum class packing { plain, zstd, lz4 };

  std::size_t offset = 0;  ///< In the fat binary.
  unsigned architecture = 0;
  packing packed = packing::plain;
  std::span<const std::byte> payload;
  std::size_t unpacked_size = 0;
};

/// The newest PTX that a device of this architecture can run. Throws bad_module or no_ptx.
fat_binary_entry find_ptx(std::span<const std::byte> fat_binary, unsigned architecture);

/// The entry's text. Throws bad_module.
std::string unpack(const fat_binary_entry& entry);

}  // namespace scanlab::emulator::ptx
