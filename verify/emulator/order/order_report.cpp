#include "verify/emulator/order/order_report.hpp"

#include <algorithm>
#include <utility>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/text.hpp"

namespace scanlab::emulator {
namespace {

/// The variable is named if `user`, a call that the report tells of, could see it.
std::string lane_name(const task_lane& lane, const task& user) {
  switch (lane.kind) {
    case lane_kind::host:
      return "the host";
    case lane_kind::legacy:
      return "the default stream";
    case lane_kind::per_thread:
      return formatted("the default stream of thread {}", lane.ordinal);
    case lane_kind::branch:
      return formatted("branch {} of a graph", lane.ordinal + 1);
    default:
      const std::string variable = variable_made_by(lane.created, user.where);
      return formatted("stream {}", lane.ordinal) + (variable.empty() ? "" : " (" + variable + ")");
  }
}

/// As an argument of a call.
std::string handle_name(const task& in) {
  const task_lane& lane = *in.lane;
  if (lane.kind == lane_kind::legacy) return "0";
  if (lane.kind == lane_kind::per_thread) return "cudaStreamPerThread";
  const std::string variable = variable_made_by(lane.created, in.where);
  return variable.empty() ? formatted("stream{}", lane.ordinal) : variable;
}

std::string task_name(const task& one) {
  constexpr std::array names{
      "",         "the copy",          "the copy", "the fill", "the allocation",
      "the free", "the host function", "an event", "the host"};
  if (one.kind != task_kind::kernel) return names.at(static_cast<std::size_t>(one.kind));
  const std::string name = short_name(one.kernel);
  return name.substr(name.rfind(':') + 1);
}

std::string verb_of(const task_site& site) {
  if (site.by->kind == task_kind::allocation) return "allocates";
  if (site.by->kind == task_kind::free) return "frees";
  constexpr std::array verbs{"reads", "writes", "reads", "writes", "updates"};
  return verbs.at(static_cast<std::size_t>(site.how));
}

bool is_on_host(const task& one) { return one.lane->kind == lane_kind::host; }

void add_steps(const task_site& site, const memory_place& memory, finding& found) {
  const task& by = *site.by;
  const bool is_whole = by.kind == task_kind::allocation || by.kind == task_kind::free;
  const std::string what =
      formatted("{} {}{}", verb_of(site), is_whole ? "" : formatted("byte {} of ", memory.index),
                memory.array);
  std::string call = formatted("{} in {} {}", task_name(by), lane_name(*by.lane, by), what);
  if (is_on_host(by)) call = "the host " + what;
  if (by.kind == task_kind::kernel)
    call = formatted("the host launches {} in {}", task_name(by), lane_name(*by.lane, by));
  // Programs often make all their launches or copies in one helper.
  const source_place line = line_of(by);
  const source_place caller = line_of(by, /*callers_out=*/1);
  if (!caller.file.empty() && caller.file == line.file)
    call += formatted(", by way of line {}", caller.line);
  found.steps.push_back({.action = call, .place = line});
  if (by.kind == task_kind::kernel)
    found.steps.push_back({.action = task_name(by) + " " + what, .place = site.place});
}

/// What surprises people about the earlier of the two calls.
std::string returns_early(const task& first) {
  switch (first.kind) {
    case task_kind::kernel:
      return "A launch returns before its kernel has run.";
    case task_kind::staged_copy:
      return "A copy from pageable memory, even by cudaMemcpy, may return before the bytes land.";
    case task_kind::copy:
      return "An asynchronous copy, or any copy within the device, returns before it is done.";
    case task_kind::fill:
      return "A fill of device memory, even by cudaMemset, returns before it is done.";
    default:
      return "The call only puts its work in a stream.";
  }
}

std::string why_streams_differ(const task_lane& a, const task_lane& b) {
  const auto either_is = [&](lane_kind kind) { return a.kind == kind || b.kind == kind; };
  if (either_is(lane_kind::legacy) && either_is(lane_kind::non_blocking)) {
    return "A stream made with cudaStreamNonBlocking neither waits for the default stream, nor "
           "holds it up.";
  }
  if (either_is(lane_kind::branch)) return "No edge of the graph leads from one to the other.";
  if (either_is(lane_kind::per_thread))
    return "A per-thread default stream waits for no stream that was created, nor for another "
           "thread's.";
  return "Work in different streams may run in any order, or at once.";
}

void explain(const task& first, const task& second, finding& found) {
  const std::string earlier = task_name(first);
  const std::string later = task_name(second);
  if (second.overlaps == first.number) {
    found.why = formatted(
        "Programmatic stream serialization lets {} start before {} has finished, and this access "
        "comes before it waits.",
        later, earlier);
    found.mend =
        formatted("In {}, call cudaGridDependencySynchronize() before this access.", later);
  } else if (is_on_host(second)) {
    found.why =
        formatted("{} The host has not waited for {} since.", returns_early(first), earlier);
    if (second.kind == task_kind::free)
      found.why += " cudaFree does not wait if the memory came from cudaMallocAsync.";
    const bool has_handle = first.lane->kind != lane_kind::branch;
    found.mend = formatted(
        "Call cudaStreamSynchronize({}) first, or wait for an event recorded after {}. A query "
        "counts only once it has returned cudaSuccess.",
        has_handle ? handle_name(first) : "the graph's stream", earlier);
  } else {
    found.why = formatted("{} {} No event, and no wait by the host, puts {} before {}.",
                          returns_early(first), why_streams_differ(*first.lane, *second.lane),
                          earlier, later);
    const bool in_graph =
        first.lane->kind == lane_kind::branch || second.lane->kind == lane_kind::branch;
    found.mend = formatted(
        "Call cudaEventRecord(event, {}) after {}, and cudaStreamWaitEvent({}, event) before {}. "
        "Or put both in one stream.",
        in_graph ? "its stream" : handle_name(first), earlier,
        in_graph ? "the other stream" : handle_name(second), later);
  }
}

/// The two tasks, and a few that were called around each.
std::vector<const task*> tasks_around(const task& first, const task& second,
                                      std::span<const lane_ptr> lanes) {
  constexpr task_number reach = 2;
  std::vector<const task*> near{&first, &second};
  for (const lane_ptr& lane : lanes) {
    for (const task* racer : {&first, &second}) {
      auto at = std::ranges::lower_bound(lane->unwaited, std::max(racer->number, reach) - reach, {},
                                         &task::number);
      const task_number last = std::min(racer->number + reach, second.number);
      for (; at != lane->unwaited.end() && (*at)->number <= last; ++at) near.push_back(at->get());
    }
  }
  std::ranges::sort(near, {}, &task::number);
  near.erase(std::unique(near.begin(), near.end()), near.end());
  return near;
}

std::vector<timeline_bar> picture_of(const std::vector<const task*>& tasks, const task& first,
                                     const task& second) {
  std::vector<timeline_bar> bars;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const task& one = *tasks[i];
    std::string label = task_name(one);
    if (one.kind != task_kind::kernel) label.erase(0, label.find(' ') + 1);
    timeline_bar bar{lane_name(*one.lane, second),
                     one.kind == task_kind::host_access ? "access" : label, line_of(one)};
    bar.races = &one == &first || &one == &second;
    for (std::size_t j = 0; j < i; ++j) {
      const auto lies_between = [&](const task* k) {
        return k->follows(*tasks[j]) && one.follows(*k);
      };
      const bool is_direct = std::none_of(&tasks[j + 1], &tasks[i], lies_between);
      if (tasks[j]->lane != one.lane && one.follows(*tasks[j]) && is_direct)
        bar.follows.push_back(j);
    }
    bars.push_back(std::move(bar));
  }
  return bars;
}

}  // namespace

