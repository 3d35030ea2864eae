// The memory that the host shares with the GPU: pinned, managed and registered. While work is in
// flight, the host's accesses to it are watched, and checked as tasks of their own.
#pragma once

#include <map>
#include <optional>

#include "verify/emulator/observer.hpp"
#include "verify/emulator/order/host_watch.hpp"
#include "verify/emulator/order/task.hpp"

namespace scanlab::emulator::runtime {

struct context;

class shared_memory_watch final : public observer {
 public:
  explicit shared_memory_watch(context& state);

  /// False if there is some, and the host's accesses to it go unseen.
  bool is_watched();
  /// Until a kernel has run, nobody knows what it will touch, so all the memory must be watched.
  /// If that is too much, work runs at once.
  bool lets_work_wait();
  /// Call before going back to the program.
  void watch(bool afresh);
  /// Returns whether to go on watching the page.
  bool touched(const host_watch::touch& access);

  [[nodiscard]] bool follows_threads() const override { return false; }
  void on_allocate(const device_allocation& allocation) override;
  void on_free(const device_allocation& allocation) override;

 private:
  context& state_;
  std::map<device_address, host_watch::range> all_;
  std::size_t bytes_ = 0;
  std::size_t staying_open_ = 0;
  std::optional<const char*> obstacle_;  ///< Once known. Null if there is none.
};

/// On the thread of a host function, its task.
task_ptr& this_threads_host_function();

}  // namespace scanlab::emulator::runtime
