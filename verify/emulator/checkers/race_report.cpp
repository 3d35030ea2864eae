#include "verify/emulator/checkers/race_report.hpp"

#include "verify/emulator/checkers/access_history.hpp"
#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/library_exceptions.hpp"
#include "verify/emulator/checkers/race_copies.hpp"
#include "verify/emulator/checkers/race_index.hpp"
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
    "own; if they were meant to have one, check that the index does not overflow. If the threads "
    "are meant to take turns, put a barrier between the turns."};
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
    "makes the access, put __syncthreads() after the wait. For a copy that was given a "
    "cuda::barrier, call its arrive_and_wait(). cp.async.bulk.wait_group waits only for bulk "
    "copies."};
constexpr diagnosis no_mbarrier_wait{
    finding_kind::missing_wait,
    "The copy signals a barrier in shared memory, and is complete only for threads that have "
    "waited "
    "on that barrier. __syncthreads() does not wait for a copy.",
    "Wait on the copy's barrier before the access: arrive_and_wait() of a cuda::barrier, or "
    "mbarrier.try_wait in a loop, for the right phase. Or let one thread wait, and put "
    "__syncthreads() after that."};
constexpr diagnosis no_bulk_wait{
    finding_kind::missing_wait,
    "A bulk copy runs on its own until its thread waits for its bulk group. cp.async.wait_all does "
    "not do that, and cp.async.bulk.wait_group.read waits only until the source has been read.",
    "Run cp.async.bulk.commit_group and cp.async.bulk.wait_group 0 before the access. If another "
    "thread makes the access, put __syncthreads() after the wait."};
constexpr diagnosis no_proxy_fence{
    finding_kind::missing_proxy_fence,
    "A bulk copy reaches memory by another path than ordinary stores do. Barriers and "
    "__threadfence() do not order the two paths, so the copy may read the old bytes.",
    "After the write, and before the barrier, let each writing thread run fence.proxy.async: "
    "cuda::ptx::fence_proxy_async()."};
constexpr diagnosis read_only_cache{
    finding_kind::read_only_data_written,
    "The read goes through the read-only cache, as __ldg() and a const __restrict__ pointer do. No "
    "barrier or fence refreshes that cache, so it may miss a write from the same launch.",
    "Read it without __ldg(), through a pointer that is not __restrict__. Or write to a second "
    "array."};
constexpr const char* wrapped_why =
    "The two threads mean different places, but the index is computed in 32 bits. It wraps around "
    "at 2^32, and so comes out the same for both.";
constexpr const char* wrapped_mend =
    "Compute the index in 64 bits: cast one factor to std::size_t before multiplying. Then check "
    "it against the length of the array.";
constexpr const char* volatile_why =
    " volatile only makes each access happen: it orders nothing, and makes no update atomic.";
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
  // A volatile `*count += 1` shows as a race between its load and its store.
  const ptx_instruction* first = found.sites[found.first].instruction;
  const ptx_instruction* second = found.access.instruction;
  if (found.flow.use_of(*first).update == second || found.flow.use_of(*second).update == first) {
    return true;
  }
  if (found.access.kind != access_kind::store || !on_one_line(found)) return false;
  if (found.first.writes()) return true;
  // In `*count += 1` the race that shows first is one lane's read against another's write.
  for (const unsigned lane : each_lane(found.access.lanes & ~lane_bit(found.lane))) {
    if (found.access.addresses[lane] == found.access.addresses[found.lane]) return true;
  }
  return false;
}

bool is_unfinished_copy(const race& found) {
  return found.first.in_flight() ||
         (found.order.landed_at_mbarrier(found.first) &&
          found.order.kinship_of(found.first, found.second) != kinship::grid);
}

const diagnosis& wait_that_is_missing(const race& found) {
  const copy_kind kind = kind_of_copy(*found.sites[found.first].instruction);
  if (kind == copy_kind::bulk_out) return no_bulk_wait;
  return kind == copy_kind::bulk_in || !found.first.in_flight() ? no_mbarrier_wait : no_wait;
}

/// What a flag between two blocks lacks, if its scope or its release is at fault.
const diagnosis* fault_of_flag(const race& found, const flag_signal& signal) {
  if (signal.had_wide_release) {
    if (found.sites[signal.read].scope == thread_scope::block) return &narrow_fence;
    const bool others_wait = signal.read.thread() / warp_size != found.warp.index;
    return others_wait ? &not_passed_on : nullptr;
  }
  // CUB's flags have device scope. Its __threadfence_block() is a pause, not a release.
  const bool is_cubs =
      is_library_code(*found.warp.block->launch->kernel, *found.sites[signal.write].instruction);
  return is_cubs ? &no_release : &narrow_fence;
}

/// A flag between the two accesses that was probably meant to order them.
std::optional<flag_signal> signal_between(const race& found) {
  const std::optional<flag_signal> signal =
      found.flags.signal_after(found.first, found.warp, found.lane);
  if (!signal || is_unfinished_copy(found)) return std::nullopt;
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
  if (is_unfinished_copy(found)) return wait_that_is_missing(found);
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
  if (signal && kin == kinship::grid) {
    if (const diagnosis* fault = fault_of_flag(found, *signal)) return *fault;
  }
  if (has_two_writers(found)) return two_writers;
  if (kin == kinship::grid) {
    return found.first.strong() != found.second.strong() ? one_side_plain : between_blocks;
  }
  return kin == kinship::block ? no_barrier : lockstep;
}

finding_step step_at(const race& found, access_stamp stamp, std::string action) {
  return step_of(thread_of(found, stamp), *found.sites[stamp].instruction, std::move(action));
}

finding_step access_step(const race& found, access_stamp stamp, const memory_place& place) {
  const access_site& site = found.sites[stamp];
  const char* verb = stamp.writes() ? "writes" : "reads";
  if (site.asynchronous) verb = stamp.writes() ? "starts a copy to" : "starts a copy from";
  if (site.kind == access_kind::atomic) verb = "updates";
  const char* manner = site.order == memory_order::weak ? "" : " atomically";
  if (site.order == memory_order::volatile_) manner = " (volatile)";
  if (site.read_only) manner = " through the read-only cache";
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

finding explain_unordered(const race& found) {
  const std::optional<flag_signal> signal = signal_between(found);
  const diagnosis& cause = diagnose(found, signal);
  finding told = tell(found, cause, signal);
  if (index_wrapped(found)) {
    told.why = wrapped_why;
    told.mend = wrapped_mend;
  } else if (&cause != &lockstep &&
             (found.sites[found.first].is_volatile() || found.sites[found.second].is_volatile())) {
    told.why += volatile_why;
  }
  return told;
}

}  // namespace

thread_id thread_of(const race& found, access_stamp stamp) {
  const launch_shape& shape = found.warp.block->launch->shape;
  return {shape.grid.point(found.order.block_at(stamp.time())), shape.block.point(stamp.thread())};
}

finding explain(const race& found, race_cause cause) {
  if (cause == race_cause::same_value) return tell(found, one_value, std::nullopt);
  if (cause == race_cause::read_only_cache) return tell(found, read_only_cache, std::nullopt);
  if (cause == race_cause::no_proxy_fence) return tell(found, no_proxy_fence, std::nullopt);
  return explain_unordered(found);
}

}  // namespace scanlab::emulator
