// Ten correct programs that overlap copies and kernels. They were written from NVIDIA's
// documentation, without a look at the checker that they test.
//
//   overlaps           lists each program, and how many waits it needs
//   overlaps NAME      runs one, and prints "ok" or "wrong"
//   overlaps NAME N    runs it without its wait number N, which makes it a race
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <latch>
#include <string_view>
#include <thread>
#include <vector>

#include "tests/emulator/programs/support.cuh"

namespace {

constexpr int count = 64;
constexpr int half = count / 2;
constexpr size_t bytes = count * sizeof(unsigned);

int left_out = -1;
bool keeps(int wait) { return wait != left_out; }

// Steps with different keys do not commute, so a result shows the order in which they ran.
__host__ __device__ unsigned step(unsigned value, unsigned key) { return value * 3 + key; }

__global__ void apply_step(const unsigned* in, unsigned* out, unsigned key) {
  out[threadIdx.x] = step(in[threadIdx.x], key);
}

__global__ void add_items(const unsigned* in, unsigned* sums) {
  sums[threadIdx.x] += in[threadIdx.x];
}

void launch_step(cudaStream_t stream, const unsigned* in, unsigned* out, int items, unsigned key) {
  apply_step<<<1, items, 0, stream>>>(in, out, key);
  check(cudaGetLastError());
}

void launch_add(cudaStream_t stream, const unsigned* in, unsigned* sums) {
  add_items<<<1, count, 0, stream>>>(in, sums);
  check(cudaGetLastError());
}

void copy_items(cudaStream_t stream, unsigned* to, const unsigned* from, int items = count) {
  check(cudaMemcpyAsync(to, from, items * sizeof(unsigned), cudaMemcpyDefault, stream));
}

void number_items(unsigned* items, int size, unsigned first = 0) {
  for (int i = 0; i < size; ++i) items[i] = first + i;
}

template <typename Expected>
bool holds(const unsigned* items, int size, Expected expected) {
  bool right = true;
  for (int i = 0; i < size; ++i) right &= items[i] == expected(i);
  return right;
}

// A program that lacks a wait may still have work in flight, which must end before its memory goes.
bool finish(bool right) {
  if (left_out >= 0) check(cudaDeviceSynchronize());
  return right;
}

// Owns a CUDA handle or pointer, and converts to it.
template <typename Handle, auto Release>
class owner {
 public:
  owner() = default;
  owner(const owner&) = delete;
  owner& operator=(const owner&) = delete;
  ~owner() { check(Release(handle_)); }
  operator Handle() const { return handle_; }

