// Streams, events and graph capture, as the real runtime has them.
#include <catch2/generators/catch_generators.hpp>

#include "tests/emulator/runtime/support.hpp"

namespace {

struct capture_fixture : device_fixture {
  capture_fixture() {
    REQUIRE(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking) == cudaSuccess);
    REQUIRE(cudaEventCreate(&event) == cudaSuccess);
  }
  ~capture_fixture() {
    cudaEventDestroy(event);
    cudaStreamDestroy(side);
  }

  void begin(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
    REQUIRE(cudaStreamBeginCapture(stream, mode) == cudaSuccess);
  }
  cudaError_t end() { return cudaStreamEndCapture(stream, &graph); }

  void make_wait(cudaStream_t waiting, cudaStream_t awaited) const {
    REQUIRE(cudaEventRecord(event, awaited) == cudaSuccess);
    REQUIRE(cudaStreamWaitEvent(waiting, event) == cudaSuccess);
  }

  /// Destroys the graph first: the executable must not depend on it.
  void replay(int times) {
    cudaGraphExec_t executable = nullptr;
    REQUIRE(cudaGraphInstantiate(&executable, graph) == cudaSuccess);
    REQUIRE(cudaGraphDestroy(graph) == cudaSuccess);
    for (int i = 0; i < times; ++i) REQUIRE(cudaGraphLaunch(executable, stream) == cudaSuccess);
    REQUIRE(cudaStreamSynchronize(stream) == cudaSuccess);
    REQUIRE(cudaGraphExecDestroy(executable) == cudaSuccess);
  }

  cudaStream_t side = nullptr;
  cudaEvent_t event = nullptr;
  cudaGraph_t graph = nullptr;
};

cudaStreamCaptureStatus status_of(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  REQUIRE(cudaStreamIsCapturing(stream, &status) == cudaSuccess);
  return status;
}

void count_call(void* calls) { ++*static_cast<int*>(calls); }

}  // namespace

TEST_CASE_METHOD(capture_fixture, "a stream keeps its flags, and runs host functions") {
  unsigned flags = 0;
  CHECK(cudaStreamGetFlags(side, &flags) == cudaSuccess);
  CHECK(flags == cudaStreamNonBlocking);
  int calls = 0;
  CHECK(cudaLaunchHostFunc(side, count_call, &calls) == cudaSuccess);
  CHECK(cudaStreamSynchronize(side) == cudaSuccess);
  CHECK(cudaStreamQuery(side) == cudaSuccess);
  CHECK(calls == 1);
  CHECK(cudaStreamDestroy(nullptr) == cudaErrorInvalidResourceHandle);
}

TEST_CASE_METHOD(capture_fixture, "only recorded events with timing have a time between them") {
  cudaEvent_t untimed = nullptr;
  float time = -1;
  REQUIRE(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming) == cudaSuccess);
  CHECK(cudaEventQuery(event) == cudaSuccess);
  CHECK(cudaEventElapsedTime(&time, event, event) == cudaErrorInvalidResourceHandle);
  CHECK(cudaEventRecord(event, stream) == cudaSuccess);
  CHECK(cudaEventRecord(untimed, stream) == cudaSuccess);
  CHECK(cudaEventSynchronize(untimed) == cudaSuccess);
  CHECK(cudaEventElapsedTime(&time, event, untimed) == cudaErrorInvalidResourceHandle);
  CHECK(cudaEventElapsedTime(&time, event, event) == cudaSuccess);
  CHECK(time == 0);
  CHECK(cudaEventDestroy(untimed) == cudaSuccess);
}

TEST_CASE_METHOD(capture_fixture, "captured work runs on each replay, and not before") {
  int calls = 0;
  begin();
  CHECK(status_of(stream) == cudaStreamCaptureStatusActive);
  CHECK(cudaMemsetAsync(items, 0, sizeof(int), stream) == cudaSuccess);
  kernels::add(items, 5, 1, 2, 0, stream);
  CHECK(cudaMemcpyAsync(items + 3, items + 1, 4, cudaMemcpyDeviceToDevice, stream) == cudaSuccess);
  CHECK(cudaLaunchHostFunc(stream, count_call, &calls) == cudaSuccess);
  REQUIRE(end() == cudaSuccess);
  CHECK(status_of(stream) == cudaStreamCaptureStatusNone);
  CHECK(fetch() == std::vector{0, 0, 0, 0});
  std::size_t nodes = 0;
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes) == cudaSuccess);
  CHECK(nodes == 4);
  replay(3);
  CHECK(fetch() == std::vector{5, 15, 0, 15});
  CHECK(calls == 3);
}

