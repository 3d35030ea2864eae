// The memory of one call, laid out so that a stray access shows.
//
// An input ends exactly where its allocation does, so the emulator sees a read past it. An output
// starts as poison, between two guard zones. Either may start at any multiple of its alignment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include <scanlab/algorithms/parts/call.hpp>
#include <scanlab/core/device_array.hpp>
#include "items.hpp"

namespace scanlab::detail::kit {

using described::untyped_span;

struct memory_layout {
  memory where;
  std::uint64_t skew = 0;  ///< See `test_case`.
  /// Without them it is the emulator that sees a stray write, and it names the line.
  bool has_guard_zones = true;
};

class guarded_memory {
 public:
  explicit guarded_memory(memory_layout layout) : layout_(layout) {}

  /// An array that the call must leave as it is.
  untyped_span input(std::string name, const items& values);
  /// An array that the call may read and write.
  untyped_span in_out(std::string name, const items& values);
  /// Room for `size` results.
  untyped_span output(std::string name, const item_type& type, std::size_t size);

  /// Copy every array to the device before the call, and back after it.
  void upload();
  void download();
  /// Throws `violation` if the call wrote to an input or a guard zone.
  void require_only_outputs_written() const;

  /// What an array holds after the call.
  [[nodiscard]] items read(untyped_span array) const;
  /// Its first `count` items. Throws `violation` if the call wrote past them.
  [[nodiscard]] items read(untyped_span array, std::size_t count) const;

 private:
  struct allocation {
    std::string name;
    const item_type* type;
    bool is_writable;
    std::size_t begin;  ///< The array is the bytes [begin, end) of the allocation.
    std::size_t end;
    std::vector<std::byte> before;
    std::vector<std::byte> after;    ///< The host works on this...
    device_array<std::byte> device;  ///< ...and kernels on this.
    untyped_span array;

    void require_unchanged(std::size_t from, std::size_t to) const;
  };

  untyped_span allocate(std::string name, const items& values, bool is_writable);
  [[nodiscard]] const allocation& allocation_of(untyped_span array) const;

  memory_layout layout_;
  std::deque<allocation> allocations_;
};

}  // namespace scanlab::detail::kit
