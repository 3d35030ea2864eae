#include "verify/emulator/checkers/failure_reporter.hpp"

#include <algorithm>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/fatal_finding.hpp"
#include "verify/emulator/checkers/text.hpp"

namespace scanlab::emulator {
namespace {

/// A hang names one waiting thread for each line, up to this many.
constexpr std::size_t most_waiters_named = 4;

std::optional<memory_place> polled_place(const waiter& stuck, const launch_view& launch,
                                         const device_memory& memory) {
  if (stuck.kind != wait_kind::memory || stuck.size == 0) return std::nullopt;
  if (stuck.space == state_space::shared) return shared_place(launch, stuck.address, stuck.size);
  const device_allocation* allocation = memory.find(stuck.address);
  if (allocation == nullptr) return std::nullopt;
  return global_place(*allocation, stuck.address, stuck.size, &launch);
}

std::string what_it_awaits(const waiter& stuck, const std::optional<memory_place>& polled) {
  if (stuck.kind == wait_kind::barrier) return "waits at a barrier";
  if (stuck.kind == wait_kind::collective) return "waits for " + lane_list(stuck.missing);
  if (!polled) return "loops, and nothing in the loop changes";
  return formatted("keeps reading {}, which stays {}", item_name(*polled), stuck.value);
}

/// Only an atomic or volatile read is sure to be a wait for another thread.
bool polls_a_flag(const waiter& stuck) {
  return stuck.kind == wait_kind::memory && stuck.instruction->synchronising;
}

finding explain(const hang_info& hang) {
  if (hang.kind == hang_kind::launch_order) {
    return {.kind = finding_kind::launch_order,
            .why =
                "Every running block waits, and an earlier block has no room to start. GPUs "
                "tend to start blocks in rising order, but CUDA does not promise it.",
            .mend =
                "Take each block's tile from a counter, with atomicAdd(), and not from "
                "blockIdx. A block then waits only for blocks that have started. If each must "
                "wait for all the others, use a cooperative launch and grid.sync()."};
  }
  if (hang.kind == hang_kind::residency) {
    return {.kind = finding_kind::hang,
            .why = formatted("Every running block waits, while {} more cannot start until one of "
                             "them ends. A GPU holds only so many blocks at once.",
                             hang.unstarted_blocks),
            .mend = "Split the kernel at the wait, or use a cooperative launch and grid.sync()."};
  }
  const wait_kind first = hang.waiters.empty() ? wait_kind::memory : hang.waiters.front().kind;
  if (first == wait_kind::collective) {
    return {.kind = finding_kind::wrong_warp_mask,
            .why =
                "The mask names lanes that wait somewhere else and so never come. The kernel "
                "hangs.",
            .mend =
                "Move the call out of the branch, or name only the lanes that take the branch: "
                "compute the mask with __ballot_sync() before it."};
  }
  if (first == wait_kind::barrier) {
    return {.kind = finding_kind::divergent_barrier,
            .why = "Fewer threads reach the barrier than it waits for. The kernel hangs.",
            .mend = "Make every thread that a barrier counts reach that same barrier."};
  }
  if (std::ranges::none_of(hang.waiters, polls_a_flag)) {
    return {.kind = finding_kind::hang,
            .why = "Each round of this loop is the same as the last, so it never ends.",
            .mend =
                "Check that the loop's variable moves: zero stays zero when it is doubled or "
                "halved. If the loop waits for a flag, read that atomically or as volatile, or "
                "the compiler reads it only once."};
  }
  return {.kind = finding_kind::hang,
          .why = "Every thread that is left waits, so none can end another's wait.",
          .mend =
              "Check that some thread sets what is being waited for, on every path, and that "
              "it does not first need a waiting thread."};
}

/// Two calls can have an illegal operand: one through a pointer, which is its source, and free().
bool is_call_of_free(const ptx_instruction& instruction) {
  return instruction.opcode == ptx_opcode::call && instruction.sources.empty();
}

}  // namespace

bool failure_reporter::on_fault(const warp_view& /*warp*/, const fault_info& fault) {
  const auto add = [&](finding_kind kind, const char* action, const char* why, const char* mend) {
    log_.add(as_fatal({.kind = kind,
                       .steps = {step_of(fault.thread, *fault.instruction, action)},
                       .why = why,
                       .mend = mend}));
  };
  switch (fault.kind) {
    case fault_kind::assertion:
      add(finding_kind::failed_assertion, "fails an assertion",
          "The condition of an assert() is false, which ends the kernel.",
          "Find out why the condition does not hold for this thread.");
      break;
    case fault_kind::trap:
      add(finding_kind::trap, "traps", "The kernel ran a trap instruction, as __trap() does.",
          "Find out why this thread took the branch that leads here.");
      break;
    case fault_kind::stack_overflow:
      add(finding_kind::trap, "overflows its stack",
          "Its recursive calls need more stack than a thread has: 1024 bytes, unless the program "
          "asks for more.",
          "Check that the recursion ends. If it does, call cudaDeviceSetLimit(cudaLimitStackSize, "
          "bytes) before the launch.");
      break;
    case fault_kind::illegal_instruction:
      if (is_call_of_free(*fault.instruction)) {
        add(finding_kind::trap, "frees memory that it may not free",
            "The memory is freed already, or no malloc() or new in a kernel returned this pointer.",
            "Let one thread free each allocation, once. Memory from cudaMalloc() needs "
            "cudaFree().");
        break;
      }
      add(finding_kind::trap, "runs an instruction with an illegal operand",
          "A function pointer, a branch index, a barrier's number or count, or the size of a bulk "
          "copy is not valid.",
          "Take the address of a __device__ function in device code. A barrier's count must be a "
          "multiple of 32, and a bulk copy's size a multiple of 16.");
      break;
    default:
      break;
  }
  return false;
}

void failure_reporter::on_hang(const launch_view& launch, const hang_info& hang) {
  finding found = explain(hang);
  std::vector<std::string> lines;
  for (const waiter& stuck : hang.waiters) {
    std::string line = where(*stuck.instruction);
    if (std::ranges::find(lines, line) != lines.end()) continue;
    lines.push_back(std::move(line));
    const std::optional<memory_place> polled = polled_place(stuck, launch, memory_);
    if (!found.memory) found.memory = polled;
    found.steps.push_back(step_of(stuck.thread, *stuck.instruction, what_it_awaits(stuck, polled)));
    if (lines.size() == most_waiters_named) break;
  }
  log_.add(as_fatal(std::move(found)));
}

}  // namespace scanlab::emulator
