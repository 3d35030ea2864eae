// Numbers the memory instructions that a launch runs, so that a stamp can name one in a few bits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "verify/emulator/checkers/stamp.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

struct access_site {
  const ptx_instruction* instruction = nullptr;
  access_kind kind = access_kind::load;
  memory_order order = memory_order::weak;
  thread_scope scope = thread_scope::device;
  std::uint32_t element_bytes = 0;  ///< A vector is atomic only element by element.
  bool asynchronous = false;
};

/// There are no atomics on bytes, so libraries build them from atomics on the word around. Those
/// count as being of the smaller size too.
inline bool have_one_size(const access_site& a, const access_site& b) {
  constexpr std::uint32_t word_bytes = 4;
  const access_site& wider = a.element_bytes > b.element_bytes ? a : b;
  return a.element_bytes == b.element_bytes ||
         (wider.element_bytes == word_bytes && wider.order != memory_order::weak);
}

class access_sites {
 public:
  void begin_launch(const ptx_kernel& kernel) {
    kernel_ = &kernel;
    sites_.resize(1);
    numbers_.assign(kinds * kernel.code.size(), 0);
  }

  std::uint32_t number_of(const memory_access& access) {
    const std::size_t index = kernel_->index_of(*access.instruction);
    std::uint32_t& number = numbers_[kinds * index + static_cast<std::size_t>(access.kind)];
    if (number != 0) return number;
    if (sites_.size() == access_stamp::site_limit) {
      throw unsupported("the race checker handles at most a million memory instructions a kernel");
    }
    const std::uint32_t element = size_of(access.instruction->type);
    sites_.push_back({access.instruction, access.kind, access.order, access.scope,
                      element != 0 ? std::min(element, access.size) : access.size,
                      access.asynchronous});
    return number = static_cast<std::uint32_t>(sites_.size() - 1);
  }

  const access_site& operator[](access_stamp stamp) const { return sites_[stamp.site()]; }

 private:
  /// One copy can load, store, and signal a barrier, and each of these is a site.
  static constexpr std::size_t kinds = 3;

  const ptx_kernel* kernel_ = nullptr;
  std::vector<access_site> sites_;
  std::vector<std::uint32_t> numbers_;  ///< By instruction; 0 until it has run.
};

}  // namespace scanlab::emulator
