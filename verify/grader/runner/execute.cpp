// Runs jobs through the CUDA runtime, which is the emulator's if that is preloaded.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <fstream>
#include <new>

#include "verify/emulator/host/control.hpp"
#include "verify/grader/runner/runner.hpp"

namespace scanlab::grader {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);

void require_success(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// An array of exactly its size. On the host, the page after it is closed, so an overrun crashes.
class live_array {
 public:
  live_array(const job_array& plan, bool checks) : plan_(plan) {
    const std::size_t bytes = plan.allocated * word_bytes;
    const std::size_t set_bytes = plan.initial.size() * word_bytes;
    if (plan.on_host) {
      map_before_closed_page(bytes);
      std::fill_n(static_cast<std::uint32_t*>(data_), plan.allocated, poison);
      std::ranges::copy(plan.initial, static_cast<std::uint32_t*>(data_));
      return;
    }
    require_success(cudaMalloc(&data_, bytes));
    if (bytes > 0 && !checks) require_success(cudaMemset(data_, poison & 0xFFU, bytes));
    if (set_bytes == 0) return;
    require_success(cudaMemcpy(data_, plan.initial.data(), set_bytes, cudaMemcpyHostToDevice));
  }
  live_array(const live_array&) = delete;
  live_array& operator=(const live_array&) = delete;
  ~live_array() {
    if (plan_.on_host) {
      munmap(pages_.data(), pages_.size());
    } else {
      cudaFree(data_);
    }
  }

  void** address() { return &data_; }

  [[nodiscard]] words result() const {
    words items(plan_.returned, poison);
    if (items.empty()) return items;
    if (plan_.on_host) {
      std::copy_n(static_cast<std::uint32_t*>(data_), items.size(), items.begin());
    } else if (cudaMemcpy(items.data(), data_, items.size() * word_bytes, cudaMemcpyDeviceToHost) ==
               cudaSuccess) {
      emulator::require_set(data_, items.size() * word_bytes, plan_.name, word_bytes);
    }
    return items;
  }

 private:
  void map_before_closed_page(std::size_t bytes) {
    const auto page = static_cast<std::size_t>(getpagesize());
    const std::size_t open = (bytes + page - 1) / page * page;
    void* start = mmap(nullptr, open + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start, open, PROT_READ | PROT_WRITE) != 0) {
      throw std::bad_alloc();
    }
    pages_ = {static_cast<char*>(start), open + page};
    data_ = pages_.data() + open - bytes;
  }

  const job_array& plan_;
  void* data_ = nullptr;
  std::span<char> pages_;
};

class loaded_program {
 public:
  explicit loaded_program(const batch& request) {
    const char* path = request.program.c_str();
    if (!request.has_host_code) {
      require_success(
          cudaLibraryLoadFromFile(&kernels_, path, nullptr, nullptr, 0, nullptr, nullptr, 0));
      return;
    }
    // Lazily, as other functions of the file may call code that we were not given.
    void* library = dlopen(path, RTLD_LAZY);
    if (library == nullptr) throw std::runtime_error(dlerror());
    entry_ = reinterpret_cast<void (*)(void**)>(dlsym(library, entry_symbol));
  }

  void call(job_call call, std::deque<live_array>& arrays) const {
    std::vector<void*> arguments;
    arguments.reserve(call.arguments.size());
    for (job_argument& each : call.arguments) {
      arguments.push_back(each.is_array ? static_cast<void*>(arrays[each.value].address())
                                        : &each.value);
    }
    if (entry_ != nullptr) return entry_(arguments.data());
    cudaKernel_t kernel = nullptr;
    if (cudaLibraryGetKernel(&kernel, kernels_, call.symbol.c_str()) != cudaSuccess) return;
    cudaLaunchKernel(kernel, dim3(call.grid), dim3(call.block), arguments.data(), 0, nullptr);
  }

 private:
  cudaLibrary_t kernels_ = nullptr;
  void (*entry_)(void**) = nullptr;
};

void collect_counters(outcome& result) {
  result.counters.resize(emulator::counter_fields.size());
  for (const emulator::kernel_counters& row : emulator::take_counters()) {
    result.kernels.push_back(row.kernel);
    auto total = result.counters.begin();
    for (const emulator::counter_field& field : emulator::counter_fields) {
      const std::uint64_t count = row.*field.member;
      *total = field.is_maximum ? std::max(*total, count) : *total + count;
      ++total;
    }
  }
}

bool is_part_of_an_input(const words& result, const job& task) {
  return std::ranges::any_of(task.arrays, [&](const job_array& array) {
    return !std::ranges::search(array.initial, result).empty();
  });
}

outcome run_job(const loaded_program& program, const job& task, const batch& request) {
  std::deque<live_array> arrays;
  for (const job_array& plan : task.arrays) {
    arrays.emplace_back(plan, request.checks && emulator::is_emulated());
  }
  watch_copies();
  for (const job_call& call : task.calls) program.call(call, arrays);
  cudaDeviceSynchronize();
  std::fflush(stdout);

  outcome result;
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
    result.cuda_error = cudaGetErrorString(error);
  }
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const words& items = result.arrays.emplace_back(arrays[i].result());
    if (was_made_on_host(items, task.arrays[i].on_host) && !is_part_of_an_input(items, task)) {
      result.answer_made_on_host = true;
    }
  }
  for (const emulator::reported_finding& found : emulator::take_findings()) {
    if (found.is_fault) result.faults.push_back(found.text);
  }
  collect_counters(result);
  return result;
}

}  // namespace

void execute(const batch& request, const std::string& reply) {
  emulator::options chosen{
      .checks = request.checks, .seed = request.seed, .counters = request.checks};
  if (request.step_limit != 0) chosen.step_limit = request.step_limit;
  emulator::configure(chosen);
  emulator::hold_findings(request.replay);
  const loaded_program program(request);
  std::ofstream outcomes(reply, std::ios::binary);
  for (const job& task : request.jobs) {
    for (const std::string& schedule : request.schedules) {
      chosen.schedule = schedule;
      emulator::configure(chosen);
      outcome result = run_job(program, task, request);
      std::string bytes;
      encode(bytes, result);
      outcomes << bytes << std::flush;
      if (!result.faults.empty()) return;
    }
  }
}

}  // namespace scanlab::grader
