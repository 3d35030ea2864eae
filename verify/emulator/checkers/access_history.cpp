#include "verify/emulator/checkers/access_history.hpp"

namespace scanlab::emulator {

void access_history::recycle(bool wipe) {
  // Enough for small launches, whose cost would be that of allocating.
  constexpr std::size_t pages_kept = 4096;
  pool_.resize(wipe ? 0 : std::min(pool_.size(), pages_kept));
  pages_in_use_ = 0;
  regions_ =
      decltype(regions_)();  // clear() would keep, and keep wiping, a large launch's buckets.
  recent_ = {};
  current_number_ = no_page;
}

access_history::region& access_history::find_region(std::uint64_t number) {
  region& found = regions_[number];
  found.number = number;
  return found;
}

access_history::page& access_history::take_page(unsigned shift) {
  if (pages_in_use_ == pool_.size()) pool_.emplace_back();
  page& taken = pool_[pages_in_use_++];
  taken.shift = shift;
  taken.cells.resize(page_bytes >> shift);
  return taken;
}

void access_history::split(unsigned shift) {
  std::vector<history_cell>& cells = current_->cells;
  const unsigned finer = current_->shift - shift;
  cells.resize(page_bytes >> shift);
  for (std::size_t index = cells.size(); index-- > 0;) cells[index] = cells[index >> finer];
  current_->shift = shift;
}

}  // namespace scanlab::emulator
