#include "verify/emulator/checkers/race_report.hpp"

#include "verify/emulator/checkers/access_history.hpp"
#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/text.hpp"

namespace scanlab::emulator {
namespace {

struct diagnosis {
  finding_kind kind;
  const char* why;
  const char* mend;
};

constexpr const char* widen_the_scope =
    "Use device scope on both sides: __threadfence() and not __threadfence_block(), atomicAdd() "
    "and not atomicAdd_block(), cuda::thread_scope_device and not cuda::thread_scope_block.";

constexpr diagnosis lockstep{
    finding_kind::warp_lockstep,
    "The two threads are lanes of one warp, and no barrier lies between their accesses. Lanes need "
    "not run in step, and neither volatile nor a shuffle or a vote orders their memory accesses.",
    "Put __syncwarp() or __syncthreads() between the two accesses. If they are on one line, read "
    "into a variable, synchronise, and then write."};
constexpr diagnosis no_barrier{
    finding_kind::missing_barrier,
    "The two threads are in different warps of one block, and no barrier lies between their "
    "accesses, so either may come first.",
    "Put __syncthreads() between the two accesses. If they are on one line, read into a variable, "
    "synchronise, and then write. A loop needs a barrier between its rounds too."};
constexpr diagnosis not_passed_on{
    finding_kind::missing_barrier,
    "Another thread of the second block has waited for the first access, but no barrier passes "
    "that on to this thread.",
    "Put __syncthreads() after the wait, before the other threads go on."};
constexpr diagnosis between_blocks{
    finding_kind::race_between_blocks,
    "The two threads are in different blocks. Blocks run in any order, and __syncthreads() orders "
    "only the threads of one block.",
    "Write to a second array, or split the kernel in two: one launch ends before the next begins. "
    "If this is a flag, make both accesses atomic, with a release and an acquire."};
constexpr diagnosis two_writers{
    finding_kind::conflicting_writes,
    "Several threads write this place from the same line, and nothing orders them. One write "
    "survives and the others are lost.",
    "Combine the values with an atomic such as atomicAdd(), or give each thread a place of its "
    "own. If the threads are meant to take turns, put a barrier between the turns."};
constexpr diagnosis one_side_plain{
    finding_kind::mixed_atomic_access,
    "An atomic is safe only against other atomics. One of these accesses is plain, and nothing "
    "orders the two blocks.",
    "Make both accesses atomic, or move the plain one to another launch. Zero a counter before the "
    "launch, with cudaMemset()."};
constexpr diagnosis different_sizes{
    finding_kind::mixed_atomic_access,
    "Atomic accesses are safe against each other only if they cover exactly the same bytes. These "
    "have different sizes.",
    "Access the place through one type on both sides."};
constexpr diagnosis no_release{
    finding_kind::missing_release,
    "The second access comes after a flag, but no fence lies between the first access and the "
    "setting of that flag. The flag can become visible before the data does.",
    "Put __threadfence() before setting the flag, or store it with cuda::memory_order_release. If "
    "other threads made the first access, put __syncthreads() before that. The reader needs a "
    "fence or an acquire too."};
constexpr diagnosis no_acquire{
    finding_kind::missing_acquire,
    "The flag was set after a fence, but no fence follows the reading of it. The second access can "
    "take effect before the flag is read, or be served from an old line of the cache.",
    "Put __threadfence() after reading the flag, or load it with cuda::memory_order_acquire."};
constexpr diagnosis narrow_fence{
    finding_kind::scope_too_small,
    "A flag lies between the two accesses, but it or one of its fences has block scope, and the "
    "threads are in different blocks.",
    widen_the_scope};
constexpr diagnosis narrow_atomic{
    finding_kind::scope_too_small,
    "Both accesses are atomic, but one has block scope, and the threads are in different blocks.",
    widen_the_scope};
constexpr diagnosis no_wait{
    finding_kind::missing_wait,
    "The copy runs on its own until the thread that started it waits for it. A barrier does not "
    "wait for a copy.",
    "Call __pipeline_commit() and __pipeline_wait_prior(0) before the access. If another thread "
    "makes the access, put __syncthreads() after the wait."};
constexpr diagnosis one_value{
    finding_kind::same_value_writes,
    "Nothing orders the two writes, but here they stored the same value, so either order gives the "
    "same result.",
    "None is needed if the value is always the same. Otherwise let one thread write, or use an "
    "atomic."};

bool on_one_line(const race& found) {
  return where(*found.sites[found.first].instruction) == where(*found.access.instruction);
}

bool has_two_writers(const race& found) {
  if (found.access.kind != access_kind::store || !on_one_line(found)) return false;
  if (found.first.writes()) return true;
  // In `*count += 1` the race that shows first is one lane's read against another's write.
  for (const unsigned lane : each_lane(found.access.lanes & ~lane_bit(found.lane))) {
    if (found.access.addresses[lane] == found.access.addresses[found.lane]) return true;
  }
  return false;
}

/// A flag between the two accesses that was probably meant to order them.
std::optional<flag_signal> signal_between(const race& found) {
  const std::optional<flag_signal> signal = found.flags.signal_after(found.first, found.warp);
  if (!signal || found.first.in_flight()) return std::nullopt;
  if (found.order.kinship_of(found.first, found.second) == kinship::grid) return signal;
  // Within a block a barrier is the usual mend: a volatile word that nobody tests is data, and an
  // atomic is far more often a counter than a flag.
  if (!found.flow.use_of(*found.sites[signal->read].instruction).tested) return std::nullopt;
  const access_site& write = found.sites[signal->write];
  const bool sets_flag = write.kind == access_kind::store ||
                         has_modifier(*write.instruction, ".exch") ||
                         has_modifier(*write.instruction, ".cas");
  const bool is_other_line =
      where(*write.instruction) != where(*found.sites[found.first].instruction);
  const std::uint64_t data =
      location_base(found.warp, found.access.space) + found.access.addresses[found.lane];
  return sets_flag && is_other_line && signal->location != data ? signal : std::nullopt;
}

const diagnosis& diagnose(const race& found, const std::optional<flag_signal>& signal) {
  if (found.first.in_flight()) return no_wait;
  const access_site& first = found.sites[found.first];
  const access_site& second = found.sites[found.second];
  const kinship kin = found.order.kinship_of(found.first, found.second);
  if (found.first.strong() && found.second.strong()) {
    if (!have_one_size(first, second)) return different_sizes;
    if (std::min(first.scope, second.scope) == thread_scope::block) return narrow_atomic;
  }
  if (kin == kinship::grid && found.order.known_in_block(found.first, found.warp)) {
    return not_passed_on;
  }
  if (found.order.awaits_fence(found.first, found.warp)) {
    return found.order.acquired_narrowly(found.warp) ? narrow_fence : no_acquire;
  }
  if (signal && !signal->had_release) return no_release;
  if (signal && kin == kinship::grid) return narrow_fence;
  if (has_two_writers(found)) return two_writers;
  if (kin == kinship::grid) {
    return found.first.strong() != found.second.strong() ? one_side_plain : between_blocks;
  }
  return kin == kinship::block ? no_barrier : lockstep;
}

finding_step step_at(const race& found, access_stamp stamp, std::string action) {
  const launch_shape& shape = found.warp.block->launch->shape;
  const thread_id who{shape.grid.point(found.order.block_at(stamp.time())),
                      shape.block.point(stamp.thread())};
  return step_of(who, *found.sites[stamp].instruction, std::move(action));
}

finding_step access_step(const race& found, access_stamp stamp, const memory_place& place) {
  const access_site& site = found.sites[stamp];
  const char* verb = stamp.writes() ? "writes" : "reads";
  if (site.asynchronous) verb = stamp.writes() ? "starts a copy to" : "starts a copy from";
  if (site.kind == access_kind::atomic) verb = "updates";
  const char* manner = site.order == memory_order::weak ? "" : " atomically";
  if (site.order == memory_order::volatile_) manner = " (volatile)";
  return step_at(found, stamp, formatted("{} {}{}", verb, item_name(place), manner));
}

finding tell(const race& found, const diagnosis& cause, const std::optional<flag_signal>& signal) {
  const memory_place place = place_of(found.warp, found.access, found.lane);
  finding told{.kind = cause.kind, .memory = place, .why = cause.why, .mend = cause.mend};
  told.steps.push_back(access_step(found, found.first, place));
  if (signal && &cause != &narrow_atomic && &cause != &different_sizes) {
    told.steps.push_back(step_at(found, signal->write, "sets a flag"));
    told.steps.push_back(step_at(found, signal->read, "reads the flag"));
  }
  told.steps.push_back(access_step(found, found.second, place));
  return told;
}

}  // namespace

finding explain(const race& found) {
  const std::optional<flag_signal> signal = signal_between(found);
  return tell(found, diagnose(found, signal), signal);
}

finding explain_same_value(const race& found) { return tell(found, one_value, std::nullopt); }

}  // namespace scanlab::emulator