 protected:
  Handle handle_{};
};

struct stream : owner<cudaStream_t, cudaStreamDestroy> {
  explicit stream(unsigned flags = cudaStreamNonBlocking) {
    check(cudaStreamCreateWithFlags(&handle_, flags));
  }
};

struct event : owner<cudaEvent_t, cudaEventDestroy> {
  event() { check(cudaEventCreateWithFlags(&handle_, cudaEventDisableTiming)); }
};

struct device_items : owner<unsigned*, cudaFree> {
  device_items() { check(cudaMalloc(&handle_, bytes)); }
};

struct pinned_items : owner<unsigned*, cudaFreeHost> {
  explicit pinned_items(int size = count) {
    check(cudaMallocHost(&handle_, size * sizeof(unsigned)));
  }
};

struct managed_items : owner<unsigned*, cudaFree> {
  explicit managed_items(int size) { check(cudaMallocManaged(&handle_, size * sizeof(unsigned))); }
};

// Makes later work of `waiter` wait for the work that is in `worker` now.
void order_streams(cudaStream_t worker, cudaStream_t waiter) {
  const event done;  // An event may be destroyed while a stream still waits for it.
  check(cudaEventRecord(done, worker));
  check(cudaStreamWaitEvent(waiter, done));
}

// Four chunks pass through two sets of buffers, on a stream each for uploads, kernels and
// downloads. A wait for an event that was never recorded returns at once.
bool double_buffering() {
  constexpr int chunks = 4;
  struct buffers {
    pinned_items staging;
    device_items in, out;
    event uploaded, computed, downloaded;
  };
  const std::array<buffers, 2> sets;
  const pinned_items results(chunks * count);
  const stream uploads, kernels, downloads;
  for (int chunk = 0; chunk < chunks; ++chunk) {
    const buffers& set = sets[chunk % 2];
    if (keeps(0)) check(cudaEventSynchronize(set.uploaded));
    number_items(set.staging, count, chunk * count);

    if (keeps(1)) check(cudaStreamWaitEvent(uploads, set.computed));
    copy_items(uploads, set.in, set.staging);
    check(cudaEventRecord(set.uploaded, uploads));

    if (keeps(2)) check(cudaStreamWaitEvent(kernels, set.uploaded));
    if (keeps(3)) check(cudaStreamWaitEvent(kernels, set.downloaded));
    launch_step(kernels, set.in, set.out, count, 1);
    check(cudaEventRecord(set.computed, kernels));

    if (keeps(4)) check(cudaStreamWaitEvent(downloads, set.computed));
    copy_items(downloads, results + chunk * count, set.out);
    check(cudaEventRecord(set.downloaded, downloads));
  }
  if (keeps(5)) check(cudaStreamSynchronize(downloads));
  return finish(holds(results, chunks * count, [](int i) { return step(i, 1); }));
}

// Two streams work on the halves of one buffer. One event serves every wait, since a wait is for
// the recording that was the latest when the wait was called.
bool fork_and_join() {
  const pinned_items host;
  const device_items items;
  const stream trunk, left, right;
  const event mark;
  number_items(host, count);
  copy_items(trunk, items, host);
  check(cudaEventRecord(mark, trunk));
  if (keeps(0)) check(cudaStreamWaitEvent(left, mark));
  if (keeps(1)) check(cudaStreamWaitEvent(right, mark));

  launch_step(left, items, items, half, 1);
  launch_step(right, items + half, items + half, half, 2);

  check(cudaEventRecord(mark, left));
  if (keeps(2)) check(cudaStreamWaitEvent(trunk, mark));
  check(cudaEventRecord(mark, right));
  if (keeps(3)) check(cudaStreamWaitEvent(trunk, mark));
  launch_step(trunk, items, items, count, 3);
  copy_items(trunk, host, items);
  check(cudaEventRecord(mark, trunk));
  if (keeps(4)) check(cudaEventSynchronize(mark));
  return finish(holds(host, count, [](int i) { return step(step(i, i < half ? 1 : 2), 3); }));
}

// The legacy stream waits for every blocking stream, and they wait for it. By "Stream
// synchronization behavior", the per-thread default stream is a blocking stream too.
bool default_streams() {
  const pinned_items host;
  const device_items items;
  const stream blocking(cudaStreamDefault), non_blocking;
  unsigned steps = 0;
  const auto next_step = [&](cudaStream_t on) { launch_step(on, items, items, count, ++steps); };
  number_items(host, count);
  copy_items(blocking, items, host);
  next_step(cudaStreamLegacy);
  next_step(cudaStreamPerThread);
  next_step(cudaStreamLegacy);
  next_step(blocking);
  if (keeps(0)) order_streams(blocking, cudaStreamPerThread);
  next_step(cudaStreamPerThread);
  // An event in the legacy stream comes after the work of all blocking streams.
  if (keeps(1)) order_streams(cudaStreamLegacy, non_blocking);
  next_step(non_blocking);
  if (keeps(2)) order_streams(non_blocking, cudaStreamLegacy);
  next_step(blocking);
  check(cudaMemcpy(host, items, bytes, cudaMemcpyDeviceToHost));
  return finish(holds(host, count, [&](unsigned value) {
    for (unsigned key = 1; key <= steps; ++key) value = step(value, key);
    return value;
  }));
}

// cudaMemcpy from pageable memory, cudaMemset and a copy within the device may all return before
// they have finished, and a non-blocking stream does not wait for them.
bool pageable_copies() {
  std::vector<unsigned> first(count), second(count), result(count);
  const device_items a, b, sums, saved;
  const stream kernels, uploads;
  number_items(first.data(), count);
  number_items(second.data(), count, 100);

  check(cudaMemcpy(a, first.data(), bytes, cudaMemcpyHostToDevice));
  std::fill(first.begin(), first.end(), 0);  // The copy has staged its source already.
  if (keeps(0)) check(cudaStreamSynchronize(cudaStreamLegacy));
  launch_step(kernels, a, a, count, 1);

  check(cudaMemset(sums, 0, bytes));
  if (keeps(1)) order_streams(cudaStreamLegacy, kernels);
  launch_add(kernels, a, sums);

  copy_items(uploads, b, second.data());
  if (keeps(2)) order_streams(uploads, kernels);
  launch_add(kernels, b, sums);

  if (keeps(3)) check(cudaStreamSynchronize(kernels));
  check(cudaMemcpy(saved, sums, bytes, cudaMemcpyDeviceToDevice));
  if (keeps(4)) order_streams(cudaStreamLegacy, kernels);
  launch_step(kernels, sums, sums, count, 2);
  check(cudaMemcpy(result.data(), saved, bytes, cudaMemcpyDeviceToHost));
  const bool right = holds(result.data(), count, [](int i) { return step(i, 1) + 100 + i; });
  check(cudaStreamSynchronize(kernels));
  return finish(right);
}

template <typename Function>
void launch_on_host(cudaStream_t stream, Function& function) {
  const cudaHostFn_t call = [](void* data) { (*static_cast<Function*>(data))(); };
  check(cudaLaunchHostFunc(stream, call, &function));
}

// Host functions make the input and use the output. The host learns of the end from one too, as the
// page of cudaLaunchHostFunc allows: "by signaling from a host function at the end of the stream".
bool host_functions() {
  const pinned_items in, out, sums;
  const device_items items;
  const stream producer, consumer;
  std::fill_n(static_cast<unsigned*>(sums), count, 0);
  unsigned rounds = 0;
  std::promise<void> ended;
  auto produce = [&] { number_items(in, count, 100 * rounds++); };
  auto consume = [&] {
    for (int i = 0; i < count; ++i) sums[i] += out[i];
  };
  auto signal_end = [&] { ended.set_value(); };
  const std::future<void> end = ended.get_future();
  for (int round = 0; round < 2; ++round) {
    launch_on_host(producer, produce);
    copy_items(producer, items, in);
    launch_step(producer, items, items, count, 1);
    if (keeps(0)) order_streams(consumer, producer);
    copy_items(producer, out, items);
    if (keeps(1)) order_streams(producer, consumer);
    launch_on_host(consumer, consume);
  }
  copy_items(consumer, items, sums);
  launch_step(consumer, items, items, count, 2);
  copy_items(consumer, sums, items);
  launch_on_host(consumer, signal_end);
  if (keeps(2)) end.wait();
  const bool right =
      holds(sums, count, [](int i) { return step(step(i, 1) + step(100 + i, 1), 2); });
  check(cudaStreamSynchronize(consumer));  // signal_end must return before `ended` is destroyed.
  return finish(right);
}

// Memory is allocated in one stream, used in a second and freed in a third. The next allocation may
// get the same bytes.
bool stream_ordered_memory() {
  const pinned_items in, first_result, second_result;
  const stream allocating, working, freeing;
  number_items(in, count);
  unsigned* first = nullptr;
  check(cudaMallocAsync(&first, bytes, allocating));
  if (keeps(0)) order_streams(allocating, working);
  copy_items(working, first, in);
  launch_step(working, first, first, count, 1);
  copy_items(working, first_result, first);
  if (keeps(1)) order_streams(working, freeing);
  check(cudaFreeAsync(first, freeing));

  unsigned* second = nullptr;
  check(cudaMallocAsync(&second, bytes, freeing));
  copy_items(freeing, second, in);
  launch_step(freeing, second, second, count, 2);
  if (keeps(2)) order_streams(freeing, working);
  copy_items(working, second_result, second);
  if (keeps(3)) check(cudaStreamSynchronize(working));
  const bool right = holds(first_result, count, [](int i) { return step(i, 1); }) &&
                     holds(second_result, count, [](int i) { return step(i, 2); });
  // cudaFree does not wait for the users of memory that came from cudaMallocAsync.
  finish(right);
  check(cudaFree(second));
  return right;
}

// A graph with two branches is captured once, and launched twice.
bool captured_graph() {
  const pinned_items in, out, side_out, offsets_in;
  const device_items items, offsets;
  const stream trunk, side, setup;
  check(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  order_streams(trunk, side);  // Brings `side` into the capture.
  copy_items(trunk, items, in);
  if (keeps(0)) order_streams(trunk, side);
  launch_step(trunk, items, items, half, 1);
  launch_step(side, items + half, items + half, half, 2);
  copy_items(side, side_out, items + half, half);
  if (keeps(1)) order_streams(side, trunk);
  launch_add(trunk, offsets, items);
  copy_items(trunk, out, items);
  order_streams(side, trunk);  // A capture ends with all its streams joined.
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check(cudaStreamEndCapture(trunk, &graph));
  check(cudaGraphInstantiate(&runnable, graph));

  number_items(offsets_in, count, 1000);
  copy_items(setup, offsets, offsets_in);
  if (keeps(2)) order_streams(setup, trunk);
  bool right = true;
  for (unsigned first : {0, 100}) {
    number_items(in, count, first);
    check(cudaGraphLaunch(runnable, trunk));
    if (keeps(3)) check(cudaStreamSynchronize(trunk));
    right &= holds(out, count, [&](int i) { return step(first + i, i < half ? 1 : 2) + 1000 + i; });
    right &= holds(side_out, half, [&](int i) { return step(first + half + i, 2); });
  }
  finish(right);
  check(cudaGraphExecDestroy(runnable));
  check(cudaGraphDestroy(graph));
  return right;
}

template <typename Query>
void poll(Query query) {
  cudaError_t status = query();
  for (; status == cudaErrorNotReady; status = query()) std::this_thread::yield();
  check(status);
}

// Three parts of one page of managed memory. The host works on one while the GPU works on another,
// and it polls to learn when a part is its own again.
bool managed_page_with_polling() {
  const managed_items page(3 * count);
  unsigned* const a = page;
  unsigned* const b = page + count;
  unsigned* const c = page + 2 * count;
  const pinned_items source;
  const stream kernels, copies;
  const event b_done;
  number_items(source, count, 200);
  number_items(a, count);
  launch_step(kernels, a, a, count, 1);
  copy_items(copies, c, source);
  number_items(b, count, 100);

  if (keeps(0)) poll([&] { return cudaStreamQuery(kernels); });
  launch_step(kernels, b, b, count, 2);
  check(cudaEventRecord(b_done, kernels));
  if (keeps(1)) poll([&] { return cudaStreamQuery(copies); });
  launch_step(kernels, c, c, count, 3);
  bool right = holds(a, count, [](int i) { return step(i, 1); });

  if (keeps(2)) poll([&] { return cudaEventQuery(b_done); });
  right &= holds(b, count, [](int i) { return step(100 + i, 2); });
  if (keeps(3)) check(cudaDeviceSynchronize());
  right &= holds(c, count, [](int i) { return step(200 + i, 3); });
  return finish(right);
}

// Lets the next kernel start at once. It reads `keys` early, since no kernel writes them, and `in`
// only after the kernel before it has finished.
__global__ void early_step(const unsigned* keys, const unsigned* in, unsigned* out, bool waits) {
  cudaTriggerProgrammaticLaunchCompletion();
  const unsigned key = keys[threadIdx.x];
  if (waits) cudaGridDependencySynchronize();
  out[threadIdx.x] = step(in[threadIdx.x], key);
}

// A chain of three kernels, of which each may start before the one before it ends.
bool dependent_launches() {
  const pinned_items host_keys, host;
  const device_items keys, a, b, c;
  const stream kernels, uploads;
  number_items(host_keys, count, 100);
  number_items(host, count);
  copy_items(uploads, keys, host_keys);
  copy_items(kernels, a, host);
  if (keeps(0)) order_streams(uploads, kernels);
  early_step<<<1, count, 0, kernels>>>(keys, a, b, false);
  check(cudaGetLastError());

  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(1), dim3(count), 0, kernels, &early, 1};
  check(cudaLaunchKernelEx(&config, early_step, keys + 0, b + 0, c + 0, keeps(1)));
  check(cudaLaunchKernelEx(&config, early_step, keys + 0, c + 0, a + 0, keeps(2)));
  copy_items(kernels, host, a);
  if (keeps(3)) check(cudaStreamSynchronize(kernels));
  return finish(
      holds(host, count, [](int i) { return step(step(step(i, 100 + i), 100 + i), 100 + i); }));
}

// Each host thread has a default stream of its own. What a worker has waited for is also over for
// the thread that joins the worker.
bool host_threads() {
  const pinned_items in, halves, out;
  const device_items items;
  const event uploaded;
  number_items(in, count);
  copy_items(cudaStreamPerThread, items, in);
  check(cudaEventRecord(uploaded, cudaStreamPerThread));
  // If one worker had waited already, it might have told the other, for all that a checker can see.
  std::latch both_have_launched(2);
  const auto work = [&](int first, unsigned key, int first_wait) {
    if (keeps(first_wait)) check(cudaStreamWaitEvent(cudaStreamPerThread, uploaded));
    launch_step(cudaStreamPerThread, items + first, items + first, half, key);
    copy_items(cudaStreamPerThread, halves + first, items + first, half);
    both_have_launched.arrive_and_wait();
    if (keeps(first_wait + 1)) check(cudaStreamSynchronize(cudaStreamPerThread));
  };
  std::thread left(work, 0, 1, 0);
  std::thread right(work, half, 2, 2);
  left.join();
  right.join();

  launch_step(cudaStreamPerThread, items, items, count, 3);
  copy_items(cudaStreamPerThread, out, items);
  const auto after_workers = [](int i) { return step(i, i < half ? 1 : 2); };
  const bool halves_right = holds(halves, count, after_workers);
  if (keeps(4)) check(cudaStreamSynchronize(cudaStreamPerThread));
  return finish(holds(out, count, [&](int i) { return step(after_workers(i), 3); }) &&
                halves_right);
}

struct program {
  const char* name;
  bool (*run)();
  int waits;
};

constexpr std::array programs{
    program{"double_buffering", double_buffering, 6},
    program{"fork_and_join", fork_and_join, 5},
    program{"default_streams", default_streams, 3},
    program{"pageable_copies", pageable_copies, 5},
    program{"host_functions", host_functions, 3},
    program{"stream_ordered_memory", stream_ordered_memory, 4},
    program{"captured_graph", captured_graph, 4},
    program{"managed_page_with_polling", managed_page_with_polling, 4},
    program{"dependent_launches", dependent_launches, 4},
    program{"host_threads", host_threads, 5},
};

}  // namespace

int main(int argc, char** argv) {
  if (argc == 1) {
    for (const program& each : programs) std::printf("%s %d\n", each.name, each.waits);
    return EXIT_SUCCESS;
  }
  if (argc > 2) left_out = std::strtol(argv[2], nullptr, 10);
  for (const program& each : programs) {
    if (std::string_view(each.name) != argv[1]) continue;
    std::puts(each.run() ? "ok" : "wrong");
    return EXIT_SUCCESS;
  }
  std::fprintf(stderr, "no program is named %s\n", argv[1]);
  return EXIT_FAILURE;
}
