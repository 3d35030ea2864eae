#include "verify/emulator/runtime/work_queue.hpp"

#include <algorithm>
#include <filesystem>
#include <thread>
#include <tuple>

#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/machine/random_bits.hpp"
#include "verify/emulator/order/order_report.hpp"
#include "verify/emulator/runtime/context.hpp"
#include "verify/emulator/runtime/sudden_end.hpp"

namespace scanlab::emulator::runtime {
namespace {

using namespace std::chrono_literals;

/// A GPU's queue is finite too.
constexpr std::size_t most_pending = 8192;
constexpr std::size_t most_lanes = 64;
/// A host function that nothing waits for starts after so many later calls.
constexpr task_number longest_delay = 256;
/// Kernels that answer each other for ever must not keep a call from returning.
constexpr int most_turns_unasked = 64;
/// How long a kernel may wait for another thread of the host, or for a host that only queries.
constexpr auto patience = 5s;
/// A host that makes no call for this long may be waiting for a host function to wake it.
constexpr auto idle_host = 500ms;
/// A host function that takes longer may be waiting for the host, so the host goes on.
constexpr auto quick_function = 20ms;

std::ptrdiff_t threads_in_process() {
  std::error_code ignored;
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task", ignored));
}

}  // namespace

work_queue::work_queue(context& state)
    : checker(state.memory(), [this](const task_race& race) { report(race); }), state_(state) {
  state.gpu.add_observer(checker);
}

void work_queue::report(const task_race& race) {
  if (is_race_in_cubs_merge_sort(race)) {
    return state_.report.note(
        "this version of CUB's merge sort, which thrust::sort may use, has a race between two of "
        "its launches that can crash on a GPU of compute capability 9.0. A newer CCCL mends it");
  }
  std::vector<lane_ptr> lanes;
  lanes.reserve(unwaited_.entries().size());
  for (const task_clock::entry& each : unwaited_.entries()) lanes.push_back(each.lane);
  const call_stack allocated = state_.calls.call_that_allocated(race.allocation);
  state_.checkers.log().add(describe(race, allocated, lanes));
}

void work_queue::announce(task_number number, abi::task_load load, const task_clock& after) const {
  if (listener == nullptr) return;
  std::vector<task_number> earlier(after.entries().size());
  std::ranges::transform(after.entries(), earlier.begin(), &task_clock::entry::last);
  listener(number, load, earlier.data(), earlier.size());
}

void work_queue::submit(stream_order& in, task prototype, task_body body, bool may_overlap) {
  const auto made = std::make_shared<task>(std::move(prototype));
  made->lane = in.lane;
  made->number = next_number_++;
  made->after.add(in.clock);
  announce(made->number, made->load, made->after);
  std::deque<task_ptr>& unwaited = in.lane->unwaited;
  if (may_overlap && !unwaited.empty() && unwaited.back()->kind == task_kind::kernel) {
    made->overlaps = unwaited.back()->number;
    unwaited.back()->is_overlapped = true;
  }
  unwaited.push_back(made);
  in.clock.add(in.lane, made->number);

  auto queue = std::ranges::find(lanes_, in.lane, &lane_jobs::lane);
  if (queue == lanes_.end()) queue = lanes_.insert(queue, {in.lane});
  unwaited_.add(in.lane, made->number);
  is_single_file_ = is_single_file_ && unwaited_.entries().size() == 1;
  queue->jobs.push_back({made, std::move(body)});
  ++pending_;

  if (made->kind == task_kind::host_function) start_ticking();
  if (is_ticking_) last_activity_ = steady::now();
  const bool runs_all = pending_ >= most_pending || lanes_.size() > most_lanes ||
                        host_functions_are_awaited_ || state_.searched != nullptr ||
                        !state_.shared_memory.is_watched();
  if (runs_all || !state_.shared_memory.lets_work_wait()) run({.any_host_function = runs_all});
}

task_ptr work_queue::host_task(task_kind kind, const call_stack& where) {
  is_single_file_ = false;
  const task_number number = next_number_++;
  return std::make_shared<task>(task{
      .kind = kind, .where = where, .lane = host_, .number = number, .waited_at = next_number_});
}

task_clock work_queue::running_functions() const {
  task_clock all;
  for (const lane_jobs& each : lanes_) {
    const job& first = each.jobs.front();
    if (first.started && first.about->kind == task_kind::host_function)
      all.add(each.lane, first.about->number);
  }
  return all;
}

void work_queue::run_after_access(const task_ptr& access, bool writes) {
  if (access) access->during = running_functions();
  // A host function may be there to hold its stream until the host has written. Only a start tells.
  run({.any_host_function = writes});
  if (access) access->during.add(running_functions());
}

void work_queue::wait_for(const task_clock& goal) {
  const aim wanted{.goal = goal, .blocks = true, .host_learns = true};  // Others may add to `goal`.
  if (unwaited_.entries().size() == 1)
    host_watch::watch({}, false);  // Quicker than faulting on them ourselves.
  run(wanted);
  learn(wanted.goal);
  state_.report.flush_kernel_output();
  require(state_.device.fault == cudaSuccess, state_.device.fault);
}

void work_queue::wait_for_all() { wait_for(unwaited_); }

bool work_queue::query(const task_clock& goal) {
  const bool is_done = goal.has_finished();
  const steady::time_point now = steady::now();
  if (now - std::exchange(last_query_, now) > idle_host) querying_since_ = now;
  const bool looks_hung = is_ticking_ &&
                          now - std::max(last_activity_, querying_since_) > patience &&
                          running_functions().entries().empty();
  if (is_done || looks_hung) {
    wait_for(goal);
    return true;
  }
  run({.goal = goal});
  return false;
}

void work_queue::finish(const task_clock& goal) { run({.goal = goal, .blocks = true}); }

void work_queue::run_what_can_run() { run({}); }

void work_queue::run_until_all_wait() {
  do {
    run({.any_host_function = true});
  } while (find_started([](const job& one) { return one.last == launch_progress::busy; }));
}

void work_queue::finish_kernels() {
  holds_host_functions_ = true;
  run({});
  const auto is_kernel = [](const job& one) { return one.about->kind == task_kind::kernel; };
  while (const lane_jobs* waiting = find_started(is_kernel)) {
    task_clock goal;
    goal.add(waiting->lane, waiting->jobs.front().about->number);
    finish(goal);
  }
  holds_host_functions_ = false;
}

void work_queue::learn(const task_clock& done) {
  announce(0, {}, done);
  std::vector<std::shared_ptr<const void>> released;  // Last, as it runs the program's code.
  for (const auto& [lane, last] : done.entries()) {
    while (!lane->unwaited.empty() && lane->unwaited.front()->number <= last) {
      task& one = *lane->unwaited.front();
      one.waited_at = std::min(one.waited_at, next_number_);
      one.after = {};
      if (one.held_until_waited) released.push_back(std::move(one.held_until_waited));
      lane->waited = one.number;
      lane->unwaited.pop_front();
    }
  }
  unwaited_.drop_waited();
  forget_the_past();
}

void work_queue::forget_the_past() {
  task_number oldest = next_number_;
  for (const lane_jobs& each : lanes_) {
    oldest = std::min(oldest, each.jobs.front().about->number);
  }
  checker.set_oldest_unfinished(oldest, unwaited_.entries().empty());
  if (!unwaited_.entries().empty()) return;
  is_single_file_ = true;
  choices_ = 0;
}

bool work_queue::needs_footprint(const task& running) const {
  const bool is_alone = is_single_file_ && running.overlaps == 0 && !running.is_overlapped;
  return state_.chosen.checks && (!is_alone || !running_is_awaited_ || checker.has_freed_memory());
}

/// What the goal needs comes first. Among equals, seed 0 takes the task that was submitted last,
/// which is the order that a program is least likely to expect.
work_queue::lane_jobs* work_queue::choose(const aim& wanted) {
  lane_jobs* best = nullptr;
  std::pair<bool, std::uint64_t> best_rank;
  random_bits dice(state_.chosen.seed ^ ++choices_ << 32U);
  for (lane_jobs& each : lanes_) {
    const job& first = each.jobs.front();
    const task& about = *first.about;
    if (first.tried_in_round == round_ || !about.after.has_finished()) continue;
    const bool is_needed = wanted.goal.covers(about);
    // The host may learn from a host function that its stream is done, which would hide a race.
    const bool is_due =
        is_needed || wanted.any_host_function || next_number_ - about.number > longest_delay;
    if (about.kind == task_kind::host_function && !first.started &&
        (holds_host_functions_ || !is_due)) {
      continue;
    }
    const std::pair rank{is_needed, state_.chosen.seed == 0 ? about.number : dice.next()};
    if (best == nullptr || rank > best_rank) std::tie(best, best_rank) = std::pair{&each, rank};
  }
  return best;
}

launch_progress work_queue::step(lane_jobs& in, bool gives_up) {
  job& first = in.jobs.front();
  running_ = first.about.get();
  if (!first.started) first.started = first.body(first.about);
  if (gives_up) first.started->give_up();
  first.last = first.started && !gives_up ? first.started->advance() : launch_progress::finished;
  running_ = nullptr;

  if (first.last == launch_progress::finished || first.last == launch_progress::waiting) ++round_;
  if (first.last != launch_progress::stuck && is_ticking_) last_activity_ = steady::now();
  if (first.last != launch_progress::finished) {
    first.tried_in_round = round_;
    start_ticking();
    return first.last;
  }
  in.lane->finished = first.about->number;
  state_.cases.notice_faults(&first.about->where);
  in.jobs.pop_front();
  --pending_;
  state_.report.update();  // A recording has each finding just after its launch.
  if (in.jobs.empty()) lanes_.erase(std::ranges::find(lanes_, in.lane, &lane_jobs::lane));
  return launch_progress::finished;
}

template <class Predicate>
work_queue::lane_jobs* work_queue::find_started(Predicate matches) {
  const auto found = std::ranges::find_if(lanes_, [&](const lane_jobs& each) {
    return each.jobs.front().started && matches(each.jobs.front());
  });
  return found == lanes_.end() ? nullptr : &*found;
}

void work_queue::let_others_run() {
  end_if_interrupted();
  state_.shared_memory.watch(/*afresh=*/false);
  state_.mutex.unlock();
  std::this_thread::sleep_for(50us);
  state_.mutex.lock();
  ++round_;
}

/// Called when nothing can run. False if the caller is to go back to the program.
bool work_queue::unblock(aim& wanted, steady::time_point last_progress) {
  const bool must_go_on = wanted.blocks && !wanted.goal.has_finished();
  const auto idle = steady::now() - last_progress;
  const bool function_runs = !running_functions().entries().empty();
  if (!must_go_on) {
    if (!function_runs || idle > quick_function) return false;
    let_others_run();
    return true;
  }
  if (!std::exchange(wanted.any_host_function, true)) return true;
  const bool is_alone = !function_runs && threads_in_process() <= 1 + is_ticking_;
  const bool is_busy =
      find_started([](const job& one) { return one.last == launch_progress::busy; });
  lane_jobs* stuck = find_started([&](const job& one) { return wanted.goal.covers(*one.about); });
  if (is_busy && is_alone) {
    ++round_;
  } else if (is_busy || function_runs || stuck == nullptr || (!is_alone && idle < patience)) {
    let_others_run();
  } else {
    step(*stuck, /*gives_up=*/true);
  }
  return true;
}

void work_queue::run(aim wanted) {
  if (pending_ == 0) return;
  ++round_;
  std::optional<steady::time_point> idle_since;
  if (!running_functions().entries().empty()) idle_since = last_activity_;
  for (int turns_unasked = 0; pending_ > 0 && turns_unasked < most_turns_unasked;) {
    lane_jobs* next = choose(wanted);
    if (next == nullptr) {
      if (!idle_since) idle_since = steady::now();
      if (unblock(wanted, *idle_since)) continue;
      break;
    }
    running_is_awaited_ = wanted.host_learns && wanted.goal.covers(*next->jobs.front().about);
    const bool is_new = !next->jobs.front().started;
    const launch_progress progress = step(*next, /*gives_up=*/false);
    if (is_new || progress != launch_progress::stuck) idle_since.reset();
    if (progress == launch_progress::waiting && (!wanted.blocks || wanted.goal.has_finished()))
      ++turns_unasked;
  }
  forget_the_past();
}

/// The host may wait in ways that we cannot see: on a lock that a host function opens, or on a flag
/// in a page that is not watched. Only then does the time decide when work runs.
bool work_queue::tick() {
  const auto is_held = [](const lane_jobs& each) {
    const job& first = each.jobs.front();
    return first.about->kind == task_kind::host_function && !first.started;
  };
  const bool is_idle = steady::now() - last_activity_ > idle_host;
  if (is_idle || host_functions_are_awaited_ || find_started([](const job&) { return true; }))
    run({.any_host_function = host_functions_are_awaited_});
  if (is_idle && std::ranges::any_of(lanes_, is_held)) host_functions_are_awaited_ = true;
  is_ticking_ = pending_ > 0;
  return is_ticking_;
}

void work_queue::start_ticking() {
  if (std::exchange(is_ticking_, true)) return;
  last_activity_ = steady::now();
  start_own_thread([this] {
    for (bool goes_on = true; goes_on;) {
      std::this_thread::sleep_for(2ms);
      between_calls([&](context&) { goes_on = tick(); });
    }
  });
}

}  // namespace scanlab::emulator::runtime
