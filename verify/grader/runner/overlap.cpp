// With four chunks, each in a stream of its own, twelve steps take the time of six, and save 50%:
//
//     upload     0 1 2 3
//     compute      0 1 2 3
//     download       0 1 2 3
#include "verify/grader/runner/overlap.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <queue>
#include <span>

#include "verify/emulator/host/tasks_abi.hpp"

namespace scanlab::grader {
namespace {

using emulator::abi::engine;
using emulator::abi::task_load;

/// A number for each engine.
struct by_engine {
  std::array<double, 4> values{};
  double& operator[](engine which) { return values[static_cast<std::size_t>(which)]; }
};

/// A task, or a wait by the host.
struct step {
  task_load load;
  std::vector<std::size_t> followers;
  std::size_t waits_for = 0;  ///< How many steps before it have no time yet.
  double ready = 0;
};

struct task_record {
  std::vector<step> steps{1};  ///< The first stands for all that came before the record.
  std::map<std::uint64_t, std::size_t> by_number;
  std::size_t last_wait = 0;
} recorded;

void note_task(std::uint64_t number, task_load load, const std::uint64_t* after,
               std::size_t count) {
  const std::size_t place = recorded.steps.size();
  recorded.steps.push_back({load});
  const auto follow = [&](std::size_t earlier) {
    recorded.steps[earlier].followers.push_back(place);
    ++recorded.steps[place].waits_for;
  };
  follow(recorded.last_wait);
  for (const std::uint64_t earlier : std::span(after, count)) follow(recorded.by_number[earlier]);
  (number == 0 ? recorded.last_wait : recorded.by_number[number]) = place;
}

/// The arrays count in full even if they were not copied, so that a token copy saves no time.
by_engine total_loads(const job& task) {
  by_engine arrays;
  for (const job_array& array : task.arrays) {
    if (!array.on_host) continue;
    arrays[engine::upload] += static_cast<double>(array.initial.bytes.size());
    arrays[engine::download] += static_cast<double>(array.returned * array.initial.width);
  }
  by_engine totals;
  for (const step& each : recorded.steps)
    totals[each.load.on] += static_cast<double>(each.load.amount);
  for (const engine each : {engine::none, engine::upload, engine::compute, engine::download}) {
    totals[each] = std::max({totals[each], arrays[each], 1.0});
  }
  return totals;
}

}  // namespace

void watch_tasks() {
  static const auto* const table =
      static_cast<const emulator::abi::tasks_v1*>(dlsym(RTLD_DEFAULT, emulator::abi::tasks_symbol));
  recorded = task_record();
  if (table != nullptr) table->on_task(note_task);
}

std::uint64_t overlap_of(const job& task) {
  by_engine totals = total_loads(task);
  by_engine free_at;
  double busy = 0;
  double end = 0;
  // Each engine takes its steps in the order in which they become ready.
  using waiting = std::pair<double, std::size_t>;
  std::priority_queue<waiting, std::vector<waiting>, std::greater<>> queue;
  for (queue.emplace(0, 0); !queue.empty();) {
    const step& next = recorded.steps[queue.top().second];
    queue.pop();
    const double time = static_cast<double>(next.load.amount) / totals[next.load.on];
    const double done = free_at[next.load.on] = std::max(next.ready, free_at[next.load.on]) + time;
    busy += time;
    end = std::max(end, done);
    for (const std::size_t place : next.followers) {
      step& follower = recorded.steps[place];
      follower.ready = std::max(follower.ready, done);
      if (--follower.waits_for == 0) queue.emplace(follower.ready, place);
    }
  }
  return std::lround(100 * std::max(busy - end, 0.0) / 3);
}

}  // namespace scanlab::grader
