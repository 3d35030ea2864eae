// Small helpers that the whole machine uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// First, or g++ takes the names of the PTX types for shadows of the aliases below.
#include "verify/emulator/machine/instruction.hpp"

namespace scanlab::emulator {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

constexpr u64 round_up(u64 value, u64 step) { return (value + step - 1) / step * step; }

/// Ones in the lowest `count` bits; all ones from 64 up.
constexpr u64 low_bits(u64 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

/// The lowest `bits` bits of a value, read as a signed number. `bits` is from 1 to 64.
constexpr s64 sign_extend(u64 value, unsigned bits) {
  return static_cast<s64>(value << (64 - bits)) >> (64 - bits);
}

/// Up to 8 bytes as an unsigned number. GPUs are little-endian, and so are the supported hosts.
inline u64 load_bytes(const std::byte* from, std::size_t size) {
  u64 value = 0;
  switch (size) {  // The common sizes are spelled out so that they need no call.
    case sizeof(u32):
      std::memcpy(&value, from, sizeof(u32));
      break;
    case sizeof(u64):
      std::memcpy(&value, from, sizeof(u64));
      break;
    default:
      std::memcpy(&value, from, size);
  }
  return value;
}

inline void store_bytes(std::byte* to, u64 value, std::size_t size) {
  switch (size) {
    case sizeof(u32):
      std::memcpy(to, &value, sizeof(u32));
      break;
    case sizeof(u64):
      std::memcpy(to, &value, sizeof(u64));
      break;
    default:
      std::memcpy(to, &value, size);
  }
}

/// "0x1f"
std::string hex(u64 value);
/// "1 block", "2 blocks"
std::string counted(u64 count, const std::string& noun, const char* plural_ending = "s");

/// Whether a file is the toolkit's or the system's, and not the user's.
bool is_library_header(std::string_view path);

}  // namespace scanlab::emulator