TEST_CASE_METHOD(capture_fixture, "a stream that waits for a captured event must be joined again") {
  begin();
  make_wait(side, stream);
  CHECK(status_of(side) == cudaStreamCaptureStatusActive);
  kernels::add(items, 1, 1, 4, 0, side);
  SECTION("joined") {
    make_wait(stream, side);
    REQUIRE(end() == cudaSuccess);
    replay(2);
    CHECK(fetch() == std::vector{2, 2, 2, 2});
  }
  SECTION("left") { CHECK(end() == cudaErrorStreamCaptureUnjoined); }
  CHECK(status_of(side) == cudaStreamCaptureStatusNone);
}

TEST_CASE_METHOD(capture_fixture, "a graph can allocate and free") {
  void* scratch = nullptr;
  begin();
  CHECK(cudaMallocAsync(&scratch, bytes, stream) == cudaSuccess);
  CHECK(cudaMemcpyAsync(scratch, items, bytes, cudaMemcpyDeviceToDevice, stream) == cudaSuccess);
  kernels::add(static_cast<int*>(scratch), 7, 1, 3, 0, stream);
  CHECK(cudaMemcpyAsync(items, scratch, bytes, cudaMemcpyDeviceToDevice, stream) == cudaSuccess);
  CHECK(cudaFreeAsync(scratch, stream) == cudaSuccess);
  REQUIRE(end() == cudaSuccess);
  replay(2);
  CHECK(fetch() == std::vector{14, 14, 14, 0});
}

TEST_CASE_METHOD(capture_fixture, "waiting or allocating spoils a capture") {
  void* pointer = nullptr;
  begin();
  SECTION("the stream") {
    CHECK(cudaStreamSynchronize(stream) == cudaErrorStreamCaptureUnsupported);
  }
  SECTION("the device") { CHECK(cudaDeviceSynchronize() == cudaErrorStreamCaptureUnsupported); }
  SECTION("cudaMalloc") { CHECK(cudaMalloc(&pointer, 4) == cudaErrorStreamCaptureUnsupported); }
  SECTION("the legacy stream") {
    CHECK(cudaMemcpy(static_cast<void*>(&pointer), items, 4, cudaMemcpyDeviceToHost) ==
          cudaErrorStreamCaptureImplicit);
  }
  SECTION("a captured event") {
    CHECK(cudaEventRecord(event, stream) == cudaSuccess);
    CHECK(cudaEventSynchronize(event) == cudaErrorCapturedEvent);
  }
  CHECK(status_of(stream) == cudaStreamCaptureStatusInvalidated);
  CHECK(cudaMemsetAsync(items, 0, 4, stream) == cudaErrorStreamCaptureInvalidated);
  CHECK(end() == cudaErrorStreamCaptureInvalidated);
  CHECK(graph == nullptr);
  CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
}

TEST_CASE_METHOD(capture_fixture, "a global capture forbids waiting for other work too") {
  REQUIRE(cudaEventRecord(event, side) == cudaSuccess);
  begin();
  SECTION("a query") { CHECK(cudaEventQuery(event) == cudaErrorStreamCaptureUnsupported); }
  SECTION("a stream") { CHECK(cudaStreamSynchronize(side) == cudaErrorStreamCaptureUnsupported); }
  CHECK(end() == cudaErrorStreamCaptureInvalidated);
}

TEST_CASE_METHOD(capture_fixture, "a graph's allocation is freed before the graph runs again") {
  void* scratch = nullptr;
  begin();
  CHECK(cudaMallocAsync(&scratch, bytes, stream) == cudaSuccess);
  REQUIRE(end() == cudaSuccess);
  const unsigned long long flags = GENERATE(0, int{cudaGraphInstantiateFlagAutoFreeOnLaunch});
  cudaGraphExec_t executable = nullptr;
  cudaGraphExec_t second = nullptr;
  REQUIRE(cudaGraphInstantiate(&executable, graph, flags) == cudaSuccess);
  CHECK(cudaGraphInstantiate(&second, graph) != cudaSuccess);
  CHECK(cudaGraphLaunch(executable, stream) == cudaSuccess);
  CHECK(cudaGraphLaunch(executable, stream) == (flags == 0 ? cudaErrorInvalidValue : cudaSuccess));
  CHECK(cudaFreeAsync(scratch, stream) == cudaSuccess);
  CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
  CHECK(cudaGraphExecDestroy(executable) == cudaSuccess);
  CHECK(cudaGraphDestroy(graph) == cudaSuccess);
}

