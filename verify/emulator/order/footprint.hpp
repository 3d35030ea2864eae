// Exactly which bytes of global memory a task reads and writes, and from which line.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "verify/emulator/observer.hpp"
#include "verify/emulator/order/task.hpp"

namespace scanlab::emulator {

/// A bit for each byte of a page.
struct byte_mask {
  static constexpr std::size_t page_bytes = 4096;
  std::array<std::uint64_t, page_bytes / 64> words{};

  void add(std::size_t first, std::size_t end);
  /// False if that leaves nothing.
  bool remove(const byte_mask& other);
  [[nodiscard]] std::optional<std::size_t> first_in_both(const byte_mask& other) const;
  [[nodiscard]] std::size_t first() const { return first_in_both(*this).value_or(0); }
};

enum class use : std::uint8_t {
  read,
  write,
  poll,    ///< A volatile or atomic load: a look at a flag that another may set at any time.
  signal,  ///< A volatile or atomic store, or an atomic that includes the host in its scope.
  update,  ///< Any other atomic.
};

/// The accesses of one kind that a task makes to one allocation from one line.
struct task_site {
  task_ptr by;
  use how = use::read;
  source_place place;       ///< In a kernel. Its module may be gone by the time of a report.
  bool is_early = false;    ///< Before its block waited for the kernel that it overlaps.
  bool is_late = false;     ///< After its block let the next kernel start.
  bool is_fenced = false;   ///< The kernel has a fence or a release.
  bool may_spin = false;    ///< The kernel has a loop that polls.
  bool has_paused = false;  ///< The host has run since the kernel began.
  std::uint64_t batch = 0;  ///< Counts the footprints that have been checked.
};

struct site_bytes {
  std::shared_ptr<task_site> site;
  device_address allocation = 0;
  std::uint64_t serial = 0;
  std::map<std::size_t, byte_mask> pages;

  void add(std::size_t offset, std::size_t size);

 private:
  std::size_t last_page_ = SIZE_MAX;
  byte_mask* last_mask_ = nullptr;
};

/// It observes a launch. Copies, fills and the host add their ranges themselves.
class task_footprint final : public observer {
 public:
  explicit task_footprint(task_ptr of) : task_(std::move(of)) {}

  void add(const device_allocation& allocation, device_address first, std::size_t size, use how);
  /// All since the last call, in the order of each site's first access.
  std::vector<std::unique_ptr<site_bytes>> take();

  void on_launch_begin(const launch_view& launch) override;
  void on_launch_resume(const launch_view& /*launch*/) override { has_paused_ = true; }
  void on_block_begin(const block_view& block) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  void on_fence(const warp_view& warp, const ptx_instruction& fence, lane_mask lanes) override;
  void on_grid_dependency(const warp_view& warp, bool waits) override;

 private:
  struct block_phase {
    bool is_early = false;
    bool is_late = false;
  };
  /// The allocation's serial number, the kind, the phase, and the line.
  using site_key = std::tuple<std::uint64_t, use, bool, bool, const void*>;

  site_bytes& bytes_of(const device_allocation& allocation, use how, block_phase phase,
                       const ptx_instruction* instruction);

  task_ptr task_;
  const ptx_kernel* kernel_ = nullptr;
  std::vector<std::unique_ptr<site_bytes>> sites_;
  std::map<site_key, site_bytes*> by_key_;
  std::vector<site_bytes*> by_instruction_;  ///< The last that each one used.
  std::vector<block_phase> phases_;          ///< By the block's slot.
  bool may_spin_ = false;
  bool has_paused_ = false;
  bool is_fenced_ = false;
  bool is_fenced_for_host_ = false;
};

}  // namespace scanlab::emulator
