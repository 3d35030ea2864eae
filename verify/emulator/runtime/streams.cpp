// Streams and events, and the rules of stream capture.
#include "verify/emulator/runtime/streams.hpp"

#include <algorithm>
#include <utility>

#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

constexpr int least_priority = 0;
constexpr int greatest_priority = -5;

/// A number that no other thread's default stream, and no created stream, has.
cudaStream_t this_threads_stream() {
  thread_local char marker;
  return reinterpret_cast<cudaStream_t>(&marker);
}

[[noreturn]] void spoil(capture& active, cudaError_t error) {
  active.invalidated = true;
  throw cuda_error(error, "a stream is being captured into a graph, and the capture is now spoilt");
}

void record(context& state, cudaEvent_t handle, cudaStream_t stream) {
  event& mark = state.streams.events.at(handle);
  const auto active = state.streams.capture_for_work(stream);
  mark.captured_in = active;
  if (active != nullptr) {
    mark.follows = active->members[state.streams.resolve(stream)];
  } else {
    mark.time = std::chrono::steady_clock::now();
  }
}

/// Outside a capture the event has already happened. Inside one, waiting forks or joins a stream.
void wait_for(context& state, const event& mark, cudaStream_t stream) {
  const auto source = mark.captured_in.lock();
  const auto own = state.streams.capture_for_work(stream);
  if (source == nullptr) {
    if (own != nullptr && mark.time) spoil(*own, cudaErrorStreamCaptureIsolation);
    return;
  }
  if (own != nullptr && own != source) spoil(*own, cudaErrorStreamCaptureMerge);
  const cudaStream_t name = state.streams.resolve(stream);
  if (name == cudaStreamLegacy) spoil(*source, cudaErrorStreamCaptureImplicit);
  capture_clock& clock = source->members[name];
  for (const auto& [other, count] : mark.follows) clock[other] = std::max(clock[other], count);
}

const event& finished_event(context& state, cudaEvent_t handle) {
  const event& mark = state.streams.events.at(handle);
  if (const auto active = mark.captured_in.lock()) spoil(*active, cudaErrorCapturedEvent);
  return mark;
}

}  // namespace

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

void stream_set::submit(cudaStream_t handle, operation work) {
  const auto active = capture_for_work(handle);
  if (active == nullptr) return work.run();
  const cudaStream_t name = resolve(handle);
  ++active->members[name][name];
  active->operations.push_back(std::move(work));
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
  require(joined == active->operations.size(), cudaErrorStreamCaptureUnjoined,
          "a forked stream has work that the first stream never waited for");
  made.operations = std::move(active->operations);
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
        state.streams.created.add({flags, std::clamp(priority, greatest_priority, least_priority)});
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
  return cudaStreamCreateWithPriority(handle, flags, least_priority);
}

cudaError_t cudaStreamCreate(cudaStream_t* handle) {
  return cudaStreamCreateWithFlags(handle, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return device_call([&](context& state) { state.streams.created.remove(handle); });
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
    state.report.flush_kernel_output();
  });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) { return cudaStreamSynchronize(handle); }

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t mark, unsigned flags) {
  return device_call([&](context& state) {
    const event& awaited = state.streams.events.at(mark);
    if (flags != cudaEventWaitExternal) wait_for(state, awaited, handle);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* data) {
  return device_call([&](context& state) {
    require(function != nullptr);
    const auto call = [=, &state] {
      state.report.flush_kernel_output();
      function(data);
    };
    state.streams.submit(handle, {cudaGraphNodeTypeHost, call});
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return device_call([&](context& state) {
    require(callback != nullptr && flags == 0);
    state.streams.forbid_capture(handle);
    state.report.flush_kernel_output();
    callback(handle, cudaSuccess, data);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* handle, unsigned flags) {
  return device_call([&](context& state) {
    require((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) ==
            0);
    deref(handle) = state.streams.events.add({flags});
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* handle) {
  return cudaEventCreateWithFlags(handle, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t handle) {
  return device_call([&](context& state) { state.streams.events.remove(handle); });
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream) {
  return device_call([&](context& state) { record(state, handle, stream); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream, unsigned flags) {
  return device_call([&](context& state) {
    if (flags != cudaEventRecordExternal) return record(state, handle, stream);
    const auto stamp = [&state, handle] {
      state.streams.events.at(handle).time = std::chrono::steady_clock::now();
    };
    state.streams.submit(stream, {cudaGraphNodeTypeEventRecord, stamp});
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return device_call([&](context& state) {
    finished_event(state, handle);
    state.report.flush_kernel_output();
  });
}

cudaError_t cudaEventQuery(cudaEvent_t handle) { return cudaEventSynchronize(handle); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return device_call([&](context& state) {
    const auto time_of = [&](cudaEvent_t handle) {
      const event& mark = finished_event(state, handle);
      if (!mark.time || (mark.flags & cudaEventDisableTiming) != 0) {
        throw cuda_error(cudaErrorInvalidResourceHandle, "an event has no recorded time");
      }
      return *mark.time;
    };
    deref(milliseconds) =
        std::chrono::duration<float, std::milli>(time_of(end) - time_of(start)).count();
    state.report.note("events time the emulator, which says nothing about a GPU's speed");
  });
}

}  // extern "C"
}  // namespace scanlab::emulator::runtime
