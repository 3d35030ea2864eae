#include "verify/emulator/trace/origins.hpp"

#include <algorithm>
#include <array>

namespace scanlab::emulator::trace {

origins origin_sets::add(std::span<const std::uint32_t> numbers) {
  members_.insert(members_.end(), numbers.begin(), numbers.end());
  starts_.push_back(members_.size());
  return static_cast<origins>(starts_.size() - 2);
}

origins origin_sets::only(std::uint32_t piece) { return add({&piece, 1}); }

std::span<const std::uint32_t> origin_sets::pieces(origins set) const {
  const auto number = static_cast<std::size_t>(set);
  return std::span(members_).subspan(starts_[number], starts_[number + 1] - starts_[number]);
}

origins origin_sets::unite(origins left, origins right) {
  if (left == origins::none) return right;
  if (right == origins::none || right == left) return left;
  const std::uint64_t operands =
      static_cast<std::uint64_t>(left) << 32 | static_cast<std::uint64_t>(right);
  const auto [known, is_new] = unions_.try_emplace(operands);
  if (!is_new) return known->second;

  std::array<std::uint32_t, 2 * most_origins> merged{};
  const std::size_t size =
      std::ranges::set_union(pieces(left), pieces(right), merged.begin()).out - merged.begin();
  const std::span<const std::uint32_t> both(merged.data(), std::min(size, most_origins));
  // A loop that adds nothing new then makes no new sets.
  if (std::ranges::equal(both, pieces(left))) return known->second = left;
  if (std::ranges::equal(both, pieces(right))) return known->second = right;
  return known->second = add(both);
}

}  // namespace scanlab::emulator::trace
