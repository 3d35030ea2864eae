// The default tolerance is a share of a result's size, and rounding.hpp gives the share. What the
// size is depends on how much is known: of a sum everything, of a user's operator how to call it,
// and of a user's reference only its results.
#include <scanlab/testing/detail/tolerance.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <scanlab/algorithms/parts/rounding.hpp>
#include <scanlab/testing/detail/require.hpp>
#include <scanlab/testing/detail/values.hpp>

namespace scanlab::detail::kit {
namespace {

/// Before it is rounded to the output's type, a result is at most `error` away from `centre`.
struct allowance {
  number centre;
  number size;
  number error;
  bool is_exact = false;  ///< No order of the additions can round.
};

using allowances = std::function<allowance(std::size_t place, std::size_t field)>;

number value_of(const item_field& field, const std::byte* item) {
  return field.type->to_number(item + field.offset);
}

bool is_unwritten(const item_field& field, const std::byte* item) {
  const std::byte* const first = item + field.offset;
  return std::all_of(first, first + field.type->size, [](std::byte b) { return b == poison; });
}

/// An infinity or a NaN must not widen any tolerance.
number finite_size(number value) { return std::isfinite(value) ? std::fabs(value) : 0; }

number share_after(std::size_t roundings, number roundoff) {
  return described::relative_error(described::method::cub, roundings, roundings, roundoff);
}

/// A double may have been computed from a float beside it, and is then no more accurate than that.
number roundoff_among(const std::vector<item_field>& fields) {
  const bool has_narrow_float = std::ranges::any_of(fields, [](item_field each) {
    return each.type->is_float() && each.type->size <= sizeof(float);
  });
  return has_narrow_float ? described::roundoff_of<float> : described::roundoff_of<double>;
}

/// An integer's entry is never used.
std::vector<float_limits> limits_of(const std::vector<item_field>& fields) {
  std::vector<float_limits> limits;
  limits.reserve(fields.size());
  for (const item_field& field : fields)
    limits.emplace_back(field.type->is_float() ? *field.type : type_of<double>());
  return limits;
}

/// Which items the reference folds into each result. Nodes are the items, and then the joins.
struct fold_record {
  fold_record(const solved_problem& solved, std::size_t output, const folding& fold)
      : leaves(fold.accumulator, 0) {
    problem numbered = solved.posed;
    const auto number_next = [&](const items& values) {
      std::vector<std::size_t> nodes(values.size());
      std::iota(nodes.begin(), nodes.end(), leaves.size());
      leaves.append(values);
      return items(nodes);
    };
    for (std::size_t i = 0; i < numbered.arguments.size(); ++i) {
      const parameter& which = solved.who.parameters[i];
      items& values = numbered.arguments[i];
      if (!which.is_folded) continue;
      values = which.is_result() ? items(count_type, values.size()) : number_next(values);
    }
    if (numbered.start) numbered.start = number_next(*numbered.start);
    const items nodes =
        answer_on_host(solved.who, fold.recorded({&joins, leaves.size()}), numbered)[output];
    for (std::size_t i = 0; i < nodes.size(); ++i)
      results.push_back(load<std::size_t>(nodes.at(i)));
  }

