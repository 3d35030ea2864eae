#include "verify/emulator/runtime/call_record.hpp"

#include <algorithm>

#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/order/order_report.hpp"
#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// A report of a use after free still names the line that allocated one of the last so many.
constexpr std::size_t freed_lines_kept = 256;
constexpr std::size_t failures_kept = 16;

}  // namespace

call_record::call_record(context& state) : state_(state) {
  state.gpu.add_observer(*this);
  state.checkers.log().set_annotator([this](finding& found) { annotate(found); });
}

allocation_record& call_record::of(const device_allocation& allocation) {
  const auto [entry, is_new] = allocations_.try_emplace(allocation.serial);
  if (is_new) entry->second.where = call_stack::here();
  return entry->second;
}

call_stack call_record::call_that_allocated(const device_allocation& allocation) const {
  const auto known = allocations_.find(allocation.serial);
  const bool has_line = known != allocations_.end() && !is_variable(allocation);
  return has_line ? known->second.where : call_stack{};
}

void call_record::on_free(const device_allocation& allocation) {
  if (!allocations_.contains(allocation.serial)) return;
  freed_.push_back(allocation.serial);
  if (freed_.size() <= freed_lines_kept) return;
  allocations_.erase(freed_.front());
  freed_.pop_front();
}

void call_record::annotate(finding& found) const {
  if (found.memory && found.memory->space == "global") {
    // From item 0, since an index may be so far off that another allocation is nearer.
    const device_address start =
        found.memory->address - found.memory->index * found.memory->item_bytes;
    if (const device_allocation* near = state_.memory().nearest(start))
      found.memory->allocated = users_line(call_that_allocated(*near));
  }
  const auto is_race_on_it = [&](const finding& race) {
    return !race.timeline.empty() && race.memory && found.memory &&
           state_.memory().nearest(race.memory->address) ==
               state_.memory().nearest(found.memory->address);
  };
  if (name_of(found.kind).starts_with("unset-") &&
      std::ranges::any_of(state_.checkers.findings(), is_race_on_it)) {
    found.mend = "First mend the race on this memory: the write may only have come too late.";
  }
  // Where all the lines are a library's, or one step is a copy's, the user needs their own call.
  const auto is_users = [](const finding_step& step) {
    return !step.place.file.empty() && !is_library_header(step.place.file);
  };
  const task* running = state_.work.running();
  if (running == nullptr || !found.timeline.empty()) return;
  if (running->kind == task_kind::kernel && std::ranges::any_of(found.steps, is_users)) return;
  if (source_place line = line_of(*running); !line.file.empty()) found.host_call = std::move(line);
}

void call_record::report_leaks() {
  if (!state_.chosen.checks || state_.report.is_holding() || state_.device.fault != cudaSuccess)
    return;
  for (const device_address address : state_.memory().live_addresses()) {
    const device_allocation* allocation = state_.memory().find(address);
    if (allocation == nullptr || allocation->kind == allocation_kind::registered) continue;
    const source_place line = users_line(call_that_allocated(*allocation));
    // As a note, a leak is of no use without its line. As a fault it must not be missed.
    const bool is_wanted =
        state_.checkers.log().rules().failing_notes.contains(finding_kind::leak) &&
        allocation->name.empty() && allocations_.contains(allocation->serial);
    // scanlab's own pools last as long as the process, on purpose.
    if ((line.file.empty() && !is_wanted) || is_from_scanlab(of(*allocation).where)) continue;
    const bool is_pinned = allocation->kind == allocation_kind::pinned;
    state_.checkers.log().add(
        {.kind = finding_kind::leak,
         .steps = {{.action = "the host allocates " + counted(allocation->size, "byte"),
                    .place = line}},
         .why = "Nothing frees them. That does no harm at the end of a program, but in a loop it "
                "uses up the memory.",
         .mend = std::string("Call ") + (is_pinned ? "cudaFreeHost" : "cudaFree") +
                 " once the last kernel or copy that uses them has been called."});
  }
}

void call_record::failed(std::string action, std::string cause, bool returns_error,
                         std::string kernel) {
  if (std::exchange(fetches_before_failures_, errors_fetched()) != errors_fetched())
    failures_.clear();
  if (!state_.chosen.checks || failures_.size() == failures_kept) return;
  failures_.push_back(
      {call_stack::here(), std::move(action), std::move(cause), std::move(kernel), returns_error});
}

void call_record::report_ignored_errors(bool program_fails) {
  const std::vector<failure> failures = std::exchange(failures_, {});
  if (fetches_before_failures_ != errors_fetched()) return;
  for (const failure& each : failures) {
    if (program_fails && each.returns_error) continue;
    state_.checkers.log().add(
        {.kind = finding_kind::ignored_error,
         .kernel = each.kernel,
         .steps = {{.action = each.action, .place = users_line(each.where, each.kernel)}},
         .why = "The program goes on as if the work had been done" +
                (each.cause.empty() ? "" : ", but " + each.cause) + ".",
         .mend = each.returns_error
                     ? "Mend the call. Check what it returns, and print cudaGetErrorString of that."
                     : "Mend the launch. Call cudaGetLastError() after every launch, as "
                       "cudaDeviceSynchronize() does not return this error."});
  }
}

}  // namespace scanlab::emulator::runtime
