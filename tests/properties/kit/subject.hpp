// What a law is checked on: an algorithm, in one tier, for one algebra.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/gpu_policy.hpp"
#include "tests/properties/kit/excuses.hpp"
#include "tests/properties/kit/shared_kit.hpp"
#include "verify/testing/detail/items.hpp"
#include "verify/testing/detail/test_case.hpp"

namespace scanlab::testing {

/// Those of algebras.hpp, at run time. Sums of their floats are exact, so every tier must give the
/// same bits. For the types that are compacted, an odd code gives an item that `is_odd`.
const std::vector<algebra>& all_algebras();
const algebra& algebra_named(std::string_view name);

struct subject {
  std::string_view algorithm;
  method tier;
  const detail::kit::algebra* algebra;

  [[nodiscard]] bool must_meet(demand what) const { return !is_excused(tier, algorithm, what); }

  /// Does the tier follow a policy's tiling? The others have tiles of their own.
  [[nodiscard]] bool takes_tiling() const;

  /// How the tier cuts a short input, when asked for `shape`. Its tiles are never larger than
  /// this, so an input that is longer crosses tiles.
  [[nodiscard]] tiling tiling_used(std::optional<tiling> shape) const;
};

/// A list of subjects, narrowed step by step.
class subjects {
 public:
  /// Every instance of the algorithm: in the CPU tier too, which also has guard zones to respect.
  static subjects of(std::string_view algorithm);

  [[nodiscard]] subjects in(std::initializer_list<method> tiers) const;
  [[nodiscard]] subjects except(method left_out) const;
  [[nodiscard]] subjects over(std::initializer_list<std::string_view> algebras) const;
  /// Those whose tier and algebra have an instance of a second algorithm too.
  [[nodiscard]] subjects that_also_have(std::string_view algorithm) const;
  /// Those that are not excused from it.
  [[nodiscard]] subjects that_must_meet(demand what) const;

  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }
  [[nodiscard]] bool empty() const { return list_.empty(); }

 private:
  template <class Keep>
  subjects where(Keep keep) const;

  std::vector<subject> list_;
};

/// Null if no such instance is linked in.
const instance* find_instance(const subject& wanted);

}  // namespace scanlab::testing
