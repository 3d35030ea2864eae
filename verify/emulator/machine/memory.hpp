// Global memory: the allocations, and the host's access to them.
//
// Addresses are deterministic, have red zones between them, and are never used twice, so an
// overrun or a stale pointer lands in no other allocation. A device address is only a name, which
// the host cannot dereference. Pinned and managed memory is mapped at its address in this process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "verify/emulator/machine/options.hpp"

namespace scanlab::emulator {

class observer;

using device_address = std::uint64_t;

enum class allocation_kind : std::uint8_t {
  device,
  pinned,
  managed,     ///< Also a `__managed__` variable, which has a name.
  registered,  ///< The host's own memory, by cudaHostRegister.
  variable,    ///< `__device__`
  constant,    ///< `__constant__`
  heap,        ///< From malloc in a kernel.
};

struct device_allocation {
  allocation_kind kind = allocation_kind::device;
  device_address address = 0;
  std::size_t size = 0;
  std::byte* data = nullptr;  ///< Where the bytes really are; null once freed.
  std::uint64_t serial = 0;   ///< Counts allocations from 0.
  std::string name;           ///< A variable's mangled name, or the label given to `allocate`.

  [[nodiscard]] bool freed() const { return data == nullptr; }
  /// The host reads and writes it directly, unseen by observers.
  [[nodiscard]] bool host_visible() const {
    return kind == allocation_kind::pinned || kind == allocation_kind::managed ||
           kind == allocation_kind::registered;
  }
  [[nodiscard]] bool holds(device_address first, std::size_t bytes) const {
    return first >= address && bytes <= size && first - address <= size - bytes;
  }
};

class device_memory {
 public:
  device_memory(const machine_options& options, const std::vector<observer*>& observers);
  device_memory(const device_memory&) = delete;
  device_memory& operator=(const device_memory&) = delete;
  ~device_memory();

  /// Zeroed, and aligned to at least 512 bytes. Throws out_of_memory.
  const device_allocation& allocate(std::size_t size,
                                    allocation_kind kind = allocation_kind::device,
                                    std::string name = {});
  /// Lets kernels use the host's own memory until `free`. Throws invalid_address on an overlap.
  const device_allocation& register_host(void* data, std::size_t size);
  /// Throws invalid_address unless a live allocation starts here.
  void free(device_address address);

  /// The live allocation that holds this byte, or null.
  [[nodiscard]] const device_allocation* find(device_address address) const;
  /// The allocation, live or lately freed, that holds this byte or has it in its red zones.
  [[nodiscard]] const device_allocation* nearest(device_address address) const;
  [[nodiscard]] std::size_t bytes_in_use() const { return bytes_in_use_; }
  /// The addresses of the live allocations, rising.
  [[nodiscard]] std::vector<device_address> live_addresses() const;

  // Each tells the observers. Each throws invalid_address unless a range lies in one allocation.
  void write(device_address to, std::span<const std::byte> from);
  void read(std::span<std::byte> to, device_address from);
  void copy(device_address to, device_address from, std::size_t size);
  void fill(device_address to, std::byte value, std::size_t size);

 private:
  const device_allocation& enter(device_allocation allocation);
  [[nodiscard]] const device_allocation& holder(device_address address, std::size_t size) const;

  const machine_options& options_;
  const std::vector<observer*>& observers_;
  std::map<device_address, device_allocation> live_;
  std::deque<device_allocation> freed_;
  device_address next_device_;
  device_address next_mapped_;
  std::uint64_t next_serial_ = 0;
  std::size_t bytes_in_use_ = 0;
  std::size_t heap_in_use_ = 0;
};

}  // namespace scanlab::emulator
