#include "verify/emulator/trace/timeline.hpp"

#include <array>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/text.hpp"
#include "verify/emulator/trace/recording.hpp"

namespace scanlab::emulator::trace {

void timeline::add_name(const char* what, track where, const std::string& name) {
  lines_ += formatted(R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})", what,
                      where.process, where.warp, json_string(name)) +
            '\n';
}

void timeline::add_slice(track where, std::uint64_t begin, const std::string& name,
                         const std::string& source) {
  lines_ +=
      formatted(
          R"({{"ph":"X","name":{},"pid":{},"tid":{},"ts":{},"dur":{},"args":{{"source":{}}}}})",
          json_string(name), where.process, where.warp, begin, clock_ - begin,
          json_string(source)) +
      '\n';
}

void timeline::on_launch_begin(const launch_view& launch) {
  kernel_ = short_name(launch.kernel->name);
  launch_begin_ = clock_;
  if (clock_ == 0) add_name("process_name", {}, "launches");
}

void timeline::on_launch_end(const launch_view& /*launch*/, bool completed) {
  if (room_ == 0) return;
  add_slice(
      {}, launch_begin_,
      kernel_ + (completed ? "" : " (failed)") + (is_full() ? " (the trace is cut here)" : ""));
}

void timeline::on_block_begin(const block_view& block) {
  if (is_full()) return;
  block_begins_[block.linear] = clock_;
  add_name("process_name", {block.linear + 1, 0}, formatted("block {}", block.linear));
  for (std::uint32_t warp = 0; warp < block.launch->warps_per_block; ++warp) {
    add_name("thread_name", {block.linear + 1, warp}, formatted("warp {}", warp));
  }
}

void timeline::on_block_end(const block_view& block) {
  const auto began = block_begins_.extract(block.linear);
  if (began.empty()) return;
  for (std::uint32_t warp = 0; warp < block.launch->warps_per_block; ++warp) {
    add_slice({block.linear + 1, warp}, began.mapped(), kernel_);
  }
}

void timeline::on_instruction(const warp_view& /*warp*/, const ptx_instruction& /*instruction*/,
                              lane_mask /*present*/, lane_mask /*active*/) {
  ++clock_;
}

void timeline::on_access(const warp_view& warp, const memory_access& access) {
  if (is_full() || access.space == state_space::local || access.lanes == 0) return;
  constexpr std::array verbs{"load", "store", "atomic"};
  const memory_place place = place_of(warp, access, first_lane(access.lanes));
  add_slice({warp.block->linear + 1, warp.index}, clock_ - 1,
            formatted("{} {} {}", verbs.at(static_cast<std::size_t>(access.kind)), place.space,
                      place.array),
            where(*access.instruction));
}

void timeline::on_barrier_arrive(const warp_view& warp, const barrier_arrival& arrival) {
  if (arrival.waits) waiting_[warp.slot] = {clock_ - 1, arrival.instruction};
}

void timeline::on_barrier_release(const block_view& block, const barrier_release& release) {
  for (const warp_view* warp : block.warps) {
    if (release.released[warp->index] == 0) continue;
    const auto waited = waiting_.extract(warp->slot);
    if (waited.empty() || is_full()) continue;
    const auto [since, barrier] = waited.mapped();
    add_slice({block.linear + 1, warp->index}, since, "barrier", where(*barrier));
  }
}

}  // namespace scanlab::emulator::trace
