// What programs do while their GPU work is in flight. `hosts NAME` runs one, and exits with 0 if
// its result is right. streams_test.cpp says which of them have a fault.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "tests/emulator/programs/support.cuh"

namespace {

constexpr int count = 64;
constexpr size_t bytes = count * sizeof(int);

__global__ void fill(int* items, int value) { items[threadIdx.x] = value; }

__global__ void copy(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x]; }

__global__ void count_up(int* total) { atomicAdd(total, 1); }

/// Waits for each odd number in turn, and answers with the next.
__global__ void answer(volatile int* flag, int first, int last) {
  for (int turn = first; turn <= last; turn += 2) {
    while (*flag != turn) {
    }
    *flag = turn + 1;
  }
}

__global__ void count_until_set(const volatile int* flag, int* rounds) {
  for (*rounds = 1; *flag == 0;) ++*rounds;
}

__global__ void hand_over(int* item, volatile int* flag, bool fences) {
  *item = 42;
  if (fences) __threadfence_system();
  *flag = 1;
}

__global__ void take_over(const int* item, const volatile int* flag, int* out) {
  while (*flag == 0) {
  }
  __threadfence();
  *out = *item;
}

/// Zeros in managed memory, which is freed at the end of the scope.
struct managed {
  explicit managed(size_t size = 2 * bytes) {
    check(cudaMallocManaged(&items, size));
    std::fill_n(items, size / sizeof(int), 0);
  }
  managed(const managed&) = delete;
  managed& operator=(const managed&) = delete;
  ~managed() { cudaFree(items); }
  operator int*() const { return items; }
  int* items = nullptr;
};

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

bool is_filled(const int* items, int value) {
  check(cudaDeviceSynchronize());
  return std::count(items, items + count, value) == count;
}

/// The kernel has the first half of the page, and the system the part at `offset`.
bool through_a_pipe(int offset) {
  const managed page;
  int ends[2];
  if (pipe(ends) != 0) return false;
  std::fill_n(page + count, count, 7);
  fill<<<1, count>>>(page, 1);
  const bool sent = write(ends[1], page + offset, bytes) == bytes;
  fill<<<1, count>>>(page, 2);
  const bool taken = read(ends[0], page + count, bytes) == bytes;
  return sent && taken && is_filled(page, 2) && is_filled(page + count, 7);
}

bool through_a_file() {
  constexpr int many = 1 << 16;  // Past the C library's own buffer.
  const managed all((count + many) * sizeof(int));
  std::FILE* file = std::tmpfile();
  fill<<<1, count>>>(all, 1);
  const bool sent = std::fwrite(all + count, sizeof(int), many, file) == many;
  if (std::fseek(file, 0, SEEK_SET) != 0) return false;
  fill<<<1, count>>>(all, 2);
  return sent && std::fread(all + count, sizeof(int), many, file) == many && is_filled(all, 2);
}

sigjmp_buf recovery;

/// Its handler gets its own fault, and none of the watch's, whenever it was set.
bool own_handler(bool races) {
  const managed page;
  fill<<<1, count>>>(page, 1);
  std::signal(SIGSEGV, [](int) { siglongjmp(recovery, 1); });
  volatile int faults = 0;
  if (sigsetjmp(recovery, 1) != 0) faults = faults + 1;
  if (faults > 1) return false;
  page[races ? 0 : count] = 1;
  if (faults == 0) std::raise(SIGSEGV);
  return faults == 1 && is_filled(page, 1);
}

