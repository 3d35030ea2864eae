// One run of a law: the case's inputs, and the two tiers to give them to.
#pragma once

#include <string>

#include "tests/properties/kit/workspace.hpp"
#include "verify/testing/detail/inputs.hpp"

namespace scanlab::testing {

class trial : public inputs {
 public:
  trial(const subject& who, const test_case& recipe, cudaStream_t stream, scratch_pool& pool,
        std::string& notes)
      : inputs(*who.algebra, recipe, notes), who_(who), tested_(reference()) {
    tested_.tier = who.tier;
    tested_.settings = {stream, &pool, recipe.shape()};
    tested_.order = recipe.order();
    tested_.skew = recipe.skew;
    tested_.as_graph = recipe.graph != 0;
  }

  /// The tier under test, with the case's tiling, alignment and schedule.
  [[nodiscard]] const runner& tested() const { return tested_; }
  /// The CPU tier, for the same algebra.
  [[nodiscard]] runner reference() const { return runner(cpu).over(types().name); }

  [[nodiscard]] const subject& who() const { return who_; }
  [[nodiscard]] tiling tiling_used() const { return who_.tiling_used(recipe().shape()); }

  using inputs::choose;
  /// Always no for a subject that is excused from what yes demands.
  bool choose(const std::string& name, demand what) { return who_.must_meet(what) && choose(name); }

  /// Room for the longest result, for exactly `needed` items, or for too few.
  std::size_t choose_room(std::size_t needed) {
    if (!choose("an output with no spare room", demand::short_outputs)) return length();
    if (needed == 0 || !choose("an output that is too short")) return needed;
    return needed - 1 - random_sequence()(0) % 2 * ((needed - 1) / 2);
  }

  /// These numbers, as the algebra's items or keys.
  [[nodiscard]] items as_items(const numbers& values) const {
    return items::of(types().in, values);
  }
  [[nodiscard]] items as_keys(const numbers& values) const {
    return items::of(types().key, values);
  }

 private:
  subject who_;
  runner tested_;
};

}  // namespace scanlab::testing
