// Which bits of a stretch of memory are unset. A page that is all set, or all never written, takes
// no room; only pages that are a mixture keep a record of each bit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {

/// The unset part of a value of up to 64 bits, and where it came from.
struct unset_part {
  static constexpr std::uint16_t origin_limit = 1U << 15U;

  std::uint64_t bits = 0;
  std::uint16_t origin = 0;  ///< The read that brought it in; 0 if nothing has read it yet.
  bool computed = false;     ///< Arithmetic was done on it. Otherwise it was only copied.
  /// Set values were added to it, and nothing else was done. Only registers keep this.
  bool added_to = false;

  explicit operator bool() const { return bits != 0; }
};

constexpr std::uint64_t bits_of_bytes(std::size_t bytes) { return low_bits(8 * bytes); }

class unset_bytes {
 public:
  static constexpr std::uint32_t page_bytes = 4096;

  /// Makes room for `size` bytes. Those that are new start as `unset`.
  void grow(std::size_t size, bool unset);
  void clear() { pages_.clear(); }

  /// Some of its bytes count as unset only because they held the pattern of unset_pattern.hpp.
  bool rests_on_pattern = false;

  /// Makes a range set, or never written.
  void assign(std::size_t first, std::size_t size, bool unset);
  void copy(std::size_t first, const unset_bytes& from, std::size_t from_first, std::size_t size);

  // These three take an aligned access: of at most 8 bytes for `load` and `store`.
  [[nodiscard]] bool is_set(std::size_t first, std::uint32_t size) const {
    const page& holder = pages_[first / page_bytes];
    if (holder.unset_bits == 0) return true;
    if (holder.detail == nullptr) return false;
    if (size > sizeof(std::uint64_t)) return find_unset(first, first + size) == first + size;
    return holder.detail->bits_at(first % page_bytes, size) == 0;
  }
  [[nodiscard]] unset_part load(std::size_t first, std::uint32_t size) const;
  void store(std::size_t first, std::uint32_t size, const unset_part& value);

  /// The first byte in [first, end) with an unset bit, or `end`.
  [[nodiscard]] std::size_t find_unset(std::size_t first, std::size_t end) const;
  /// The same for a bit that was computed from unset ones.
  [[nodiscard]] std::size_t find_computed(std::size_t first, std::size_t end) const;

 private:
  static constexpr std::uint32_t page_bits = 8 * page_bytes;
  static constexpr std::uint32_t word_bytes = 4;

  struct word_history {
    std::uint16_t origin : 15;
    std::uint16_t computed : 1;
  };

  struct page_detail {
    /// Some spare bytes at the end let any access be read as 64 bits.
    std::array<std::byte, page_bytes + sizeof(std::uint64_t)> bits;
    std::array<word_history, page_bytes / word_bytes> words;

    [[nodiscard]] std::uint64_t bits_at(std::size_t offset, std::uint32_t size) const {
      return load_bytes(&bits[offset], sizeof(std::uint64_t)) & bits_of_bytes(size);
    }
  };

  struct page {
    std::uint32_t unset_bits = 0;
    std::unique_ptr<page_detail> detail;  ///< Null if no bit is unset, or none was ever written.

    page_detail& open();
    void assign(std::uint32_t offset, std::uint32_t size, bool unset);
  };

  [[nodiscard]] std::size_t find(std::size_t first, std::size_t end, bool computed) const;

  std::vector<page> pages_;
};

}  // namespace scanlab::emulator
