// All checkers and counters behind one object. While it lives it observes a machine; launch kernels
// on the machine as usual, then ask it what it found.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verify/emulator/checkers/counters.hpp"
#include "verify/emulator/checkers/finding.hpp"
#include "verify/emulator/checkers/stale_hooks.hpp"

namespace scanlab::emulator {

class finding_log;
class machine;

struct check_settings {
  /// Off: only what ends a launch anyway (a bad address, a hang, an assertion) becomes a finding.
  bool checks = true;
  bool counters = false;
  /// Treat volatile accesses as plain ones, as C++ does, and not as relaxed atomics, as PTX does.
  bool strict_volatile = false;
  /// With `checks`: a load may return an older value where the memory model allows it.
  bool stale_reads = true;
  stale_hooks stale;
  /// The command that repeats the run. Each finding carries it.
  std::string replay;
};

/// How a result is divided into items.
struct item_layout {
  std::size_t bytes = 1;
  bool has_padding = false;  ///< Then an item may keep some bytes that were never written.
};

class checker_suite {
 public:
  /// The machine must outlive the suite.
  explicit checker_suite(machine& device, check_settings settings = {});
  checker_suite(const checker_suite&) = delete;
  checker_suite& operator=(const checker_suite&) = delete;
  ~checker_suite();

  /// Call between launches. Memory allocated while the checks were off counts as set.
  void configure(check_settings settings);
  [[nodiscard]] const check_settings& settings() const;
  /// Call when a launch has paused. It keeps its checkers, and the next launch gets others.
  void attach_idle_checkers();
  /// For the checkers that watch a whole program, and not one launch.
  finding_log& log();

  /// Call after the kernels that should have filled this range: an unset item in it is a fault.
  /// Throws invalid_address unless the range is empty or lies in one allocation.
  void require_set(std::uint64_t address, std::size_t bytes, std::string_view name,
                   item_layout items = {});

  /// In order of discovery. A repeat folds into an entry, so the list grows only at its end.
  [[nodiscard]] std::span<const finding> findings() const;
  [[nodiscard]] std::size_t fault_count() const;
  /// Hands the findings over and forgets them: a repeat will be a new finding.
  std::vector<finding> take_findings();
  /// One entry for each kernel, in order of first launch. Counting then starts afresh.
  std::vector<kernel_counters> take_counters();

 private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace scanlab::emulator
