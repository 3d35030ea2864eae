// The observer that writes one launch in the Chrome trace format, which Perfetto opens.
//
// A block is a process and a warp is a thread. A "microsecond" is one warp instruction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "verify/emulator/observer.hpp"

namespace scanlab::emulator::trace {

class timeline : public observer {
 public:
  /// `clock` goes on from one launch to the next. `room` is in bytes.
  timeline(std::uint64_t& clock, std::size_t room) : clock_(clock), room_(room) {}

  /// An event a line.
  [[nodiscard]] const std::string& lines() const { return lines_; }

  [[nodiscard]] bool wants_instructions() const override { return true; }
  void on_launch_begin(const launch_view& launch) override;
  void on_launch_end(const launch_view& launch, bool completed) override;
  void on_block_begin(const block_view& block) override;
  void on_block_end(const block_view& block) override;
  void on_instruction(const warp_view& warp, const ptx_instruction& instruction, lane_mask present,
                      lane_mask active) override;
  void on_access(const warp_view& warp, const memory_access& access) override;
  void on_barrier_arrive(const warp_view& warp, const barrier_arrival& arrival) override;
  void on_barrier_release(const block_view& block, const barrier_release& release) override;

 private:
  struct track {
    std::uint64_t process;  ///< 0 for the launches, else the block's number plus 1.
    std::uint32_t warp;
  };

  [[nodiscard]] bool is_full() const { return lines_.size() >= room_; }
  void add_name(const char* what, track where, const std::string& name);
  void add_slice(track where, std::uint64_t begin, const std::string& name,
                 const std::string& source = {});

  std::uint64_t& clock_;
  std::size_t room_;
  std::string kernel_;
  std::uint64_t launch_begin_ = 0;
  std::map<std::uint64_t, std::uint64_t> block_begins_;
  /// By the warp's slot: when it came to the barrier at which it waits.
  std::map<std::uint32_t, std::pair<std::uint64_t, const ptx_instruction*>> waiting_;
  std::string lines_;
};

}  // namespace scanlab::emulator::trace
