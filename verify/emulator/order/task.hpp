// A program's launches, copies, fills and frees are tasks. This is what orders one after another:
// its stream, an event, or a wait by the host between the two calls.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "verify/emulator/host/tasks_abi.hpp"
#include "verify/emulator/order/host_lines.hpp"

namespace scanlab::emulator {

struct task;
using task_ptr = std::shared_ptr<task>;

/// Counts the host's calls. A task has the number of the call that made it.
using task_number = std::uint64_t;
inline constexpr task_number never = UINT64_MAX;

enum class lane_kind : std::uint8_t { host, legacy, per_thread, blocking, non_blocking, branch };

/// Tasks that follow one another: a stream, one branch of a graph, or the host's own accesses.
struct task_lane {
  lane_kind kind = lane_kind::host;
  std::uint64_t ordinal =
      0;  ///< Among the streams that the program created, or a graph's branches.
  call_stack created;

  std::deque<task_ptr> unwaited;  ///< The host does not know that these have finished.
  task_number finished = 0;       ///< The last task that has.
  task_number waited = 0;         ///< The last task that the host knows to have.
  /// The accesses up to this batch were handed over by a flag, and so race with nothing.
  std::uint64_t published = 0;
  /// The same for what they wrote, and only for those who read it.
  std::uint64_t published_to_readers = 0;
};
using lane_ptr = std::shared_ptr<task_lane>;

/// For each lane, the last of its tasks that come before some point. A task that the host has
/// waited for comes before everything new, so it is left out, and most clocks have one entry or
/// none.
class task_clock {
 public:
  struct entry {
    lane_ptr lane;
    task_number last = 0;
  };

  void add(const lane_ptr& lane, task_number last);
  void add(const task_clock& other);
  void drop_waited();
  [[nodiscard]] bool covers(const task_lane& lane, task_number number) const;
  [[nodiscard]] bool covers(const task& earlier) const;
  [[nodiscard]] bool has_finished() const;
  [[nodiscard]] bool was_waited_for() const;
  [[nodiscard]] const std::vector<entry>& entries() const { return entries_; }

 private:
  std::vector<entry> entries_;  ///< Sorted by the lane's address.
};

enum class task_kind : std::uint8_t {
  kernel,
  copy,
  staged_copy,  ///< From pageable memory. The call returns once it has taken the bytes.
  fill,
  allocation,
  free,
  host_function,
  event,
  host_access,
};

struct task {
  task_kind kind = task_kind::host_access;
  std::string kernel;  ///< Its mangled name.
  call_stack where;
  abi::task_load load;

  lane_ptr lane;
  task_number number = 0;
  task_clock after;
  task_number waited_at = never;  ///< The first call after the host knew that it had finished.

  /// Of the host's access: the host functions that had not returned. They may have waited for it.
  task_clock during;

  /// Programmatic dependent launch: the kernel before it in the stream, which it does not wait for
  /// until it says so.
  task_number overlaps = 0;
  bool is_overlapped = false;
  /// A graph's user objects. Their destructors tell the program that the launch has finished.
  std::shared_ptr<const void> held_until_waited;

  [[nodiscard]] bool follows(const task& earlier) const;
};

}  // namespace scanlab::emulator
