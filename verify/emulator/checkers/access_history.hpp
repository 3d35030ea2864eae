// Shadow memory for the race checker: the few earlier accesses to each place that matter most.
//
// It is made page by page as memory is touched. A page starts with one cell for each access of the
// size that first touched it, and splits its cells when a smaller access comes, so neighbouring
// bytes never seem to race.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "verify/emulator/checkers/stamp.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

struct history_cell {
  access_stamp write;  ///< The last one.
  /// Reads, and writes that `write` does not stand for. Of more than two, those farthest apart are
  /// kept. Where only barriers order threads, whatever races with a dropped one races with one of
  /// these too (Mellor-Crummey, "On-the-fly Detection of Data Races", 1991).
  std::array<access_stamp, 2> others;
};

inline constexpr std::uint64_t shared_tag = std::uint64_t{1} << 63U;
constexpr bool is_shared_location(std::uint64_t location) { return (location & shared_tag) != 0; }

/// One number for a place in global memory or in a resident block's shared memory.
inline std::uint64_t location_base(const warp_view& warp, state_space space) {
  return space == state_space::shared ? shared_tag | std::uint64_t{warp.block->slot} << 32U : 0;
}

class access_history {
 public:
  /// The cells of an aligned access. They stay in place until the next call.
  std::span<history_cell> cells(std::uint64_t location, std::uint32_t size) {
    const std::uint64_t number = location / page_bytes;
    const unsigned shift = std::countr_zero(size | static_cast<std::uint32_t>(location));
    if (number != current_number_) select(number, shift);
    if (shift < current_->shift) split(shift);
    return {&current_->cells[location % page_bytes >> current_->shift], size >> current_->shift};
  }

  /// One cell for each lane of a contiguous access. Null if the access reaches into a second page,
  /// or its page has smaller cells.
  history_cell* row_of_cells(std::uint64_t location, std::uint32_t size) {
    if (location % page_bytes + std::uint64_t{warp_size} * size > page_bytes) return nullptr;
    const std::span<history_cell> first = cells(location, size);
    return first.size() == 1 ? first.data() : nullptr;
  }

  /// For a new launch. The pages are used again as they are, since their stamps are now too old to
  /// matter. With `wipe` they are dropped.
  void recycle(bool wipe);

 private:
  static constexpr std::uint32_t page_bytes = 1024;
  static constexpr std::uint64_t no_page = ~std::uint64_t{0};
  static constexpr std::uint64_t pages_in_region = 256;
  static constexpr unsigned recent_bits = 9;

  struct page {
    unsigned shift = 0;  ///< A cell stands for 2^shift bytes.
    std::vector<history_cell> cells;
  };

  /// Neighbouring pages share an entry of the hash table, so that the table stays in the cache.
  struct region {
    std::uint64_t number = 0;
    std::array<page*, pages_in_region> pages{};
  };

  void select(std::uint64_t number, unsigned shift) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const std::uint64_t wanted = number / pages_in_region;
    region*& recent = recent_[wanted * golden_ratio >> (64 - recent_bits)];
    if (recent == nullptr || recent->number != wanted) recent = &find_region(wanted);
    page*& listed = recent->pages[number % pages_in_region];
    if (listed == nullptr) listed = &take_page(shift);
    current_ = listed;
    current_number_ = number;
  }
  region& find_region(std::uint64_t number);
  page& take_page(unsigned shift);
  void split(unsigned shift);

  std::deque<page> pool_;
  std::size_t pages_in_use_ = 0;
  std::unordered_map<std::uint64_t, region> regions_;
  std::array<region*, 1U << recent_bits> recent_{};  ///< A cache in front of `regions_`.
  page* current_ = nullptr;
  std::uint64_t current_number_ = no_page;
};

}  // namespace scanlab::emulator
