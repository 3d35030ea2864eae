// Values that nothing has set. Copying one is harmless, so it is followed through memory and
// registers, and reported only where it does harm: where it decides a branch, forms an address, is
// printed, starts a sum in global memory, or ends up in a result.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/checkers/stale_reads.hpp"
#include "verify/emulator/checkers/suite.hpp"
#include "verify/emulator/checkers/unset_origins.hpp"
#include "verify/emulator/checkers/unset_registers.hpp"

namespace scanlab::emulator {

/// What outlives a launch. Launches that overlap have a checker each, and share this.
struct unset_memory {
  unset_origins origins;
  std::unordered_map<std::uint64_t, unset_bytes> allocations;  ///< By serial number.
};

class unset_checker final : public observer {
 public:
  unset_checker(finding_log& log, stale_reads& stale, unset_memory& memory)
      : log_(log), stale_(stale), origins_(memory.origins), allocations_(memory.allocations) {}

  /// From now on all memory that exists counts as set.
  void forget_memory() { allocations_.clear(); }
  void require_set(const device_allocation& allocation, std::size_t offset, std::size_t size,
                   std::string_view name, item_layout items);

  // The host's side, in unset_host.cpp.
  void on_allocate(const device_allocation& allocation) override;
  void on_free(const device_allocation& allocation) override;
  void on_host_write(const device_allocation& to, std::size_t offset, std::size_t size) override;
  void on_host_read(const device_allocation& from, std::size_t offset, std::size_t size) override;
  void on_host_copy(const device_allocation& to, std::size_t to_offset,
                    const device_allocation& from, std::size_t from_offset,
                    std::size_t size) override;
  void on_launch_end(const launch_view& launch, bool completed) override;

  void on_launch_begin(const launch_view& launch) override;
  void on_launch_resume(const launch_view& launch) override {
    origins_.begin_launch(*launch.kernel);
  }
  void on_block_begin(const block_view& block) override;
  void on_instruction(const warp_view& warp, const ptx_instruction& instruction, lane_mask present,
                      lane_mask active) override;
  void on_call(const warp_view& warp, const ptx_function& callee, lane_mask lanes) override;
  void on_return(const warp_view& warp, const ptx_function& callee, lane_mask lanes) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  void on_collective(const warp_view& warp, const warp_collective& collective) override;
  void on_division_by_zero(const warp_view& warp, const ptx_instruction& division,
                           lane_mask lanes) override;
  void on_print(const warp_view& warp, const memory_access& printed) override;

 private:
  struct warp_shadow {
    unset_registers registers;
    unset_bytes stacks;  ///< The lanes' stacks, interleaved.
    /// By origin: where each lane last read global memory that nothing had written.
    std::unordered_map<std::uint16_t, per_lane<device_address>> unwritten_reads;
  };

  /// An access, with the record of its memory and each lane's place in that.
  struct shadowed_access {
    const warp_view& warp;
    const memory_access& access;
    unset_registers& registers;
    unset_bytes& memory;
    const per_lane<std::size_t>& offsets;
    lane_mask unset_lanes = 0;  ///< Those whose bytes have an unset bit.
  };

  unset_bytes& shadow_of(const device_allocation& allocation);
  unset_bytes& locate(const warp_view& warp, const memory_access& access,
                      per_lane<std::size_t>& offsets);
  shadowed_access shadow(const warp_view& warp, const memory_access& access,
                         per_lane<std::size_t>& offsets);
  static bool was_set_by_host(const shadowed_access& at, unsigned lane, std::uint32_t skip,
                              std::uint32_t size);
  void drop_doubtful_results(const warp_view& warp, const ptx_instruction& instruction,
                             unsigned lane);
  bool adds_in_place(const shadowed_access& at, unsigned lane, const unset_part& value);
  void report_stored(const shadowed_access& at, unsigned lane, const unset_part& value);
  unset_part value_to_store(const shadowed_access& at, unsigned lane, const ptx_operand& source);
  unset_part read(const shadowed_access& at, unsigned lane, std::uint32_t skip, std::uint32_t size);
  void load(const shadowed_access& at);
  void store(const shadowed_access& at);
  void update(const shadowed_access& at);
  void copy(const shadowed_access& at);
  void check_use(finding_kind kind, const warp_view& warp, const ptx_instruction& instruction,
                 const ptx_operand& operand, lane_mask lanes);
  void note_exposure(const device_allocation* allocation);
  void report_computed(const device_allocation& allocation, std::size_t offset,
                       const char* how_it_arrives);

  finding_log& log_;
  stale_reads& stale_;
  unset_origins& origins_;
  std::unordered_map<std::uint64_t, unset_bytes>& allocations_;
  code_flow flow_;
  std::vector<unset_bytes> shared_;  ///< By the block's slot.
  std::vector<warp_shadow> warps_;
  /// Managed and pinned allocations to which this launch has stored unset values.
  std::vector<const device_allocation*> exposed_;
  /// By serial number, as of this launch's first sum into an unset part of the allocation.
  std::unordered_map<std::uint64_t, bool> starts_unset_;

  /// The unset words of an asynchronous copy, between its load and its store.
  struct copied_word {
    unsigned lane = 0;
    std::uint32_t skip = 0;
    unset_part part;
  };
  std::vector<copied_word> copied_;
};

}  // namespace scanlab::emulator
