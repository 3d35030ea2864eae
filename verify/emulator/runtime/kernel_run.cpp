#include "verify/emulator/runtime/kernel_run.hpp"

#include <optional>

#include "verify/emulator/runtime/context.hpp"
#include "verify/emulator/runtime/sudden_end.hpp"
#include "verify/emulator/trace/tracing.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// Tells the program's progress callback about each finished block, and keeps a long launch from
/// being silent or deaf to signals.
class progress_relay final : public observer {
 public:
  explicit progress_relay(context& state) : state_(state) {}

  [[nodiscard]] bool follows_threads() const override { return state_.progress != nullptr; }

  void on_launch_begin(const launch_view& launch) override {
    state_.report.show_progress(*launch.kernel, 0, launch.shape.grid.count());
  }

  void on_pulse(const launch_view& launch, std::uint64_t blocks_done) override {
    if (is_interrupted()) throw interruption{};
    state_.report.show_progress(*launch.kernel, blocks_done, launch.shape.grid.count());
  }

  void on_block_end(const block_view& block) override {
    if (state_.progress != nullptr)
      state_.progress(++blocks_done_, block.launch->shape.grid.count());
  }

 private:
  context& state_;
  std::uint64_t blocks_done_ = 0;
};

cudaError_t error_of(const fault_info& fault) {
  switch (fault.kind) {
    case fault_kind::misaligned:
      return cudaErrorMisalignedAddress;
    case fault_kind::illegal_instruction:
      return cudaErrorIllegalInstruction;
    case fault_kind::trap:
      return cudaErrorLaunchFailure;
    case fault_kind::assertion:
      return cudaErrorAssert;
    default:
      return cudaErrorIllegalAddress;
  }
}

class kernel_run final : public ongoing {
 public:
  kernel_run(context& state, const task_ptr& about, const ptx_kernel& kernel,
             const launch_shape& shape, std::span<const std::byte> parameters)
      : state_(state), traced_(state.checkers), relay_(state) {
    std::vector<observer*> own = traced_.observers();
    own.push_back(&relay_);
    if (state.work.needs_footprint(*about)) own.push_back(&touched_.emplace(about));
    launch_ = state.gpu.start(kernel, shape, parameters, own);
  }

  launch_progress advance() override {
    launch_progress progress = launch_progress::finished;
    // The search plans one launch at a time.
    const bool may_pause = state_.searched == nullptr;
    if (state_.device.fault == cudaSuccess) run([&] { progress = launch_->advance(may_pause); });
    if (progress == launch_progress::finished) {
      launch_ = nullptr;
    } else {
      state_.checkers.attach_idle_checkers();
    }
    if (touched_ && state_.device.fault == cudaSuccess) state_.work.check(*touched_);
    return progress;
  }

  void give_up() override {
    run([&] { launch_->advance(/*may_pause=*/false); });
  }

 private:
  template <class Action>
  void run(Action action) {
    try {
      action();
    } catch (const kernel_fault& error) {
      state_.device.fault = error_of(error.fault);
    } catch (const kernel_hang&) {
      state_.device.fault = cudaErrorLaunchTimeout;
    } catch (const step_limit_reached& error) {
      throw step_limit_reached(error.what() + std::string(" (raise the limit with --step-limit)"));
    }
  }

  context& state_;
  trace::traced_launch traced_;
  progress_relay relay_;
  std::optional<task_footprint> touched_;
  std::unique_ptr<running_launch> launch_;
};

}  // namespace

std::unique_ptr<ongoing> start_kernel(context& state, const task_ptr& about,
                                      const ptx_kernel& kernel, const launch_shape& shape,
                                      std::span<const std::byte> parameters) {
  end_if_interrupted();
  state.report.count_launch();
  return std::make_unique<kernel_run>(state, about, kernel, shape, parameters);
}

}  // namespace scanlab::emulator::runtime
