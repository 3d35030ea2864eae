// Streams: which wait for which, and the rules of stream capture.
#include "verify/emulator/runtime/streams.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

constexpr int least_priority = 0;
constexpr int greatest_priority = -5;

/// A number that no other thread's default stream, and no created stream, has.
cudaStream_t this_threads_stream() {
  static std::atomic<std::uintptr_t> next = std::uintptr_t{1} << 40U;
  thread_local const std::uintptr_t own = next++;
  return reinterpret_cast<cudaStream_t>(own);
}

bool is_blocking(const task_lane& lane) {
  return lane.kind == lane_kind::blocking || lane.kind == lane_kind::per_thread;
}

std::shared_ptr<stream_order> new_order(lane_kind kind, std::uint64_t ordinal) {
  const auto lane = std::make_shared<task_lane>(task_lane{kind, ordinal, call_stack::here()});
  return std::make_shared<stream_order>(stream_order{lane});
}

}  // namespace

void spoil(capture& active, cudaError_t error) {
  active.invalidated = true;
  throw cuda_error(error, "a stream is being captured into a graph, and the capture is now spoilt");
}

bool& null_stream_is_per_thread() {
  thread_local bool per_thread = false;
  return per_thread;
}

cudaStreamCaptureMode& thread_capture_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

cudaStream_t stream_set::resolve(cudaStream_t handle) {
  if (handle == nullptr)
    handle = null_stream_is_per_thread() ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamPerThread) return this_threads_stream();
  if (handle != cudaStreamLegacy) created.at(handle);
  return handle;
}

stream stream_set::properties(cudaStream_t handle) {
  return created.contains(resolve(handle)) ? created.at(handle) : stream{};
}

unsigned long long stream_set::id_of(cudaStream_t handle) {
  constexpr int address_bits = 48;
  forbid_capture(handle);
  return resets_ << address_bits | address_of(resolve(handle));
}

template <typename Predicate>
void stream_set::spoil_if(Predicate affected, cudaError_t error) {
  for (const auto& active : captures_) {
    if (affected(*active)) spoil(*active, error);
  }
}

bool stream_set::blocks_legacy(const capture& active) {
  return std::ranges::any_of(active.members, [&](const auto& member) {
    return !created.contains(member.first) || created.at(member.first).flags == cudaStreamDefault;
  });
}

bool stream_set::legacy_is_blocked() {
  return std::ranges::any_of(captures_, [&](const auto& active) { return blocks_legacy(*active); });
}

std::shared_ptr<capture> stream_set::capture_of(cudaStream_t handle) {
  const cudaStream_t name = resolve(handle);
  for (const auto& active : captures_) {
    if (active->members.contains(name)) return active;
  }
  return nullptr;
}

std::shared_ptr<capture> stream_set::capture_for_work(cudaStream_t handle) {
  if (resolve(handle) == cudaStreamLegacy) {
    spoil_if([&](const capture& active) { return blocks_legacy(active); },
             cudaErrorStreamCaptureImplicit);
  }
  auto active = capture_of(handle);
  require(active == nullptr || !active->invalidated, cudaErrorStreamCaptureInvalidated);
  return active;
}

cudaStream_t stream_set::create(stream made) {
  const cudaStream_t handle = created.add(made);
  const bool blocks = made.flags == cudaStreamDefault;
  orders_[handle] =
      new_order(blocks ? lane_kind::blocking : lane_kind::non_blocking, ++streams_created_);
  return handle;
}

void stream_set::destroy(cudaStream_t handle) {
  created.remove(handle);
  orders_.erase(handle);
}

std::shared_ptr<stream_order> stream_set::order_of(cudaStream_t handle) {
  const cudaStream_t name = resolve(handle);
  std::shared_ptr<stream_order>& legacy = orders_[cudaStreamLegacy];
  if (!legacy) legacy = new_order(lane_kind::legacy, 0);
  std::shared_ptr<stream_order>& order = orders_[name];
  if (!order) order = new_order(lane_kind::per_thread, ++threads_seen_);
  return order;
}

/// The legacy stream and the blocking ones wait for each other. A per-thread one is blocking.
void stream_set::join_others(stream_order& order) {
  if (order.lane->kind == lane_kind::legacy) order.clock.add(in_blocking_streams_);
  if (is_blocking(*order.lane)) order.clock.add(orders_[cudaStreamLegacy]->clock);
}

task_clock stream_set::clock_of(cudaStream_t handle) {
  stream_order copy = *order_of(handle);
  join_others(copy);
  return copy.clock;
}