  items leaves;
  std::vector<std::array<std::size_t, 2>> joins;
  std::vector<std::size_t> results;  ///< The node of each.
};

/// They do if all are multiples of a unit so large that the accumulator can count their total in
/// it.
bool add_exactly(const numbers& terms, const float_limits& accumulator) {
  number total = 0;
  for (const number term : terms) total += finite_size(term);
  if (total == 0) return true;
  const number unit = std::ldexp(number{1}, std::ilogb(total * accumulator.roundoff) + 1);
  return unit >= accumulator.least_normal && std::ranges::all_of(terms, [&](number term) {
           return std::trunc(finite_size(term) / unit) * unit == finite_size(term);
         });
}

/// The bound for a sum in any order. No right function can exceed it.
allowances for_sums(fold_record record, const folding& fold, bool is_exclusive) {
  struct sum {
    number value;
    number size;
    std::size_t terms;
  };
  const numbers terms = record.leaves.to_numbers();
  std::vector<sum> sums;
  sums.reserve(terms.size() + record.joins.size());
  for (const number term : terms) sums.push_back({term, finite_size(term), 1});
  for (const auto& [left, right] : record.joins) {
    sums.push_back({sums[left].value + sums[right].value, sums[left].size + sums[right].size,
                    sums[left].terms + sums[right].terms});
  }
  const float_limits limits(fold.accumulator);
  return [=, is_exact = add_exactly(terms, limits), sums = std::move(sums),
          results = std::move(record.results)](std::size_t place, std::size_t /*field*/) {
    sum total = sums.at(results[place]);
    // An exclusive sum may be found as the inclusive one, less the item.
    if (is_exclusive) total.size += sums[place].size;
    const std::size_t roundings =
        described::roundings_in_sum(described::method::cub, total.terms, total.terms);
    // With fast math, each step may also flush a subnormal number to 0.
    const number error = share_after(roundings, limits.roundoff) * total.size +
                         static_cast<number>(roundings) * limits.least_normal;
    return allowance{total.value, total.size, is_exact ? 0 : error, is_exact};
  };
}

/// Folds each result twice, from left to right and as a balanced tree. How far those two lie apart
/// measures how much this operator rounds on this input.
class two_orders {
 public:
  two_orders(fold_record record, const folding& fold)
      : fields_(fold.accumulator.fields()),
        limits_(limits_of(fields_)),
        results_(std::move(record.results)),
        chains_(record.leaves),
        nodes_(record.leaves.size()) {
    for (float_limits& each : limits_)
      each.roundoff = std::max(each.roundoff, roundoff_among(fields_));
    chains_.append(items(fold.accumulator, record.joins.size()));
    items trees = chains_;
    items blocks = chains_;
    extremes_.resize(chains_.size() * fields_.size());
    for (std::size_t leaf = 0; leaf < nodes_.size(); ++leaf) measure(leaf, trees, {});

    for (const auto& [left, right] : record.joins) {
      const std::size_t made = nodes_.size();
      fold.join(chains_.at(left), chains_.at(right), chains_.at(made));
      // As in a binary counter: 7 items are blocks of 4, 2 and 1, and the 8th joins them all.
      node next{nodes_[left].terms + nodes_[right].terms, nodes_[right].terms, left};
      std::copy_n(trees.at(right), fold.accumulator.size, blocks.at(made));
      while (next.before != none && nodes_[next.before].block_terms <= next.block_terms) {
        fold.join(blocks.at(next.before), blocks.at(made), blocks.at(made));
        next.block_terms += nodes_[next.before].block_terms;
        next.before = nodes_[next.before].before;
      }
      std::copy_n(blocks.at(made), fold.accumulator.size, trees.at(made));
      if (next.before != none) fold.join(trees.at(next.before), blocks.at(made), trees.at(made));
      nodes_.push_back(next);
      measure(made, trees, {left, right});
    }
  }

  allowance operator()(std::size_t place, std::size_t field) const {
    constexpr number margin = 8;  // A third order may lie further off than these two.
    const std::size_t result = results_[place];
    const auto [size, gap] = extremes_.at(result * fields_.size() + field);
    const std::size_t roundings = described::likely_roundings(gap > 0 ? nodes_[result].terms : 0);
    const number centre = value_of(fields_[field], chains_.at(result));
    return {centre, finite_size(centre),
            margin * gap + share_after(roundings, limits_[field].roundoff) * size +
                limits_[field].least_normal};
  }

 private:
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

  struct node {
    std::size_t terms = 1;
    std::size_t block_terms = 1;  ///< Of the last block in its tree.
    std::size_t before = none;    ///< The node of all the terms before that block.
  };

  /// The most of each on the way to a node, for one field.
  struct extreme {
    double size = 0;
    double gap = 0;
  };

  void measure(std::size_t made, const items& trees, std::initializer_list<std::size_t> parts) {
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      const number chain = value_of(fields_[f], chains_.at(made));
      const number tree = value_of(fields_[f], trees.at(made));
      extreme most{static_cast<double>(finite_size(chain)),
                   static_cast<double>(finite_size(chain - tree))};
      for (const std::size_t part : parts) {
        const extreme& earlier = extremes_[part * fields_.size() + f];
        most = {std::max(most.size, earlier.size), std::max(most.gap, earlier.gap)};
      }
      extremes_[made * fields_.size() + f] = most;
    }
  }

