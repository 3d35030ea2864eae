// What passes between threads through atomic and volatile accesses. A strong write publishes its
// thread's clocks at its location, and a strong read that sees that write collects them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "verify/emulator/checkers/happens_before.hpp"

namespace scanlab::emulator {

/// One lane's strong access to one location.
struct flag_access {
  const warp_view& warp;
  const memory_access& access;
  unsigned lane = 0;
  std::uint64_t location = 0;
  access_stamp stamp;
};

/// A strong write whose value is still in memory. An access meets several if they are narrower.
struct flag_write {
  std::uint64_t location = 0;
  access_stamp stamp;
};

/// A strong write, and a read that saw it or a later link of its chain of read-modify-writes.
struct flag_signal {
  access_stamp write;
  access_stamp read;  ///< The thread's own, if it has read the flag; else another's of its block.
  std::uint64_t location = 0;
  bool had_release = false;       ///< Of any scope, and since the access that is being asked about.
  bool had_wide_release = false;  ///< One that other blocks can acquire.
  bool reached = false;  ///< The thread saw the write itself, or a barrier has passed the news on.
};

class flag_traffic {
 public:
  explicit flag_traffic(happens_before& order) : order_(order) {}

  void begin_launch();
  void begin_block(const block_view& block);

  /// Collects what the write published, or with `stale` the write before that.
  void collect(const flag_access& read, const flag_write& seen, bool stale);
  /// Notes that the reader's block has seen the write. A `stale` read only helps to explain.
  void observe(const flag_access& read, const flag_write& seen, bool stale);
  void publish(const flag_access& write, std::span<const flag_write> replaced);

  /// Notes that a thread acts on what it reads at this location.
  void mark_flag(const warp_view& warp, std::uint64_t location);
  [[nodiscard]] bool is_flag(const warp_view& warp, std::uint64_t location) const;

  /// Whether a thread of the warp's block has seen this write. That orders the write itself, even
  /// with no fence, so the last thread to count may reset a counter with a plain store.
  [[nodiscard]] bool has_observed(const warp_view& warp, std::uint64_t location,
                                  access_stamp write) const;
  /// A flag that the block of `earlier` set after it, and that the warp's block has read.
  [[nodiscard]] std::optional<flag_signal> signal_after(access_stamp earlier, const warp_view& warp,
                                                        unsigned lane) const;

 private:
  struct publication {
    std::uint32_t block = 0;  ///< The only block that may have `clocks.block`.
    scoped_clocks clocks;
  };

  struct location_state {
    access_stamp write;  ///< The rest holds only while this is the location's last write.
    publication current;
    publication previous;
  };

  struct flag_read {
    access_stamp stamp;
    std::uint64_t location = 0;
    std::uint64_t turn = 0;  ///< See `turns_`.
    bool stale = false;
  };

  struct observation {
    access_stamp write;
    flag_read read;
    scoped_clocks released;
  };

  struct block_observations {
    std::unordered_map<std::uint64_t, observation> by_location;
    std::unordered_map<std::uint64_t, observation> by_writer;  ///< The newest; see `writer_of`.
    std::vector<flag_read> by_thread;                          ///< The last of each.
    std::unordered_set<std::uint64_t> shared_flags;
  };

  struct last_atomic {
    access_stamp write;
    std::uint64_t location = 0;
    std::uint64_t turn = 0;
    scoped_clocks released;
  };

  [[nodiscard]] std::uint64_t writer_of(access_stamp stamp, const warp_view& reader) const;
  [[nodiscard]] const location_state* state_at(const flag_write& write) const;
  /// `turn` is the first at which a read is known to have seen the write.
  [[nodiscard]] flag_signal signal_of(access_stamp earlier, const observation& seen,
                                      std::uint64_t turn, const warp_view& warp,
                                      unsigned lane) const;

  happens_before& order_;
  std::unordered_map<std::uint64_t, location_state> locations_;
  std::vector<block_observations> observations_;                 ///< By slot.
  std::unordered_map<std::uint32_t, last_atomic> last_atomics_;  ///< In global memory, by block.
  std::unordered_set<std::uint64_t> global_flags_;
  std::uint64_t turns_ = 0;  ///< Counts reads and atomics, to tell which of two came first.
};

}  // namespace scanlab::emulator
