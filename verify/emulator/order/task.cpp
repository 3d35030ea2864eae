#include "verify/emulator/order/task.hpp"

#include <algorithm>

namespace scanlab::emulator {
namespace {

bool is_waited_for(const task_clock::entry& one) { return one.last <= one.lane->waited; }

const task_lane* address_of(const task_clock::entry& one) { return one.lane.get(); }

}  // namespace

void task_clock::add(const lane_ptr& lane, task_number last) {
  if (last <= lane->waited) return;
  const auto at = std::ranges::lower_bound(entries_, lane.get(), {}, address_of);
  if (at != entries_.end() && at->lane == lane) {
    at->last = std::max(at->last, last);
  } else {
    entries_.insert(at, {lane, last});
    if (entries_.size() == entries_.capacity()) drop_waited();  // Before it grows.
  }
}

void task_clock::add(const task_clock& other) {
  for (const entry& one : other.entries_) add(one.lane, one.last);
}

void task_clock::drop_waited() { std::erase_if(entries_, is_waited_for); }

bool task_clock::covers(const task_lane& lane, task_number number) const {
  const auto at = std::ranges::lower_bound(entries_, &lane, {}, address_of);
  return at != entries_.end() && at->lane.get() == &lane && number <= at->last;
}

bool task_clock::covers(const task& earlier) const { return covers(*earlier.lane, earlier.number); }

bool task::follows(const task& earlier) const {
  const auto is_before = [&](const task_clock::entry& one) {
    return after.covers(*one.lane, one.last);
  };
  return earlier.lane == lane || earlier.waited_at <= number || after.covers(earlier) ||
         std::ranges::any_of(earlier.during.entries(), is_before);
}

bool task_clock::has_finished() const {
  return std::ranges::all_of(entries_, [](const entry& e) { return e.last <= e.lane->finished; });
}

bool task_clock::was_waited_for() const { return std::ranges::all_of(entries_, is_waited_for); }

}  // namespace scanlab::emulator
