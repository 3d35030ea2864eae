// Decides which schedules to run, so that every order of the conflicting accesses is among them.
//
// Two runs that differ only in the order of steps that do not conflict end alike, so one of them is
// enough. After each run the explorer looks for pairs of conflicting steps that nothing else put in
// order, and plans a run that has them the other way round. This is dynamic partial-order reduction
// with source sets (Abdulla, Aronis, Jonsson and Sagonas, "Optimal Dynamic Partial Order
// Reduction", 2014, algorithm 1).
//
// A load that may miss the last store is a second kind of choice. Most such loads could as well
// have come before the store, and another run has them there. Only the rest run again with the old
// value.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "verify/emulator/search/run_record.hpp"

namespace scanlab::emulator {

enum class reduction : bool { none, partial_order };

/// The first run has an empty plan. Hand in each run's record, and get the next plan.
class explorer {
 public:
  explicit explorer(reduction method = reduction::partial_order) : method_(method) {}

  /// None when the search is over.
  std::optional<run_plan> after(const run_record& run);

  /// The first reason that a run gave why some orders may have been missed.
  [[nodiscard]] search_gap gap() const { return gap_; }

 private:
  /// The state before one step of the latest run.
  struct choice {
    search_step step;  ///< Its `follows` also has what conflicts put before it.
    sleep_set asleep;
    warp_set wanted;  ///< The warps that must each take this step in some run.
    warp_set tried;
    bool wants_stale = false;  ///< The same warp must take the step again, and get an old value.
  };

  [[nodiscard]] bool kept_to_plan(const run_record& run) const;
  void extend_path(const run_record& run);
  void inherit_order(std::size_t last);
  [[nodiscard]] bool follows_last_store(std::size_t load) const;
  void find_races(std::size_t last);
  void plan_reversal(std::size_t first, std::size_t second);
  std::optional<run_plan> backtrack();

  reduction method_;
  std::vector<choice> path_;
  search_gap gap_ = search_gap::none;
};

}  // namespace scanlab::emulator
