// The emulator's side of host/control.hpp.
#include <cstring>

#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

const option_field* option_named(const char* variable) {
  for (const auto& option : option_fields()) {
    if (std::strcmp(option.variable, variable) == 0) return &option;
  }
  return nullptr;
}

const char* get_option(const char* variable) {
  const option_field* option = option_named(variable);
  if (option == nullptr) return nullptr;
  thread_local std::string value;
  host_call([&](context& state) { value = option->get(state.chosen); });
  return value.c_str();
}

bool set_option(const char* variable, const char* value) {
  const option_field* option = option_named(variable);
  if (option == nullptr) return false;
  bool accepted = true;
  host_call([&](context& state) {
    if (option->get(state.chosen) == value) return;
    state.work.run_what_can_run();
    try {
      options changed = state.chosen;
      option->set(changed, value);
      accepted = (changed.schedule == exhaustive_schedule) == (state.searched != nullptr);
      if (accepted) state.chosen = changed;
      state.apply_options();
    } catch (const std::invalid_argument&) {
      accepted = false;
    }
  });
  return accepted;
}

void hold_findings(const char* replay) {
  after_queued_work([&](context& state) {
    state.cases.hold_findings();
    state.replay = replay;
    state.apply_options();
  });
}

void take_findings(abi::finding_sink sink, void* receiver) {
  after_queued_work([&](context& state) {
    state.calls.report_ignored_errors(/*program_fails=*/false);
    for (const finding& found : state.cases.take_findings()) {
      sink(receiver, std::string(name_of(found.kind)).c_str(), found.fails(),
           to_text(found).c_str(), to_json(found).c_str());
    }
  });
}

void take_counters(abi::counter_sink sink, void* receiver) {
  after_queued_work([&](context& state) {
    std::size_t row = 0;
    for (const kernel_counters& counters : state.checkers.take_counters()) {
      for (const auto& field : counter_fields) {
        sink(receiver, row, counters.kernel.c_str(), std::string(field.name).c_str(),
             counters.*field.member);
      }
      ++row;
    }
  });
}

void require_set(const void* address, std::size_t bytes, const char* name, std::size_t item_bytes,
                 bool has_padding) {
  after_queued_work([&](context& state) {
    state.checkers.require_set(address_of(address), bytes, name, {item_bytes, has_padding});
  });
}

void on_progress(abi::progress_sink sink) {
  after_queued_work([&](context& state) { state.progress = sink; });
}

void recover() {
  host_call([](context& state) { state.work.wait_for_all(); });
  host_call([](context& state) { state.device.fault = cudaSuccess; });
  last_error() = cudaSuccess;
}

void on_task(abi::task_sink sink) {
  host_call([&](context& state) { state.work.listener = sink; });
}

}  // namespace

extern "C" const abi::tasks_v1 scanlab_emulator_control_v1_tasks{on_task};

extern "C" const abi::control_v1 scanlab_emulator_control_v1{
    get_option,    set_option,  hold_findings, take_findings,
    take_counters, require_set, on_progress,   recover};

}  // namespace scanlab::emulator::runtime