  std::vector<item_field> fields_;
  std::vector<float_limits> limits_;
  std::vector<std::size_t> results_;
  items chains_;
  std::vector<node> nodes_;
  std::vector<extreme> extremes_;
};

/// The size is that of the output's largest result. A few results may all be near 0 by chance,
/// though their terms are not. So the reference also runs on other values of the same shape.
allowances for_own_reference(const solved_problem& solved, std::size_t output) {
  const items& expected = solved.expected[output];
  const std::vector<item_field> fields = expected.type().fields();
  numbers largest(fields.size());
  const auto take_in = [&](const items& results) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      for (std::size_t f = 0; f < fields.size(); ++f) {
        if (is_unwritten(fields[f], results.at(i))) continue;
        largest[f] = std::max(largest[f], finite_size(value_of(fields[f], results.at(i))));
      }
    }
  };
  take_in(expected);
  constexpr std::size_t few_results = 64;
  test_case other = solved.recipe;
  other.bits = test_case{}.bits;
  for (int runs = expected.size() < few_results ? 8 : 1; runs > 0; --runs) {
    ++other.values;
    std::string notes;
    const problem posed = pose(solved.who, solved.limits, other, notes);
    take_in(answer_on_host(solved.who, solved.who.reference, posed)[output]);
  }

  const case_sizes& sizes = solved.posed.sizes;
  const std::size_t roundings = described::roundings_in_unknown(std::max(sizes.rows, sizes.width));
  // Half and bfloat16 are computed in float.
  number roundoff = 0;
  for (const parameter& each : solved.who.parameters)
    roundoff = std::max(roundoff, roundoff_among(each.source.type.fields()));
  const number share = share_after(roundings, roundoff);
  return [=, &expected, limits = limits_of(fields)](std::size_t place, std::size_t field) {
    const number centre = value_of(fields[field], expected.at(place));
    // The reference too has rounded its result.
    const number last_digit = limits[field].roundoff * finite_size(centre) + limits[field].least;
    return allowance{centre, finite_size(centre), share * largest[field] + last_digit};
  };
}

/// Null if the output is to be compared exactly.
allowances allowances_for(const solved_problem& solved, std::size_t output) {
  const candidate& who = solved.who;
  if (who.traits.has_own_reference) {
    return solved.expected[output].type().has_floats() ? for_own_reference(solved, output)
                                                       : nullptr;
  }
  if (!who.parameters[output].is_folded || !who.fold) return nullptr;
  const folding& fold = *who.fold;
  if (fold.kind == folding::arithmetic::exact) return nullptr;
  fold_record record(solved, output, fold);
  if (fold.kind == folding::arithmetic::unknown) return two_orders(std::move(record), fold);
  return for_sums(std::move(record), fold, who.traits.is_exclusive);
}

/// A NaN passes only for a NaN. An infinity passes only if a result that is near enough overflows.
bool is_within(number actual, const allowance& allowed, const item_type& type) {
  if (std::isnan(allowed.centre)) return std::isnan(actual);
  const auto stored = [&](number value) {
    return type.is_float() ? type.rounded(value) : std::trunc(value);
  };
  const number error = finite_size(allowed.error);
  return actual >= stored(allowed.centre - error) && actual <= stored(allowed.centre + error);
}

std::string explain(number actual, const allowance& allowed, bool is_default) {
  if (!std::isfinite(actual - allowed.centre)) return "";
  if (allowed.is_exact && is_default) return "\nRounding is no excuse: these items add exactly.";
  const auto three_digits = [](number value) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.3Lg", value);
    return std::string(text.data());
  };
  return "\nIt is off by " + three_digits(std::fabs(actual - allowed.centre)) + ", and " +
         (is_default ? "rounding explains " : "the tolerance allows ") +
         three_digits(allowed.error) + ".";
}

}  // namespace

std::optional<wrong_result> first_wrong(const solved_problem& solved, std::size_t output,
                                        const items& actual) {
  const items& expected = solved.expected[output];
  const std::size_t first = first_difference(actual, expected);
  if (first == actual.size()) return std::nullopt;
  const allowances allowed_at = allowances_for(solved, output);
  if (!allowed_at) return wrong_result{first};

  const auto& [relative, absolute] = solved.limits.tolerance;
  const bool is_default = !relative && !absolute;
  const std::vector<item_field> fields = actual.type().fields();
  const bool is_number = actual.type().to_number != nullptr;
  for (std::size_t place = first; place < actual.size(); ++place) {
    const std::byte* const theirs = actual.at(place);
    const std::byte* const ours = expected.at(place);
    if (actual.type().same(theirs, ours)) continue;
    for (std::size_t f = 0; f < fields.size(); ++f) {
      const item_field& field = fields[f];
      if (field.type->same(theirs + field.offset, ours + field.offset)) continue;
      // An integer in a struct is exact. One that is a whole output has come from a float.
      if (!is_number && !field.type->is_float()) return wrong_result{place};
      // A half may well hold the poison's value by chance.
      if (field.type->size > 2 && (is_unwritten(field, theirs) || is_unwritten(field, ours)))
        return wrong_result{place};
      allowance allowed = allowed_at(place, f);
      if (!is_default) allowed.error = absolute.value_or(0) + relative.value_or(0) * allowed.size;
      if (!is_within(value_of(field, theirs), allowed, *field.type))
        return wrong_result{place, explain(value_of(field, theirs), allowed, is_default)};
    }
  }
  return std::nullopt;
}

}  // namespace scanlab::detail::kit
