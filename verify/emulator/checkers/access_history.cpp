#include "verify/emulator/checkers/access_history.hpp"

namespace scanlab::emulator {

void access_history::recycle(bool wipe) {
  // Enough for small launches, whose cost would be that of allocating.
  constexpr std::size_t pages_kept = 4096;
  pool_.resize(wipe ? 0 : std::min(pool_.size(), pages_kept));
  pages_in_use_ = 0;
  pages_ = decltype(pages_)();  // clear() would keep, and keep wiping, a large launch's buckets.
  recent_ = {};
  current_number_ = no_page;
}

void access_history::select(std::uint64_t number, unsigned shift) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  page*& recent = recent_[(number * golden_ratio >> 48U) % recent_.size()];
  if (recent == nullptr || recent->number != number) {
    page*& listed = pages_[number];
    if (listed == nullptr) listed = &take_page(number, shift);
    recent = listed;
  }
  current_ = recent;
  current_number_ = number;
}

access_history::page& access_history::take_page(std::uint64_t number, unsigned shift) {
  if (pages_in_use_ == pool_.size()) pool_.emplace_back();
  page& taken = pool_[pages_in_use_++];
  taken.number = number;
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
