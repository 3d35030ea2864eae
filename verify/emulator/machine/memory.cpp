#include "verify/emulator/machine/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "verify/emulator/machine/address_map.hpp"
#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {
namespace {

/// The largest page of the supported hosts, and so the grain of addresses.
constexpr std::size_t granule = std::size_t{64} << 10U;
constexpr std::size_t max_red_zone = std::size_t{16} << 20U;
constexpr std::size_t freed_remembered = 4096;

/// On each side. It grows with the allocation, as does the distance by which an index can be off.
std::size_t red_zone(std::size_t size) {
  return round_up(std::clamp(size, granule, max_red_zone), granule);
}

device_address take_range(device_address& next, std::size_t size) {
  const device_address start = next + red_zone(size);
  next = start + round_up(size, granule) + red_zone(size);
  return start;
}

/// The system takes the address as a hint. Where it cannot, any other address works as well.
std::byte* map_at(device_address address, std::size_t size) {
  void* data = mmap(reinterpret_cast<void*>(address), size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return data == MAP_FAILED ? nullptr : static_cast<std::byte*>(data);
}

/// In whole words: an atomic on the last byte works on the word around it.
std::size_t backing_size(const device_allocation& allocation) {
  return round_up(std::max<std::size_t>(allocation.size, 1), sizeof(u32));
}

/// What an allocation takes of the kernels' heap, whose blocks are aligned to 16 bytes.
std::size_t heap_bytes(allocation_kind kind, std::size_t size) {
  constexpr std::size_t heap_alignment = 16;
  return kind == allocation_kind::heap ? round_up(size, heap_alignment) : 0;
}

void release(const device_allocation& allocation) {
  if (!allocation.host_visible()) {
    std::free(allocation.data);
  } else if (allocation.kind != allocation_kind::registered) {
    munmap(allocation.data, backing_size(allocation));
  }
}

bool is_near(const device_allocation& allocation, device_address address) {
  const std::size_t zone = red_zone(allocation.size);
  return address - allocation.address + zone < round_up(allocation.size, granule) + 2 * zone;
}

}  // namespace

device_memory::device_memory(const machine_options& options,
                             const std::vector<observer*>& observers)
    : options_(options),
      observers_(observers),
      next_device_(address_map::device),
      next_mapped_(address_map::mapped) {}

device_memory::~device_memory() {
  for (const auto& [address, allocation] : live_) release(allocation);
}

const device_allocation& device_memory::allocate(std::size_t size, allocation_kind kind,
                                                 std::string name) {
  const auto exhausted = [&] {
    return out_of_memory("the emulated device cannot allocate " + counted(size, "byte") + " with " +
                         std::to_string(bytes_in_use_) + " in use");
  };
  const std::size_t capacity = options_.memory_capacity;
  if (size > capacity || bytes_in_use_ > capacity - size ||
      next_device_ >= address_map::device_end ||
      (kind == allocation_kind::heap && heap_in_use_ + size > options_.heap_limit)) {
    throw exhausted();
  }
  device_allocation allocation{.kind = kind, .size = size, .name = std::move(name)};
  if (allocation.host_visible()) {
    allocation.data = map_at(take_range(next_mapped_, size), backing_size(allocation));
    allocation.address = reinterpret_cast<device_address>(allocation.data);
  } else {
    allocation.data = static_cast<std::byte*>(std::calloc(backing_size(allocation), 1));
    allocation.address = take_range(next_device_, size);
  }
  if (allocation.data == nullptr) throw exhausted();
  bytes_in_use_ += size;
  heap_in_use_ += heap_bytes(kind, size);
  return enter(std::move(allocation));
}

const device_allocation& device_memory::register_host(void* data, std::size_t size) {
  const auto address = reinterpret_cast<device_address>(data);
  const auto after = live_.lower_bound(address);
  if (data == nullptr || size == 0 || find(address) != nullptr ||
      (after != live_.end() && after->first - address < size)) {
    throw invalid_address("the range at " + hex(address) + " is empty, or is already registered");
  }
  return enter({.kind = allocation_kind::registered,
                .address = address,
                .size = size,
                .data = static_cast<std::byte*>(data)});
}

const device_allocation& device_memory::enter(device_allocation allocation) {
  allocation.serial = next_serial_++;
  const device_address address = allocation.address;
  const device_allocation& entered = live_[address] = std::move(allocation);
  for (observer* listener : observers_) listener->on_allocate(entered);
  return entered;
}

void device_memory::free(device_address address) {
  const auto found = live_.find(address);
  if (found == live_.end()) throw invalid_address("no live allocation starts at " + hex(address));
  device_allocation& allocation = found->second;
  for (observer* listener : observers_) listener->on_free(allocation);
  release(allocation);
  if (allocation.kind != allocation_kind::registered) bytes_in_use_ -= allocation.size;
  heap_in_use_ -= heap_bytes(allocation.kind, allocation.size);
  allocation.data = nullptr;
  if (freed_.size() == freed_remembered) freed_.pop_back();
  freed_.push_front(std::move(allocation));
  live_.erase(found);
}

const device_allocation* device_memory::find(device_address address) const {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return nullptr;
  const device_allocation& candidate = std::prev(after)->second;
  return candidate.holds(address, 1) ? &candidate : nullptr;
}

const device_allocation* device_memory::nearest(device_address address) const {
  const auto after = live_.upper_bound(address);
  if (after != live_.begin() && is_near(std::prev(after)->second, address)) {
    return &std::prev(after)->second;
  }
  if (after != live_.end() && is_near(after->second, address)) return &after->second;
  for (const device_allocation& allocation : freed_) {
    if (is_near(allocation, address)) return &allocation;
  }
  return nullptr;
}

std::vector<device_address> device_memory::live_addresses() const {
  std::vector<device_address> addresses;
  addresses.reserve(live_.size());
  for (const auto& [address, allocation] : live_) addresses.push_back(address);
  return addresses;
}

const device_allocation& device_memory::holder(device_address address, std::size_t size) const {
  const device_allocation* allocation = find(address);
  if (allocation == nullptr) throw invalid_address(hex(address) + " is in no live allocation");
  if (!allocation->holds(address, size)) {
    throw invalid_address(
        counted(size, "byte") + " at offset " + std::to_string(address - allocation->address) +
        " run past the end of an allocation of " + counted(allocation->size, "byte"));
  }
  return *allocation;
}

void device_memory::write(device_address to, std::span<const std::byte> from) {
  if (from.empty()) return;
  const device_allocation& target = holder(to, from.size());
  const std::size_t offset = to - target.address;
  for (observer* listener : observers_) listener->on_host_write(target, offset, from.size());
  std::memmove(target.data + offset, from.data(), from.size());
}

void device_memory::read(std::span<std::byte> to, device_address from) {
  if (to.empty()) return;
  const device_allocation& source = holder(from, to.size());
  const std::size_t offset = from - source.address;
  for (observer* listener : observers_) listener->on_host_read(source, offset, to.size());
  std::memmove(to.data(), source.data + offset, to.size());
}

void device_memory::copy(device_address to, device_address from, std::size_t size) {
  if (size == 0) return;
  const device_allocation& target = holder(to, size);
  const device_allocation& source = holder(from, size);
  const std::size_t to_offset = to - target.address;
  const std::size_t from_offset = from - source.address;
  for (observer* listener : observers_) {
    listener->on_host_copy(target, to_offset, source, from_offset, size);
  }
  std::memmove(target.data + to_offset, source.data + from_offset, size);
}

void device_memory::fill(device_address to, std::byte value, std::size_t size) {
  if (size == 0) return;
  const device_allocation& target = holder(to, size);
  const std::size_t offset = to - target.address;
  for (observer* listener : observers_) listener->on_host_write(target, offset, size);
  std::memset(target.data + offset, static_cast<int>(value), size);
}

}  // namespace scanlab::emulator
