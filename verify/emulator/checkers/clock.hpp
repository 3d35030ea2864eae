// Vector clocks for millions of threads.
//
// A clock says, for each thread of a launch, up to which time its accesses are known to have
// happened. It is an immutable trie keyed by block number, so threads share clocks freely, and a
// join costs only as much as the two sides differ. That keeps a chain of n releases, as in a
// look-back or a last-block reduction, at O(n log n) where flat vectors would take O(n^2).
#pragma once

#include <cstdint>
#include <memory>

namespace scanlab::emulator {

/// Logical time. It rises within a block whenever one of its threads synchronises.
using logical_time = std::uint32_t;

class vector_clock {
 public:
  /// Knows nothing.
  vector_clock() = default;

  /// Knows what all threads of `block` did before `time`.
  static vector_clock of_block(std::uint32_t block, logical_time time);
  /// Knows what some lanes of one warp did before `time`.
  static vector_clock of_lanes(std::uint32_t block, std::uint32_t warp, std::uint32_t lanes,
                               logical_time time);

  /// Whether the clock knows what `thread` of `block` did at `time`.
  bool covers(std::uint32_t block, std::uint32_t thread, logical_time time) const;

  /// Learns all that `other` knows.
  void join(const vector_clock& other);

  bool empty() const { return root_ == nullptr; }
  /// True only if the clocks are equal, though not whenever they are.
  bool is_same(const vector_clock& other) const { return root_ == other.root_; }

  struct node;

 private:
  std::shared_ptr<const node> root_;
};

}  // namespace scanlab::emulator