source_place line_of(const task& made, std::size_t callers_out) {
  return users_line(made.where, made.kernel.empty() ? "" : short_name(made.kernel), callers_out);
}

bool is_race_in_cubs_merge_sort(const task_race& race) {
  const auto is_in_merge_sort = [](const task_site& site) {
    // As for the other exceptions: by the header, or without line information by the kernel.
    return site.place.file.empty()
               ? short_name(site.by->kernel).find("::merge_sort::DeviceMergeSort") !=
                     std::string::npos
               : site.place.library.starts_with("cub/agent/agent_merge_sort.cuh");
  };
  return race.second.by->overlaps == race.first.by->number && is_in_merge_sort(race.first) &&
         is_in_merge_sort(race.second);
}

finding describe(const task_race& race, const call_stack& allocated,
                 std::span<const lane_ptr> lanes) {
  // The story is told in the order of the calls, whichever ran first.
  const bool ran_in_order = race.first.by->number < race.second.by->number;
  const task_site& first = ran_in_order ? race.first : race.second;
  const task_site& second = ran_in_order ? race.second : race.first;

  memory_place memory = global_place(race.allocation, race.allocation.address + race.offset, 1);
  const std::string variable = variable_made_by(allocated, second.by->where);
  if (!variable.empty()) memory.array = variable;

  finding found{.kind = is_on_host(*second.by) ? finding_kind::race_with_host
                                               : finding_kind::race_between_streams,
                .memory = memory};
  add_steps(first, memory, found);
  add_steps(second, memory, found);
  if (race.is_after_free) {
    found.kind = finding_kind::use_after_free;
    found.why = "Memory that a graph allocates lasts only until its free.";
    found.mend = "Free it later, or use it earlier.";
    return found;
  }
  explain(*first.by, *second.by, found);
  found.timeline = picture_of(tasks_around(*first.by, *second.by, lanes), *first.by, *second.by);
  return found;
}

}  // namespace scanlab::emulator
