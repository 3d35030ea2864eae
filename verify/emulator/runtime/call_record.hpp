// What reports need to know of the host's calls: where memory was allocated, and which calls
// failed.
#pragma once

#include <cuda_runtime_api.h>

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "verify/emulator/observer.hpp"
#include "verify/emulator/order/host_lines.hpp"

namespace scanlab::emulator::runtime {

struct context;

/// A hint about a range of managed memory, which only a query ever reads.
struct range_hint {
  device_address first = 0;
  device_address end = 0;
  cudaMemRangeAttribute attribute = cudaMemRangeAttributeReadMostly;
  cudaMemLocation location{};  ///< Invalid once the hint is taken back.
};

struct allocation_record {
  call_stack where;
  unsigned flags = 0;  ///< Of pinned memory.
  bool is_stream_ordered = false;
  std::vector<range_hint> hints;
};

class call_record final : public observer {
 public:
  explicit call_record(context& state);

  /// The first call for an allocation takes the caller's stack.
  allocation_record& of(const device_allocation& allocation);
  [[nodiscard]] call_stack call_that_allocated(const device_allocation& allocation) const;
  void report_leaks();

  /// `returns_error` is false of <<< >>>, whose error only cudaGetLastError can tell.
  void failed(std::string action, std::string cause, bool returns_error, std::string kernel = {});
  /// A program that exits with a failure may well have looked at what a call returned.
  void report_ignored_errors(bool program_fails);

  [[nodiscard]] bool follows_threads() const override { return false; }
  void on_free(const device_allocation& allocation) override;

 private:
  struct failure {
    call_stack where;
    std::string action;
    std::string cause;
    std::string kernel;
    bool returns_error = false;
  };

  void annotate(finding& found) const;

  context& state_;
  std::map<std::uint64_t, allocation_record> allocations_;  ///< By serial number.
  std::deque<std::uint64_t> freed_;
  std::vector<failure> failures_;
  std::uint64_t fetches_before_failures_ = 0;
};

}  // namespace scanlab::emulator::runtime
