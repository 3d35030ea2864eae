// The work that the program has put in streams, and when it runs.
//
// It runs as late as it may: when the host waits for it, or touches memory that it might use. Then
// what the host needs runs first, and the rest after. So a missing wait can give a wrong answer.
// A kernel that can only wait is set aside, and goes on when something else has happened.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <memory>

#include "verify/emulator/machine/machine.hpp"
#include "verify/emulator/order/order_checker.hpp"

namespace scanlab::emulator::runtime {

struct context;

/// Where a stream's next task goes, and what it follows.
struct stream_order {
  lane_ptr lane;
  task_clock clock;
};

/// A kernel or a host function that has started.
class ongoing {
 public:
  ongoing() = default;
  ongoing(const ongoing&) = delete;
  ongoing& operator=(const ongoing&) = delete;
  virtual ~ongoing() = default;

  virtual launch_progress advance() = 0;
  /// Nothing is left that could end its wait.
  virtual void give_up() {}
};

/// Does a task's work, or starts it and returns the rest.
using task_body = std::function<std::unique_ptr<ongoing>(const task_ptr&)>;

class work_queue {
 public:
  explicit work_queue(context& state);

  /// With `may_overlap`, a kernel does not wait for a kernel that is just before it.
  void submit(stream_order& in, task prototype, task_body body, bool may_overlap = false);
  /// An access or a free by the host itself, now.
  task_ptr host_task(task_kind kind, const call_stack& where);

  /// The host waits. Throws if a kernel has faulted.
  void wait_for(const task_clock& goal);
  void wait_for_all();
  /// Whether the work had finished. If not, it runs now, so the next query may succeed.
  bool query(const task_clock& goal);
  /// These run work without the program's knowing, and so order nothing.
  void finish(const task_clock& goal);
  void run_what_can_run();
  /// For a program that is cut off. What is left waits for calls that it will never make.
  void run_until_all_wait();
  /// The same after the host has touched memory. `access` may be null.
  void run_after_access(const task_ptr& access, bool writes);
  /// Before a module goes, as all do at exit. No host function starts, since its data may be gone.
  void finish_kernels();
  /// The host now knows that this work has finished.
  void learn(const task_clock& done);

  /// False if nothing could race with the task that is running, whatever the host does next.
  [[nodiscard]] bool needs_footprint(const task& running) const;
  void check(task_footprint& touched) { checker.check(touched, next_number_); }
  [[nodiscard]] task_number next_number() const { return next_number_; }
  [[nodiscard]] bool has_pending() const { return pending_ > 0; }
  [[nodiscard]] bool has_unstarted() const {
    return pending_ > running_functions().entries().size();
  }
  /// The task whose work is being done, if any.
  [[nodiscard]] const task* running() const { return running_; }

  order_checker checker;
  abi::task_sink listener = nullptr;

 private:
  using steady = std::chrono::steady_clock;
  struct job {
    task_ptr about;
    task_body body;
    std::unique_ptr<ongoing> started;
    std::uint64_t tried_in_round = 0;
    launch_progress last = launch_progress::stuck;
  };
  struct lane_jobs {
    lane_ptr lane;
    std::deque<job> jobs;
  };
  struct aim {
    task_clock goal;
    bool blocks = false;             ///< It does not return until the goal has finished.
    bool host_learns = false;        ///< And then the host knows.
    bool any_host_function = false;  ///< And not only those that the goal needs.
  };

  void report(const task_race& race);
  void announce(task_number number, abi::task_load load, const task_clock& after) const;
  void run(aim wanted);
  lane_jobs* choose(const aim& wanted);
  launch_progress step(lane_jobs& in, bool gives_up);
  bool unblock(aim& wanted, steady::time_point last_progress);
  template <class Predicate>
  lane_jobs* find_started(Predicate matches);
  void let_others_run();
  bool tick();
  void start_ticking();
  [[nodiscard]] task_clock running_functions() const;
  void forget_the_past();

  context& state_;
  std::list<lane_jobs> lanes_;  ///< Those with a task that has not finished.
  task_clock unwaited_;
  lane_ptr host_ = std::make_shared<task_lane>();
  task_number next_number_ = 1;
  std::size_t pending_ = 0;
  /// Grows whenever something has happened that a waiting kernel might see.
  std::uint64_t round_ = 0;
  std::uint64_t choices_ = 0;
  steady::time_point last_activity_;
  steady::time_point last_query_;
  steady::time_point querying_since_;
  const task* running_ = nullptr;
  bool running_is_awaited_ = false;
  bool is_single_file_ = true;  ///< One lane has had all the tasks since the host last caught up.
  bool host_functions_are_awaited_ = false;
  bool is_ticking_ = false;
  bool holds_host_functions_ = false;
};

}  // namespace scanlab::emulator::runtime
