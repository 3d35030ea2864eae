// Events: a point in a stream, for which the host or another stream can wait.
#include <algorithm>

#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// The event takes its place in the stream at once, and its time when the stream gets there.
operation event_record(context& state, cudaEvent_t handle) {
  const auto enqueue = [&state, handle, where = call_stack::here()](stream_order& in) {
    const auto time = std::make_shared<std::chrono::steady_clock::time_point>();
    const auto stamp = [time](const task_ptr&) -> std::unique_ptr<ongoing> {
      *time = std::chrono::steady_clock::now();
      return nullptr;
    };
    if (in.clock.was_waited_for()) {
      stamp(nullptr);
    } else {
      state.work.submit(in, {.kind = task_kind::event, .where = where}, stamp);
    }
    if (!state.streams.events.contains(handle)) return;
    event& mark = state.streams.events.at(handle);
    mark.time = time;
    mark.after = in.clock;
  };
  return {cudaGraphNodeTypeEventRecord, enqueue};
}

operation event_wait(context& state, cudaEvent_t handle) {
  return {cudaGraphNodeTypeWaitEvent, [&state, handle](stream_order& in) {
            if (state.streams.events.contains(handle))
              in.clock.add(state.streams.events.at(handle).after);
          }};
}

/// Inside a capture, waiting forks or joins a stream.
void wait_in_stream(context& state, cudaEvent_t handle, cudaStream_t stream) {
  const event& mark = state.streams.events.at(handle);
  const auto source = mark.captured_in.lock();
  const auto own = state.streams.capture_for_work(stream);
  if (source == nullptr) {
    if (own != nullptr && mark.time) spoil(*own, cudaErrorStreamCaptureIsolation);
    if (own == nullptr) state.streams.submit(stream, event_wait(state, handle));
    return;
  }
  if (own != nullptr && own != source) spoil(*own, cudaErrorStreamCaptureMerge);
  const cudaStream_t name = state.streams.resolve(stream);
  if (name == cudaStreamLegacy) spoil(*source, cudaErrorStreamCaptureImplicit);
  capture_clock& clock = source->members[name];
  for (const auto& [other, count] : mark.follows) clock[other] = std::max(clock[other], count);
}

event uncaptured_event(context& state, cudaEvent_t handle) {
  const event& mark = state.streams.events.at(handle);
  if (const auto active = mark.captured_in.lock()) spoil(*active, cudaErrorCapturedEvent);
  return mark;
}

}  // namespace

void record_event(context& state, cudaEvent_t handle, cudaStream_t stream) {
  event& mark = state.streams.events.at(handle);
  const auto active = state.streams.capture_for_work(stream);
  mark.captured_in = active;
  if (active == nullptr) return state.streams.submit(stream, event_record(state, handle));
  mark.follows = active->members[state.streams.resolve(stream)];
}

extern "C" {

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
  return device_call([&](context& state) { record_event(state, handle, stream); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream, unsigned flags) {
  return device_call([&](context& state) {
    if (flags != cudaEventRecordExternal) return record_event(state, handle, stream);
    state.streams.events.at(handle);
    state.streams.submit(stream, event_record(state, handle));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t handle, unsigned flags) {
  return device_call([&](context& state) {
    if (flags != cudaEventWaitExternal) return wait_in_stream(state, handle, stream);
    state.streams.events.at(handle);
    state.streams.submit(stream, event_wait(state, handle));
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return device_call([&](context& state) {
    const event mark = uncaptured_event(state, handle);
    state.streams.forbid_strict_capture();
    state.work.wait_for(mark.after);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
  return device_call([&](context& state) {
    const event mark = uncaptured_event(state, handle);
    state.streams.forbid_strict_capture();
    require(state.work.query(mark.after), cudaErrorNotReady);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return device_call([&](context& state) {
    const std::array marks{uncaptured_event(state, start), uncaptured_event(state, end)};
    task_clock both;
    for (const event& mark : marks) {
      require(mark.time && (mark.flags & cudaEventDisableTiming) == 0,
              cudaErrorInvalidResourceHandle, "an event has no recorded time");
      both.add(mark.after);
    }
    require(state.work.query(both), cudaErrorNotReady,
            "the host has not waited for the events. Call cudaEventSynchronize first");
    deref(milliseconds) =
        std::chrono::duration<float, std::milli>(*marks[1].time - *marks[0].time).count();
    state.report.note("events time the emulator, which says nothing about a GPU's speed");
  });
}

}  // extern "C"
}  // namespace scanlab::emulator::runtime
