// Numbers the memory instructions that a launch runs, so that a stamp can name one in a few bits.
#pragma once

#include <cstdint>
#include <vector>

#include "verify/emulator/checkers/stamp.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

struct access_site {
  static constexpr std::uint32_t word_bytes = 4;
  static constexpr std::uint32_t whole_word = 0xf;

  const ptx_instruction* instruction = nullptr;
  access_kind kind = access_kind::load;
  /// CUB writes `volatile` where it means a relaxed atomic, so there it counts as one.
  memory_order order = memory_order::weak;
  thread_scope scope = thread_scope::device;
  std::uint32_t element_bytes = 0;  ///< A vector is atomic only element by element.
  bool asynchronous = false;
  bool read_only = false;   ///< `ld.global.nc`.
  bool swaps_word = false;  ///< A compare-and-swap of 4 bytes.
  /// One bit for each byte of the word. A swap has a site for each set of bytes that it may change.
  std::uint32_t changed_bytes = whole_word;

  [[nodiscard]] bool is_volatile() const { return order == memory_order::volatile_; }
  [[nodiscard]] bool is_bulk_copy() const {
    return asynchronous && instruction->opcode == ptx_opcode::cp_async_bulk;
  }
};

/// There are no atomics on bytes, so libraries build them from atomics on the word around. Those
/// count as being of the smaller size too.
inline bool have_one_size(const access_site& a, const access_site& b) {
  const access_site& wider = a.element_bytes > b.element_bytes ? a : b;
  return a.element_bytes == b.element_bytes ||
         (wider.element_bytes == access_site::word_bytes && wider.order != memory_order::weak);
}

class access_sites {
 public:
  void begin_launch(const ptx_kernel& kernel);

  std::uint32_t number_of(const memory_access& access) {
    const std::size_t index = kernel_->index_of(*access.instruction);
    std::uint32_t& number = numbers_[kinds * index + static_cast<std::size_t>(access.kind)];
    if (number == 0) number = add(access);
    return number;
  }
  /// The site of one lane of an access that `swaps_word`, given the number of the whole access.
  static std::uint32_t number_of_swap(std::uint32_t number, const warp_view& warp,
                                      const memory_access& swap, unsigned lane);

  const access_site& operator[](std::uint32_t number) const { return sites_[number]; }
  const access_site& operator[](access_stamp stamp) const { return sites_[stamp.site()]; }

  /// Whether the kernel has any volatile access.
  [[nodiscard]] bool has_volatile() const { return has_volatile_; }

 private:
  /// One copy can load, store, and signal a barrier, and each of these is a site.
  static constexpr std::size_t kinds = 3;

  std::uint32_t add(const memory_access& access);

  const ptx_kernel* kernel_ = nullptr;
  std::vector<access_site> sites_;
  std::vector<std::uint32_t> numbers_;  ///< By instruction; 0 until it has run.
  bool has_volatile_ = false;
};

}  // namespace scanlab::emulator
