// One run of a law: the case's inputs, and the two tiers to give them to.
#pragma once

#include <string>

#include "tests/properties/kit/subject.hpp"
#include "tests/properties/kit/workspace.hpp"
#include "verify/testing/detail/inputs.hpp"

namespace scanlab::testing {

class trial : public inputs {
 public:
  trial(const subject& who, const test_case& recipe, cudaStream_t stream, scratch_pool& pool,
        std::string& notes)
      : inputs(*who.algebra, recipe, notes),
        who_(who),
        tested_{who.tier,
                who.algebra,
                {stream, &pool, recipe.shape()},
                recipe.skew,
                recipe.graph != 0} {}

  /// The tier under test, with the case's tiling and alignment.
  [[nodiscard]] const runner& tested() const { return tested_; }
  /// The CPU tier, for the same algebra.
  [[nodiscard]] runner reference() const { return {method::cpu, tested_.algebra}; }

  [[nodiscard]] const subject& who() const { return who_; }
  [[nodiscard]] tiling tiling_used() const { return who_.tiling_used(recipe().shape()); }

  using inputs::choose;
  /// Always no for a subject that is excused from what yes demands.
  bool choose(const std::string& name, demand what) { return who_.must_meet(what) && choose(name); }

 private:
  subject who_;
  runner tested_;
};

}  // namespace scanlab::testing
