#include "verify/emulator/search/explorer.hpp"

namespace scanlab::emulator {

std::optional<run_plan> explorer::after(const run_record& run) {
  if (!kept_to_plan(run)) {
    gap_ = search_gap::not_repeatable;
    return std::nullopt;
  }
  if (gap_ == search_gap::none) gap_ = run.gap;
  extend_path(run);
  return backtrack();
}

bool explorer::kept_to_plan(const run_record& run) const {
  if (run.size < path_.size()) return false;
  for (std::size_t i = 0; i < path_.size(); ++i) {
    if (run.steps[i].ready != path_[i].step.ready) return false;
  }
  return true;
}

/// The path ends at the step where this run left the one before it.
void explorer::extend_path(const run_record& run) {
  if (path_.empty() && run.size != 0) path_.emplace_back();
  while (!path_.empty()) {
    const std::size_t last = path_.size() - 1;
    choice& here = path_.back();
    here.step = run.steps[last];
    here.tried.set(here.step.access.warp);
    here.wants_stale = here.step.may_be_stale && !here.step.is_stale;
    if (method_ == reduction::none) {
      here.wanted = here.step.ready;
    } else {
      inherit_order(last);
      here.wants_stale = here.wants_stale && follows_last_store(last);
      find_races(last);
    }
    if (path_.size() == run.size) return;

    sleep_set asleep = here.asleep;
    asleep.wake_for(here.step.access);
    // Only sleepers were left, so the rest of the run repeats an earlier one.
    if (asleep.warps().test(run.steps[last + 1].access.warp)) return;
    path_.push_back({.asleep = std::move(asleep)});
  }
}

void explorer::inherit_order(std::size_t last) {
  search_step& step = path_[last].step;
  for (std::size_t earlier = 0; earlier < last; ++earlier) {
    if (step.follows.test(earlier)) step.follows |= path_[earlier].step.follows;
  }
}

/// Whether earlier steps already put the load after the last store to some of its bytes. The load
/// of a message follows its store in this way, through the flag.
bool explorer::follows_last_store(std::size_t load) const {
  const search_step& step = path_[load].step;
  std::vector<const footprint*> later_stores;
  for (std::size_t earlier = load; earlier-- > 0;) {
    if (path_[earlier].step.launch != step.launch) break;
    const footprint& store = path_[earlier].step.access.bytes;
    if (!store.conflicts_with(step.access.bytes)) continue;
    const auto overwrites = [&](const footprint* later) { return later->contains(store); };
    if (step.follows.test(earlier) && std::ranges::none_of(later_stores, overwrites)) return true;
    later_stores.push_back(&store);
  }
  return false;
}

/// Nearest first, so that a conflict which another one already puts in order is no race.
void explorer::find_races(std::size_t last) {
  search_step& step = path_[last].step;
  for (std::size_t earlier = last; earlier-- > 0;) {
    const search_step& other = path_[earlier].step;
    if (other.launch != step.launch) break;
    if (step.follows.test(earlier) || !other.access.bytes.conflicts_with(step.access.bytes))
      continue;
    plan_reversal(earlier, last);
    step.follows |= other.follows;
    step.follows.set(earlier);
  }
}

/// To put `second` before `first`, a run must begin, where `first` stands now, with a step that
/// waits neither for `first` nor for any step after it.
void explorer::plan_reversal(std::size_t first, std::size_t second) {
  step_set from_first;
  from_first.set(first);
  warp_set openers;
  for (std::size_t later = first + 1; later <= second; ++later) {
    const search_step& step = path_[later].step;
    if ((step.follows & from_first).none()) openers.set(step.access.warp);
    from_first.set(later);
  }
  choice& there = path_[first];
  openers &= there.step.ready;
  if (openers.none()) {
    there.wanted = there.step.ready;  // The second warp was parked. Any other might wake it.
  } else if ((openers & (there.wanted | there.asleep.warps())).none()) {
    there.wanted.set(lowest(openers));
  }
}

std::optional<run_plan> explorer::backtrack() {
  for (; !path_.empty(); path_.pop_back()) {
    choice& here = path_.back();
    const warp_set left = here.wanted & ~here.tried & ~here.asleep.warps();
    if (left.none() && !here.wants_stale) continue;
    if (method_ != reduction::none && !here.wants_stale) here.asleep.add(here.step.access);
    run_plan plan{.asleep = here.asleep};
    for (const choice& earlier : path_) plan.order.push_back(earlier.step.in_order());
    plan.order.back() = here.wants_stale ? here.step.access.warp + stale_step : lowest(left);
    return plan;
  }
  return std::nullopt;
}

}  // namespace scanlab::emulator
