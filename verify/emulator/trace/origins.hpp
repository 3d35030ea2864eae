// The loads that a value was made from. Millions of values share a few such sets, so a value holds
// only the number of its set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace scanlab::emulator::trace {

enum class origins : std::uint32_t { none };

class origin_sets {
 public:
  /// A value that is made from more loads than this remembers only the first ones.
  static constexpr std::size_t most_origins = 16;

  /// The set of one loaded piece.
  origins only(std::uint32_t piece);
  origins unite(origins left, origins right);
  /// The numbers of the pieces, rising.
  [[nodiscard]] std::span<const std::uint32_t> pieces(origins set) const;

 private:
  origins add(std::span<const std::uint32_t> numbers);

  std::vector<std::uint32_t> members_;
  std::vector<std::size_t> starts_{0, 0};  ///< Set s is members_[starts_[s], starts_[s + 1]).
  std::unordered_map<std::uint64_t, origins> unions_;  ///< By their two operands.
};

}  // namespace scanlab::emulator::trace