TEST_CASE_METHOD(capture_fixture, "managed memory keeps its hints, and is attached whole") {
  constexpr std::size_t size = std::size_t{4} << 20;
  constexpr cudaMemLocation gpu{cudaMemLocationTypeDevice, 0};
  void* managed = nullptr;
  REQUIRE(cudaMallocManaged(&managed, size) == cudaSuccess);
  const auto attribute = [&](cudaMemRangeAttribute which, std::size_t part) {
    int value = 9;
    CHECK(cudaMemRangeGetAttribute(&value, sizeof value, which, managed, part) == cudaSuccess);
    return value;
  };
  CHECK(cudaMemAdvise(managed, size / 2, cudaMemAdviseSetPreferredLocation, gpu) == cudaSuccess);
  CHECK(attribute(cudaMemRangeAttributePreferredLocation, size / 2) == 0);
  CHECK(attribute(cudaMemRangeAttributePreferredLocation, size) == cudaInvalidDeviceId);
  CHECK(cudaMemAdvise(managed, size, cudaMemAdviseSetReadMostly, gpu) == cudaSuccess);
  CHECK(attribute(cudaMemRangeAttributeReadMostly, size) == 1);
  CHECK(cudaMemAdvise(managed, size, cudaMemAdviseUnsetReadMostly, gpu) == cudaSuccess);
  CHECK(attribute(cudaMemRangeAttributeReadMostly, size) == 0);
  CHECK(cudaStreamAttachMemAsync(stream, managed) == cudaSuccess);
  CHECK(cudaStreamAttachMemAsync(nullptr, managed) != cudaSuccess);
  CHECK(cudaFree(managed) == cudaSuccess);
}

TEST_CASE_METHOD(capture_fixture, "pinned memory keeps its flags, and a device its pool") {
  void* pinned = nullptr;
  unsigned flags = 0;
  REQUIRE(cudaHostAlloc(&pinned, 4, cudaHostAllocWriteCombined) == cudaSuccess);
  CHECK(cudaHostGetFlags(&flags, pinned) == cudaSuccess);
  CHECK(flags == (cudaHostAllocWriteCombined | cudaHostAllocMapped));
  CHECK(cudaHostGetFlags(&flags, &flags) == cudaErrorInvalidValue);
  CHECK(cudaFreeHost(pinned) == cudaSuccess);
  cudaMemPool_t pool = nullptr;
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0) == cudaSuccess);
  CHECK(cudaDeviceSetMemPool(0, pool) == cudaSuccess);
}

TEST_CASE_METHOD(capture_fixture, "the relaxed mode allows allocation during a capture") {
  void* pointer = nullptr;
  SECTION("of the capture") {
    begin(cudaStreamCaptureModeRelaxed);
    CHECK(cudaMalloc(&pointer, 4) == cudaSuccess);
  }
  SECTION("of the thread") {
    begin();
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    CHECK(cudaThreadExchangeStreamCaptureMode(&mode) == cudaSuccess);
    CHECK(mode == cudaStreamCaptureModeGlobal);
    CHECK(cudaMalloc(&pointer, 4) == cudaSuccess);
    CHECK(cudaThreadExchangeStreamCaptureMode(&mode) == cudaSuccess);
  }
  CHECK(end() == cudaSuccess);
  CHECK(cudaGraphDestroy(graph) == cudaSuccess);
  CHECK(cudaFree(pointer) == cudaSuccess);
}

TEST_CASE_METHOD(capture_fixture, "a capture begins and ends once") {
  CHECK(end() == cudaErrorIllegalState);
  begin();
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaErrorIllegalState);
  CHECK(end() == cudaSuccess);
  CHECK(cudaGraphDestroy(graph) == cudaSuccess);
}

TEST_CASE_METHOD(capture_fixture, "the null stream can be captured only if it is per thread") {
  CHECK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal) ==
        cudaErrorStreamCaptureUnsupported);
  REQUIRE(kernels::capture_null_stream(items, &graph) == cudaSuccess);
  replay(2);
  CHECK(fetch() == std::vector{2, 0, 0, 0});
}
