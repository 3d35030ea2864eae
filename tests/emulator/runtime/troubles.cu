// A program that gets into the trouble that its first argument names. emulate_test.cpp runs it.
#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <thread>

__global__ void store(int* item) { *item = threadIdx.x; }
__global__ void store_value(int* item, int value) { *item = value; }
__global__ void print_if_negative(const int* item) {
  if (*item < 0) printf("negative\n");
}
__global__ void greet() { printf("kernel\n"); }
__global__ void fail_assertion(const int* item) { assert(item == nullptr); }
__global__ void trap() { __trap(); }

__global__ void count_for_ever(volatile int* item) {
  for (int i = 0;; ++i) *item = i;
}

__global__ void await(volatile int* flag) {
  while (*flag == 0) continue;
}

__global__ void take_one_branch(int* item, bool first) {
  if (first) {
    atomicAdd(item, 1);  // The branch that is taken.
  } else {
    atomicExch(item, 2);  // The branch that is not.
  }
}

__global__ void shift(int* items) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  items[threadIdx.x] = tile[(threadIdx.x + 1) % 64];  // Within a warp, and between two.
}

__global__ void read_texture(cudaTextureObject_t texture, int* item) {
  *item = tex1Dfetch<int>(texture, 0);  // The unsupported instruction.
}

namespace {

// What each call returns after a kernel's fault.
void print_errors(int* item) {
  const cudaError_t codes[] = {cudaDeviceSynchronize(), cudaGetLastError(), cudaGetLastError(),
                               cudaMemset(item, 0, 4), cudaSetDevice(0)};
  for (const cudaError_t code : codes) std::printf("%d ", code);
}

bool writes_to_a_file() {
  struct stat output{};
  return fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view trouble = argc > 1 ? argv[1] : "";
  int* item = nullptr;
  cudaMalloc(&item, 8);

  if (trouble == "none") {
    greet<<<1, 1>>>();
    std::printf("host\n");
    cudaDeviceSynchronize();
    for (int i = 2; i < argc; ++i) std::printf("[%s]\n", argv[i]);
    return 42;
  }
  if (trouble.starts_with("race")) {
    for (int round = 0; round < 3; ++round) store<<<1, 64>>>(item);
    cudaDeviceSynchronize();
    if (trouble == "race-and-abort") std::abort();
  }
  if (trouble == "null") store<<<1, 1>>>(nullptr);
  if (trouble == "misaligned")
    store<<<1, 1>>>(reinterpret_cast<int*>(reinterpret_cast<char*>(item) + 1));
  if (trouble == "assertion") fail_assertion<<<1, 1>>>(item);
  if (trouble == "trap") trap<<<1, 1>>>();
  if (trouble == "host-pointer") {
    int untouched = 7;
    store<<<1, 1>>>(&untouched);
    std::printf("%d", untouched);
    return 0;
  }
  if (trouble == "big-block") store<<<1, 2000>>>(item);
  if (trouble == "waits-for-host") {
    cudaMallocHost(&item, sizeof(int));
    *item = 0;
    await<<<1, 1>>>(item);
    *item = 1;
  }
  if (trouble == "endless") count_for_ever<<<1, 1>>>(item);
  if (trouble == "instruction") read_texture<<<1, 1>>>(0, item);
  if (trouble == "call") cudaFreeArray(nullptr);  // The unsupported call.
  if (trouble == "memory") return cudaMalloc(&item, size_t{40} << 30) == cudaSuccess ? 0 : 1;
  if (trouble.starts_with("flaky")) {  // It fails only if nobody looks.
    const int status = writes_to_a_file() ? 0 : 1;
    if (trouble == "flaky-and-quick") _exit(status);
    return status;
  }
  if (trouble == "new-data") {
    const int process = getpid();
    cudaMemcpy(item, &process, sizeof process, cudaMemcpyHostToDevice);
    print_if_negative<<<1, 1>>>(item);
  }
  if (trouble == "new-parameter") store_value<<<1, 1>>>(item, getpid());
  if (trouble == "two-threads") {
    const std::jthread other([item] { store<<<1, 1>>>(item); });
    store<<<1, 1>>>(item + 1);
  }
  if (trouble == "count-input") {
    int bytes = 0;
    while (std::getchar() != EOF) ++bytes;
    store_value<<<1, 1>>>(item, bytes);
    std::printf("%d", bytes);
    return bytes == 100'000 ? 0 : 1;
  }
  if (trouble == "branch") {
    cudaMemset(item, 0, 4);
    take_one_branch<<<1, 64>>>(item, argc == 2);
  }
  if (trouble == "shift") {
    cudaMalloc(&item, 64 * sizeof(int));
    shift<<<1, 64>>>(item);
  }
  if (trouble == "many") {
    for (int round = 1;; ++round) store<<<1, (round >= 5 ? 64 : 1)>>>(item);
  }
  if (trouble.starts_with("stopped")) {  // It asks for `scanlab emulate` to be stopped.
    store<<<1, trouble == "stopped-with-race" ? 64 : 1>>>(item);
    cudaDeviceSynchronize();
    kill(std::stoi(argv[2]), std::stoi(argv[3]));
    if (trouble == "stopped-on-the-host") pause();
    count_for_ever<<<1, 1>>>(item);
  }
  if (trouble == "library") {
    void* library = dlopen(argv[2], RTLD_NOW);
    if (library == nullptr) return 9;
    if (argc > 3) reinterpret_cast<void (*)(int, bool)>(dlsym(library, argv[3]))(1, true);
    return dlclose(library);
  }
  if (trouble == "device-pointer") return *item;
  print_errors(item);
}
