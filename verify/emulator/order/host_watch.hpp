// Sees the host's own accesses to pinned and managed memory, by taking away its right to the pages.
//
// An access then faults. The handler opens the page, lets that one instruction run, and tells the
// listener its address. So the host may use other bytes of the same page. Signal handlers belong to
// the whole process, and so does this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "verify/emulator/order/host_lines.hpp"

namespace scanlab::emulator::host_watch {

struct range {
  std::uintptr_t first = 0;
  std::uintptr_t end = 0;
  bool sees_reads = false;  ///< And not only writes.

  bool operator==(const range&) const = default;
};

struct touch {
  std::uintptr_t address = 0;
  std::size_t size =
      0;  ///< Of an instruction, only the first byte is known. 0: nothing was touched.
  bool writes = false;
  call_stack where;
};

/// Called after the access, on its thread. Returns whether to go on watching that page.
using listener = bool (*)(const touch&);

/// Null, or else why the host's accesses cannot be watched in this process.
const char* start(listener tell);

/// Only pages that lie wholly in such memory are ever closed.
void add_memory(std::uintptr_t first, std::uintptr_t end);
void remove_memory(std::uintptr_t first, std::uintptr_t end);

/// Watches these ranges and no others. A page that the listener gave up stays open, unless the
/// ranges have changed or `afresh` is set.
void watch(std::vector<range> ranges, bool afresh);

/// Whether some thread is in a system call on the memory, so that no page can be closed.
bool is_held_open();
/// Whether this thread has an `own_accesses`.
bool is_in_the_emulator();

/// While one lives, this thread's accesses are the emulator's own. The first opens every page.
class own_accesses {
 public:
  own_accesses();
  own_accesses(const own_accesses&) = delete;
  own_accesses& operator=(const own_accesses&) = delete;
  ~own_accesses();
};

/// The kernel of the system does not fault on a closed page, but fails the call. So make one of
/// these around a system call: no page is closed while it lives.
class system_call {
 public:
  system_call() = default;
  system_call(const system_call&) = delete;
  system_call& operator=(const system_call&) = delete;
  ~system_call();

  /// Before the call. It costs next to nothing for memory that is never watched.
  void will_use(const void* buffer, std::size_t size);
  /// After it.
  void used(const void* buffer, std::size_t size, bool writes);
  /// Before a call that sets a signal's handler: the program's own are put back.
  void will_handle(int signal);

 private:
  void hold_open();

  bool holds_ = false;
  std::vector<touch> touches_;
};

/// Calls sigprocmask or its like, but leaves the watch's two signals unblocked. If a thread blocks
/// those, a fault kills it anyway.
int set_mask(void* function, int how, const void* signals, void* before);
/// The same for sigaction, and the signals that are blocked while a handler runs.
int set_action(void* function, int signal, const void* action, void* before);

}  // namespace scanlab::emulator::host_watch
