// Finds two tasks that touch the same byte, one of them to write, with nothing to order them.
//
// Tasks are checked as they run, which is never before a task that they follow. So of each lane,
// only the latest access of each kind to a byte matters: what follows that one follows them all.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "verify/emulator/order/footprint.hpp"
#include "verify/emulator/order/host_watch.hpp"

namespace scanlab::emulator {

struct task_race {
  const task_site& first;  ///< The one that ran first.
  const task_site& second;
  const device_allocation& allocation;
  std::size_t offset = 0;
  bool is_after_free = false;  ///< Then they are ordered, and that is the fault.
};

class order_checker final : public observer {
 public:
  order_checker(const device_memory& memory, std::function<void(const task_race&)> report)
      : memory_(memory), report_(std::move(report)) {}

  /// Checks what the task has touched since its last check, and remembers it. `now` is the number
  /// of the host's next call.
  void check(task_footprint& touched, task_number now);
  /// A stream-ordered allocation or free conflicts with every other use of the memory.
  void check_whole(const task_ptr& by, const device_allocation& allocation);
  /// No task before this one is still to run. So what the host waited for by then is done with.
  void set_oldest_unfinished(task_number number, bool all_were_waited_for);

  [[nodiscard]] bool has_freed_memory() const { return !freed_.empty(); }

  /// The host's own memory that it may not write, or even read, without a race. It errs on the
  /// large side.
  [[nodiscard]] std::vector<host_watch::range> exposed() const;
  /// Whether anything that could race with the host is remembered on the page of this address.
  [[nodiscard]] bool is_exposed(const device_allocation& allocation, device_address address) const;

  [[nodiscard]] bool follows_threads() const override { return false; }
  void on_free(const device_allocation& allocation) override;

 private:
  using site_ptr = std::shared_ptr<const task_site>;
  struct entry {
    site_ptr site;
    byte_mask bytes;
  };
  struct history {
    std::map<std::size_t, std::vector<entry>> pages;
    site_ptr whole;  ///< Its stream-ordered allocation, or a graph's free.
  };
  /// From the first byte to the last that a lane's sites of one kind touch, in the host's memory.
  struct hull {
    site_ptr latest;
    host_watch::range bytes;
  };

  [[nodiscard]] bool is_spent(const task_site& site) const;
  [[nodiscard]] bool is_unordered(const task_site& first, const task_site& second) const;
  void follow_flags(const site_bytes& now, const device_allocation& allocation, task_number call);
  void publish(const task_site& flag, std::uint64_t task_lane::* mark = &task_lane::published);
  void check_site(const site_bytes& now, const device_allocation& allocation);
  void remember(const site_bytes& now, const device_allocation& allocation);
  void sweep();

  const device_memory& memory_;
  std::function<void(const task_race&)> report_;
  std::unordered_map<std::uint64_t, history> histories_;  ///< By the allocation's serial number.
  std::map<std::tuple<std::uint64_t, const task_lane*, bool>, hull> hulls_;
  /// A graph's memory keeps its place for the next launch, even after its free.
  std::unordered_map<std::uint64_t, site_ptr> freed_;
  std::uint64_t batch_ = 0;
  task_number oldest_unfinished_ = 0;
  /// A kernel has polled a flag. It may have learnt of all that the host had waited for by this
  /// call.
  task_number waits_published_ = 0;
  std::size_t entries_added_ = 0;  ///< Since the last sweep.
  std::size_t entries_kept_ = 0;   ///< By the last sweep.
};

}  // namespace scanlab::emulator