bool forks() {
  const managed page;
  fill<<<1, count>>>(page, 1);
  const pid_t child = fork();
  if (child == 0) {
    page[count] = 5;
    _exit(page[count]);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 5 && is_filled(page, 1);
}

/// They block every signal, as a server's workers do, and share one page.
bool many_threads() {
  constexpr int threads = 16;
  const managed all(threads * bytes);
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> workers;
  workers.reserve(threads);
  for (int t = 0; t < threads; ++t) {
    workers.emplace_back([&, own = all + t * count] {
      sigset_t every;
      sigfillset(&every);
      pthread_sigmask(SIG_BLOCK, &every, nullptr);
      for (int round = 1; round <= 20; ++round) {
        fill<<<1, count, 0, cudaStreamPerThread>>>(own, round);
        check(cudaStreamSynchronize(cudaStreamPerThread));
        wrong += std::count(own, own + count, round) != count;
      }
    });
  }
  workers.clear();
  return wrong == 0;
}

/// Neither side makes a call of the runtime in between.
bool with_the_host(size_t size) {
  const managed all(size);
  volatile int* flag = all;
  answer<<<1, 1>>>(flag, 1, 19);
  for (int turn = 1; turn < 20; turn += 2) {
    *flag = turn;
    while (*flag != turn + 1) {
    }
  }
  return cudaDeviceSynchronize() == cudaSuccess;
}

bool with_a_kernel() {
  const managed flag;
  answer<<<1, 1, 0, new_stream()>>>(flag, 0, 18);
  answer<<<1, 1, 0, new_stream()>>>(flag, 1, 19);
  return cudaDeviceSynchronize() == cudaSuccess && flag[0] == 20;
}

bool with_another_thread() {
  const managed flag;
  answer<<<1, 1>>>(flag, 1, 1);
  const std::jthread other([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    *static_cast<volatile int*>(flag) = 1;
  });
  return cudaDeviceSynchronize() == cudaSuccess && flag[0] == 2;
}

/// The loop changes memory, so it is never parked.
bool stopped_by_a_copy() {
  const managed rounds;
  int* flag = nullptr;
  check(cudaMalloc(&flag, sizeof(int)));
  check(cudaMemset(flag, 0, sizeof(int)));
  check(cudaDeviceSynchronize());
  const cudaStream_t stream = new_stream();
  count_until_set<<<1, 1, 0, stream>>>(flag, rounds);
  const bool runs = cudaStreamQuery(stream) == cudaErrorNotReady;
  const int one = 1;
  check(cudaMemcpyAsync(flag, &one, sizeof one, cudaMemcpyHostToDevice, new_stream()));
  return runs && cudaFree(flag) == cudaSuccess && rounds[0] > 0;
}

bool flag_to_the_host(bool fences) {
  const managed all;
  hand_over<<<1, 1>>>(all + 1, all, fences);
  while (*static_cast<volatile int*>(all) == 0) {
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return all[1] == 42;
}

bool flag_between_streams() {
  const managed out;
  int* all = nullptr;
  check(cudaMalloc(&all, bytes));
  check(cudaMemset(all, 0, bytes));
  check(cudaDeviceSynchronize());
  const cudaStream_t taker = new_stream();
  hand_over<<<1, 1, 0, new_stream()>>>(all + 1, all, true);
  take_over<<<1, 1, 0, taker>>>(all + 1, all, out);
  copy<<<1, 1, 0, taker>>>(all + 1, out + 1);
  return cudaFree(all) == cudaSuccess && out[0] == 42 && out[1] == 42;
}

bool atomics_in_two_streams() {
  const managed total;
  count_up<<<1, count, 0, new_stream()>>>(total);
  count_up<<<1, count, 0, new_stream()>>>(total);
  return cudaDeviceSynchronize() == cudaSuccess && total[0] == 2 * count;
}

/// A host function holds its stream until the program lets it go, and then hands the program data.
bool gate() {
  const managed all;
  struct shared {
    int* items;
    std::promise<void> opened, filled;
  } both{all};
  const cudaHostFn_t wait_then_fill = [](void* data) {
    shared& with = *static_cast<shared*>(data);
    with.opened.get_future().wait();
    std::fill_n(with.items, count, 3);
    with.filled.set_value();
  };
  const cudaStream_t held = new_stream();
  check(cudaLaunchHostFunc(held, wait_then_fill, &both));
  const bool is_held = cudaStreamQuery(held) == cudaErrorNotReady;
  both.opened.set_value();
  both.filled.get_future().wait();
  copy<<<1, count, 0, new_stream()>>>(all, all + count);
  return is_held && is_filled(all + count, 3);
}

/// Only the pages that it wholly fills can be watched.
bool registered(bool races) {
  std::vector<int> items(1 << 14);
  int* middle = &items[items.size() / 2];
  check(cudaHostRegister(items.data(), items.size() * sizeof(int), cudaHostRegisterDefault));
  fill<<<1, count>>>(middle, 1);
  middle[races ? 0 : count] = 1;
  return cudaHostUnregister(items.data()) == cudaSuccess && is_filled(middle, 1);
}

/// Work on so much memory runs at once, so only the checker can tell.
bool racy_in_large_memory() {
  const managed all(size_t{4} << 20);
  fill<<<1, count>>>(all + 5000, 1);
  return all[4999] == 0 && all[5000] == 1;
}

/// Prints which of three streams wrote last.
bool racy_last_writer() {
  const managed all;
  for (int value = 0; value < 3; ++value) fill<<<1, 1, 0, new_stream()>>>(all, value);
  check(cudaDeviceSynchronize());
  std::printf("%d\n", all[0]);
  return true;
}

bool racy_never_waits() {
  int* items = nullptr;
  check(cudaMalloc(&items, bytes));
  fill<<<1, 1, 0, new_stream()>>>(items, 1);
  fill<<<1, 1, 0, new_stream()>>>(items, 2);
  return true;
}

/// The host function holds the stream until the program has filled the buffer.
bool filled_behind_a_gate() {
  const managed all;
  std::promise<void> opened;
  const cudaStream_t held = new_stream();
  const auto wait = [](void* data) { static_cast<std::promise<void>*>(data)->get_future().wait(); };
  check(cudaLaunchHostFunc(held, wait, &opened));
  copy<<<1, count, 0, held>>>(all, all + count);
  std::fill_n(all.items, count, 3);
  opened.set_value();
  return is_filled(all + count, 3);
}

/// Its stream is never waited for, and the program keeps another busy until it has run.
bool function_in_a_busy_program() {
  const managed all;
  std::atomic<bool> done = false;
  const auto set = [](void* data) { *static_cast<std::atomic<bool>*>(data) = true; };
  check(cudaLaunchHostFunc(new_stream(), set, &done));
  const cudaStream_t other = new_stream();
  do {
    fill<<<1, count, 0, other>>>(all, 1);
    check(cudaStreamSynchronize(other));
  } while (!done);
  return true;
}

bool mutex_in_the_page() {
  const managed all;
  std::mutex& mutex = *new (all + count) std::mutex;
  fill<<<1, count>>>(all, 1);
  std::unique_lock lock(mutex);
  std::thread waiter([&] { const std::scoped_lock again(mutex); });
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  lock.unlock();
  waiter.join();
  return is_filled(all, 1);
}

/// Each stream has work that the host has not waited for.
bool many_streams() {
  const managed all;
  for (int i = 0; i < 2000; ++i) {
    cudaStream_t stream = new_stream();
    count_up<<<1, 1, 0, stream>>>(all);
    check(cudaStreamDestroy(stream));
  }
  return cudaDeviceSynchronize() == cudaSuccess && all[0] == 2000;
}

/// Work in the legacy stream orders two blocking ones. A query of it does not.
bool through_the_legacy_stream(bool only_asks) {
  const managed all;
  cudaStream_t blocking[2];
  for (cudaStream_t& each : blocking) check(cudaStreamCreate(&each));
  fill<<<1, count, 0, blocking[0]>>>(all, 1);
  if (only_asks) cudaStreamQuery(nullptr);
  if (!only_asks) check(cudaMemPrefetchAsync(all, bytes, {cudaMemLocationTypeDevice, 0}, 0));
  copy<<<1, count, 0, blocking[1]>>>(all, all + count);
  return is_filled(all + count, 1);
}

__global__ void fill_with_setting(const volatile int* setting, int* items) {
  *items = *setting + 1;
}

bool racy_beside_a_volatile() {
  const managed all;
  fill_with_setting<<<1, 1>>>(all, all + 1);
  return all[1] == 1;
}

__global__ void count_and_keep(int* counter, int* result) {
  *result = 1;
  __threadfence();
  atomicAdd(counter, 1);
}

bool racy_beside_a_counter() {
  const managed all;
  for (int i = 0; i < 2; ++i) count_and_keep<<<1, 1, 0, new_stream()>>>(all, all + 1);
  return true;
}

bool uses_a_graphs_freed_memory() {
  const cudaStream_t stream = new_stream();
  int* scratch = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  check(cudaMallocAsync(&scratch, bytes, stream));
  check(cudaFreeAsync(scratch, stream));
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&runnable, graph));
  check(cudaGraphLaunch(runnable, stream));
  check(cudaStreamSynchronize(stream));
  fill<<<1, 1, 0, stream>>>(scratch, 1);
  return cudaStreamSynchronize(stream) == cudaSuccess;
}