void stream_set::submit(cudaStream_t handle, operation work) {
  if (const auto active = capture_for_work(handle)) {
    const cudaStream_t name = resolve(handle);
    active->nodes.push_back({std::move(work), name, active->members[name]});
    ++active->members[name][name];
    return;
  }
  const std::shared_ptr<stream_order> order = order_of(handle);
  join_others(*order);
  work.enqueue(*order);
  if (is_blocking(*order->lane)) in_blocking_streams_.add(order->clock);
}

void stream_set::begin_capture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  const cudaStream_t name = resolve(handle);
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed);
  require(name != cudaStreamLegacy, cudaErrorStreamCaptureUnsupported,
          "the legacy default stream cannot be captured");
  require(capture_of(handle) == nullptr, cudaErrorIllegalState);
  captures_.push_back(std::make_shared<capture>(
      capture{++captures_begun_, name, mode, std::this_thread::get_id()}));
  captures_.back()->made = graphs.add({});
  captures_.back()->members[name] = {};
}

cudaGraph_t stream_set::end_capture(cudaStream_t handle) {
  const auto active = capture_of(handle);
  require(active != nullptr, cudaErrorIllegalState);
  if (active->origin != resolve(handle)) spoil(*active, cudaErrorStreamCaptureUnmatched);
  std::erase(captures_, active);
  // If the capture fails, the graph is destroyed here.
  graph made = std::exchange(graphs.at(active->made), {});
  require(
      active->mode == cudaStreamCaptureModeRelaxed || active->thread == std::this_thread::get_id(),
      cudaErrorStreamCaptureWrongThread);
  require(!active->invalidated, cudaErrorStreamCaptureInvalidated);
  std::size_t joined = 0;
  for (const auto& [member, count] : active->members[active->origin]) joined += count;
  require(joined == active->nodes.size(), cudaErrorStreamCaptureUnjoined,
          "a forked stream has work that the first stream never waited for");
  made.origin = active->origin;
  made.nodes = std::move(active->nodes);
  graphs.at(active->made) = std::move(made);
  return active->made;
}

void stream_set::forbid_capture(cudaStream_t handle) {
  if (const auto active = capture_for_work(handle)) {
    spoil(*active, cudaErrorStreamCaptureUnsupported);
  }
}

void stream_set::forbid_any_capture() {
  spoil_if([](const capture&) { return true; }, cudaErrorStreamCaptureUnsupported);
}

void stream_set::forbid_strict_capture() {
  const cudaStreamCaptureMode mine = thread_capture_mode();
  if (mine == cudaStreamCaptureModeRelaxed) return;
  const auto forbids = [&](const capture& active) {
    if (active.thread == std::this_thread::get_id()) {
      return active.mode != cudaStreamCaptureModeRelaxed;
    }
    return active.mode == cudaStreamCaptureModeGlobal && mine == cudaStreamCaptureModeGlobal;
  };
  spoil_if(forbids, cudaErrorStreamCaptureUnsupported);
}

void stream_set::clear() {
  created.clear();
  orders_.clear();
  events.clear();
  graphs.clear();
  executables.clear();
  captures_.clear();
  ++resets_;
}

extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* handle, unsigned flags, int priority) {
  return device_call([&](context& state) {
    require(flags == cudaStreamDefault || flags == cudaStreamNonBlocking);
    deref(handle) =
        state.streams.create({flags, std::clamp(priority, greatest_priority, least_priority)});
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
  return cudaStreamCreateWithPriority(handle, flags, least_priority);
}

cudaError_t cudaStreamCreate(cudaStream_t* handle) {
  return cudaStreamCreateWithFlags(handle, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return device_call([&](context& state) { state.streams.destroy(handle); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = least_priority;
  if (greatest != nullptr) *greatest = greatest_priority;
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned* flags) {
  return device_call(
      [&](context& state) { deref(flags) = state.streams.properties(handle).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int* priority) {
  return device_call(
      [&](context& state) { deref(priority) = state.streams.properties(handle).priority; });
}

cudaError_t cudaStreamGetId(cudaStream_t handle, unsigned long long* id) {
  return device_call([&](context& state) { deref(id) = state.streams.id_of(handle); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t handle, int* device) {
  return device_call([&](context& state) {
    state.streams.resolve(handle);
    deref(device) = 0;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return device_call([&](context& state) {
    state.streams.forbid_capture(handle);
    state.streams.forbid_strict_capture();
    state.work.wait_for(state.streams.clock_of(handle));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
  return device_call([&](context& state) {
    state.streams.forbid_capture(handle);
    state.streams.forbid_strict_capture();
    require(state.work.query(state.streams.clock_of(handle)), cudaErrorNotReady);
  });
}

}  // extern "C"
}  // namespace scanlab::emulator::runtime
