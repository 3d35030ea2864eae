#include "verify/emulator/ptx/fat_binary.hpp"

#include <lz4.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>

#include "verify/emulator/machine/errors.hpp"

namespace scanlab::emulator::ptx {
namespace {

using bytes = std::span<const std::byte>;
using packing = fat_binary_entry::packing;

constexpr std::uint32_t magic = 0xBA55ED50;
constexpr std::size_t max_bytes = std::size_t{1} << 30U;
constexpr std::size_t max_lz4_ratio = 255;
constexpr std::size_t usual_zstd_ratio = 64;

// Where the fields are, in the header of the whole and in that of an entry.
namespace header_field {
constexpr std::size_t header_size = 6;
constexpr std::size_t body_size = 8;
constexpr std::size_t end = 16;
}  // namespace header_field

namespace entry_field {
constexpr std::size_t kind = 0;
constexpr std::size_t header_size = 4;
constexpr std::size_t payload_size = 8;
constexpr std::size_t packed_size = 16;
constexpr std::size_t architecture = 28;
constexpr std::size_t flags = 40;
constexpr std::size_t unpacked_size = 56;
constexpr std::size_t end = 64;
}  // namespace entry_field

constexpr std::uint16_t ptx_kind = 1;
constexpr std::uint64_t lz4_flag = 0x2000;
constexpr std::uint64_t zstd_flag = 0x8000;

[[noreturn]] void damaged(const std::string& cause) {
  throw bad_module("damaged fat binary: " + cause);
}

bytes part(bytes whole, std::size_t offset, std::size_t size) {
  if (offset > whole.size() || size > whole.size() - offset) damaged("it is cut short");
  return whole.subspan(offset, size);
}

template <class T>
T field(bytes header, std::size_t offset) {
  T value{};
  std::memcpy(&value, part(header, offset, sizeof value).data(), sizeof value);
  return value;
}

bytes body_of(bytes fat_binary) {
  if (field<std::uint32_t>(fat_binary, 0) != magic) damaged("it does not start like one");
  const auto header_size = field<std::uint16_t>(fat_binary, header_field::header_size);
  const auto body_size = field<std::uint64_t>(fat_binary, header_field::body_size);
  if (header_size < header_field::end || body_size > max_bytes) {
    damaged("its header gives an impossible size");
  }
  return part(fat_binary, header_size, body_size);
}

fat_binary_entry read_entry(bytes header, bytes payload, std::size_t offset) {
  fat_binary_entry entry{.offset = offset,
                         .architecture = field<std::uint32_t>(header, entry_field::architecture),
                         .payload = payload};
  const auto flags = field<std::uint64_t>(header, entry_field::flags);
  if ((flags & (zstd_flag | lz4_flag)) != 0) {
    entry.packed = (flags & zstd_flag) != 0 ? packing::zstd : packing::lz4;
    entry.payload = part(payload, 0, field<std::uint32_t>(header, entry_field::packed_size));
    entry.unpacked_size = field<std::uint64_t>(header, entry_field::unpacked_size);
  }
  return entry;
}

[[noreturn]] void refuse(unsigned architecture, unsigned too_new) {
  const std::string target = "compute_" + std::to_string(architecture);
  const std::string found = too_new == 0 ? "no PTX, only machine code"
                                         : "PTX for compute_" + std::to_string(too_new) +
                                               ", which is newer than the emulated " + target;
  throw no_ptx("the program holds " + found + ": add -gencode arch=" + target + ",code=" + target +
               " to nvcc's flags");
}

std::string unpack_zstd(const fat_binary_entry& entry) {
  const auto declared = ZSTD_getFrameContentSize(entry.payload.data(), entry.payload.size());
  if (declared != ZSTD_CONTENTSIZE_UNKNOWN && declared != entry.unpacked_size) {
    damaged("its PTX is not the zstd data that its header promises");
  }
  // The room grows only while the data fills it, so a size that is merely claimed costs nothing.
  std::string text;
  for (std::size_t room = usual_zstd_ratio * (entry.payload.size() + 1);; room *= 2) {
    text.assign(std::min(room, entry.unpacked_size), '\0');
    const std::size_t result =
        ZSTD_decompress(text.data(), text.size(), entry.payload.data(), entry.payload.size());
    if (result == entry.unpacked_size) return text;
    if (ZSTD_getErrorCode(result) != ZSTD_error_dstSize_tooSmall || room >= entry.unpacked_size) {
      damaged("its PTX does not decompress (zstd)");
    }
  }
}

std::string unpack_lz4(const fat_binary_entry& entry) {
  if (entry.unpacked_size / max_lz4_ratio > entry.payload.size()) {
    damaged("its PTX is not the LZ4 data that its header promises");
  }
  std::string text(entry.unpacked_size, '\0');
  const int size = static_cast<int>(text.size());
  if (LZ4_decompress_safe(reinterpret_cast<const char*>(entry.payload.data()), text.data(),
                          static_cast<int>(entry.payload.size()), size) != size) {
    damaged("its PTX does not decompress (LZ4)");
  }
  return text;
}

}  // namespace

fat_binary_entry find_ptx(bytes fat_binary, unsigned architecture) {
  const bytes body = body_of(fat_binary);
  std::optional<fat_binary_entry> best;
  unsigned too_new = 0;
  for (std::size_t offset = 0; offset < body.size();) {
    const bytes header = part(body, offset, entry_field::end);
    const auto header_size = field<std::uint32_t>(header, entry_field::header_size);
    if (header_size < entry_field::end) damaged("an entry's header is too small");
    const bytes payload =
        part(body, offset + header_size, field<std::uint64_t>(header, entry_field::payload_size));
    if (field<std::uint16_t>(header, entry_field::kind) == ptx_kind) {
      const fat_binary_entry entry = read_entry(header, payload, offset);
      if (entry.architecture > architecture) {
        too_new = entry.architecture;
      } else if (!best || entry.architecture > best->architecture) {
        best = entry;
      }
    }
    offset += header_size + payload.size();
  }
  if (!best) refuse(architecture, too_new);
  return *best;
}

std::string unpack(const fat_binary_entry& entry) {
  if (entry.unpacked_size > max_bytes) damaged("it claims more than 1 GiB of PTX");
  if (entry.packed == packing::zstd) return unpack_zstd(entry);
  if (entry.packed == packing::lz4) return unpack_lz4(entry);
  return {reinterpret_cast<const char*>(entry.payload.data()), entry.payload.size()};
}

}  // namespace scanlab::emulator::ptx