/// The kernel writes past its array, and the program ends before it waits.
bool ends_suddenly(void (*end)()) {
  int* items = nullptr;
  check(cudaMalloc(&items, sizeof(int)));
  fill<<<1, 2>>>(items, 1);
  end();
  return true;
}

bool failed_copy(bool asks) {
  const managed all;
  const cudaError_t status = cudaMemset(all, 0, 3 * bytes);
  return !asks || cudaGetErrorString(status) != nullptr;
}

bool leaks() {
  void* lost = nullptr;
  for (int round = 0; round < 3; ++round) check(cudaMalloc(&lost, bytes));
  return cudaFree(lost) == cudaSuccess;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, bool (*)()> programs{
      {"pipe", [] { return through_a_pipe(count); }},
      {"racy_pipe", [] { return through_a_pipe(1); }},
      {"file", through_a_file},
      {"own_handler", [] { return own_handler(false); }},
      {"racy_own_handler", [] { return own_handler(true); }},
      {"forks", forks},
      {"many_threads", many_threads},
      {"with_the_host", [] { return with_the_host(bytes); }},
      {"with_the_host_in_large_memory", [] { return with_the_host(size_t{4} << 20); }},
      {"with_a_kernel", with_a_kernel},
      {"with_another_thread", with_another_thread},
      {"stopped_by_a_copy", stopped_by_a_copy},
      {"flag_to_the_host", [] { return flag_to_the_host(true); }},
      {"racy_flag_to_the_host", [] { return flag_to_the_host(false); }},
      {"flag_between_streams", flag_between_streams},
      {"atomics_in_two_streams", atomics_in_two_streams},
      {"gate", gate},
      {"registered", [] { return registered(false); }},
      {"racy_registered", [] { return registered(true); }},
      {"racy_in_large_memory", racy_in_large_memory},
      {"racy_last_writer", racy_last_writer},
      {"racy_never_waits", racy_never_waits},
      {"filled_behind_a_gate", filled_behind_a_gate},
      {"function_in_a_busy_program", function_in_a_busy_program},
      {"mutex_in_the_page", mutex_in_the_page},
      {"many_streams", many_streams},
      {"prefetch", [] { return through_the_legacy_stream(false); }},
      {"racy_query", [] { return through_the_legacy_stream(true); }},
      {"racy_beside_a_volatile", racy_beside_a_volatile},
      {"racy_beside_a_counter", racy_beside_a_counter},
      {"uses_a_graphs_freed_memory", uses_a_graphs_freed_memory},
      {"aborts", [] { return ends_suddenly(std::abort); }},
      {"crashes", [] { return ends_suddenly([] { std::raise(SIGSEGV); }); }},
      {"exits_at_once", [] { return ends_suddenly([] { _exit(0); }); }},
      {"asks_for_the_error", [] { return failed_copy(true); }},
      {"ignores_the_error", [] { return failed_copy(false); }},
      {"leaks", leaks},
  };
  constexpr int wrong = 10;
  return argc == 2 && programs.at(argv[1])() ? 0 : wrong;
}
