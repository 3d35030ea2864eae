// Host functions in streams. Each runs on a thread of its own, as it may wait for the program.
#include <atomic>

#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

class function_run final : public ongoing {
 public:
  function_run(const task_ptr& about, std::function<void()> function) {
    start_own_thread([about, function = std::move(function), done = done_] {
      this_threads_host_function() = about;
      function();
      *done = true;
    });
  }

  launch_progress advance() override {
    return *done_ ? launch_progress::finished : launch_progress::stuck;
  }

 private:
  std::shared_ptr<std::atomic<bool>> done_ = std::make_shared<std::atomic<bool>>(false);
};

void submit_function(context& state, cudaStream_t stream, bool even_after_a_fault,
                     const std::function<void(cudaError_t)>& function) {
  const auto start = [=, &state](const task_ptr& about) -> std::unique_ptr<ongoing> {
    const cudaError_t status = state.device.fault;
    if (status != cudaSuccess && !even_after_a_fault) return nullptr;
    // The function may tell any thread, in ways that we cannot see.
    state.work.learn(about->after);
    state.report.flush_kernel_output();
    state.shared_memory.watch(/*afresh=*/true);
    return std::make_unique<function_run>(about, [=] { function(status); });
  };
  state.streams.submit(
      stream, task_operation(state, cudaGraphNodeTypeHost, task_kind::host_function, start));
}

}  // namespace

extern "C" {

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* data) {
  return device_call([&](context& state) {
    require(function != nullptr);
    submit_function(state, handle, false, [=](cudaError_t) { function(data); });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return device_call([&](context& state) {
    require(callback != nullptr && flags == 0);
    state.streams.forbid_capture(handle);
    submit_function(state, handle, true,
                    [=](cudaError_t status) { callback(handle, status, data); });
  });
}

}  // extern "C"
}  // namespace scanlab::emulator::runtime
