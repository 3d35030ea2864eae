#include "verify/emulator/runtime/shared_memory.hpp"

#include <unistd.h>

#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// Closing more than this at every launch would cost more than a small kernel does.
constexpr std::size_t most_allocations = 16;
constexpr std::size_t most_bytes = std::size_t{1} << 20;

/// A page that registered memory only partly fills holds the program's other data, and ours. So may
/// any of its pages, if the program frees it and forgets to unregister it. Such memory is closed
/// only where work is known to use it. A single whole page is how scanlab's own library has flags.
bool must_stay_open(const device_allocation& allocation) {
  const auto page = static_cast<std::size_t>(getpagesize());
  return allocation.kind == allocation_kind::registered &&
         (allocation.address % page != 0 || allocation.size != page);
}

bool on_touch(const host_watch::touch& access) {
  bool goes_on = false;
  between_calls([&](context& state) { goes_on = state.shared_memory.touched(access); });
  return goes_on;
}

}  // namespace

task_ptr& this_threads_host_function() {
  thread_local task_ptr running;
  return running;
}

shared_memory_watch::shared_memory_watch(context& state) : state_(state) {
  state.gpu.add_observer(*this);
}

bool shared_memory_watch::is_watched() {
  if (all_.empty()) return true;
  if (!state_.chosen.checks) return false;
  if (!obstacle_) {
    obstacle_ = host_watch::start(on_touch);
    if (*obstacle_ != nullptr)
      state_.report.note(std::string("races with the host are not checked, as ") + *obstacle_);
  }
  return *obstacle_ == nullptr;
}

bool shared_memory_watch::lets_work_wait() {
  return is_watched() && all_.size() <= most_allocations && bytes_ <= most_bytes &&
         staying_open_ == 0 && !host_watch::is_held_open();
}

void shared_memory_watch::watch(bool afresh) {
  if (all_.empty() || !obstacle_ || *obstacle_ != nullptr) return;
  std::vector<host_watch::range> ranges;
  if (state_.work.has_pending()) {
    for (const auto& [address, whole] : all_) ranges.push_back(whole);
  } else {
    ranges = state_.work.checker.exposed();
  }
  host_watch::watch(std::move(ranges), afresh);
}

bool shared_memory_watch::touched(const host_watch::touch& access) {
  work_queue& work = state_.work;
  const task_ptr& function = this_threads_host_function();
  const device_allocation* allocation = state_.memory().find(access.address);
  task_ptr by = function;
  if (allocation != nullptr && access.size > 0) {
    // A host function may tell the program of this access, in ways that we cannot see.
    if (function) function->waited_at = work.next_number();
    if (!function) by = work.host_task(task_kind::host_access, access.where);
    task_footprint bytes(by);
    const std::size_t room = allocation->address + allocation->size - access.address;
    bytes.add(*allocation, access.address, std::min(access.size, room),
              access.writes ? use::write : use::read);
    work.check(bytes);
  }
  // The host has had the old value. It may be polling, so the work cannot wait any longer.
  if (!function) work.run_after_access(by, access.writes);
  allocation = state_.memory().find(access.address);
  return (work.has_pending() && !function) ||
         (allocation != nullptr && work.checker.is_exposed(*allocation, access.address));
}

void shared_memory_watch::on_allocate(const device_allocation& allocation) {
  if (!allocation.host_visible()) return;
  const std::size_t grain = allocation.kind == allocation_kind::registered ? 1 : getpagesize();
  const device_address end = allocation.address + round_up(allocation.size, grain);
  all_[allocation.address] = {allocation.address, end, /*sees_reads=*/true};
  host_watch::add_memory(allocation.address, end);
  bytes_ += allocation.size;
  staying_open_ += must_stay_open(allocation);
}

void shared_memory_watch::on_free(const device_allocation& allocation) {
  if (all_.erase(allocation.address) == 0) return;
  host_watch::remove_memory(allocation.address, allocation.address + allocation.size);
  bytes_ -= allocation.size;
  staying_open_ -= must_stay_open(allocation);
}

}  // namespace scanlab::emulator::runtime
