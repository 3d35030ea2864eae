#include "tests/properties/kit/subject.hpp"

#include <algorithm>

#include "optimized/parts/tuning.hpp"
#include "tests/properties/kit/instance.hpp"

namespace scanlab::testing {

std::vector<instance>& instances() {
  static std::vector<instance> all;
  return all;
}

const instance* find_instance(const subject& wanted) {
  for (const instance& each : instances()) {
    if (each.by == wanted.tier && each.algorithm == wanted.algorithm &&
        each.algebra == wanted.algebra->name) {
      return &each;
    }
  }
  return nullptr;
}

bool subject::takes_tiling() const { return tier != method::cub; }

tiling subject::tiling_used(std::optional<tiling> shape) const {
  const int item_bytes = static_cast<int>(std::max(algebra->in.size, algebra->out.size));
  switch (tier) {
    case method::cpu:  // It has no tiles, and gets the same lengths as the naive tier.
    case method::naive:
    case method::blelloch:
      return {std::max(shape.value_or(tiling{}).threads, 2), 1};
    case method::cub:
      return {256, 32};
    case method::optimized:
    case method::cub_lookback:  // It takes a tiling's threads and items. CUB's window is always 32.
    case method::atomics:
      break;
  }
  // No kernel has larger tiles than the scan.
  return detail::optimized::tiling_for(shape ? optimized.with(*shape) : optimized,
                                       detail::optimized::algorithm::scan, 0, item_bytes);
}

subjects subjects::of(std::string_view algorithm) {
  subjects all;
  for (const instance& each : instances()) {
    if (each.algorithm != algorithm) continue;
    all.list_.push_back({each.algorithm, each.by, &algebra_named(each.algebra)});
  }
  // Simple tiers first, so that a fault in the reference is not blamed on a kernel.
  std::ranges::stable_sort(all.list_, {}, &subject::tier);
  return all;
}

template <class Keep>
subjects subjects::where(Keep keep) const {
  subjects kept = *this;
  std::erase_if(kept.list_, [&](const subject& each) { return !keep(each); });
  return kept;
}

subjects subjects::in(std::initializer_list<method> tiers) const {
  return where([&](const subject& each) { return std::ranges::count(tiers, each.tier) > 0; });
}

subjects subjects::except(method left_out) const {
  return where([&](const subject& each) { return each.tier != left_out; });
}

subjects subjects::over(std::initializer_list<std::string_view> algebras) const {
  return where(
      [&](const subject& each) { return std::ranges::count(algebras, each.algebra->name) > 0; });
}

subjects subjects::that_also_have(std::string_view algorithm) const {
  return where([&](const subject& each) {
    return find_instance({algorithm, each.tier, each.algebra}) != nullptr;
  });
}

subjects subjects::that_must_meet(demand what) const {
  return where([&](const subject& each) { return each.must_meet(what); });
}

}  // namespace scanlab::testing
