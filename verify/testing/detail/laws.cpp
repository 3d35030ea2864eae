#include <scanlab/testing/detail/laws.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <vector>

#include <scanlab/testing/detail/calls.hpp>
#include <scanlab/testing/detail/generators.hpp>
#include <scanlab/testing/detail/problem.hpp>
#include <scanlab/testing/detail/require.hpp>
#include <scanlab/testing/detail/ties.hpp>
#include <scanlab/testing/detail/tolerance.hpp>
#include <scanlab/testing/detail/values.hpp>

namespace scanlab::detail::kit {
namespace {

/// One input, and the calls on it.
class comparison {
 public:
  comparison(const candidate& who, const testing::options& limits, const test_case& recipe,
             std::string& notes)
      : who_(who),
        limits_(limits),
        recipe_(recipe),
        posed_(pose(who, limits, recipe, notes)),
        widened_(widened(who, posed_)),
        expected_(answer_on_host(who, who.reference, widened_)) {}

  void require_equal() const {
    const solved_problem solved{who_, limits_, recipe_, widened_, expected_};
    if (who_.traits.has_own_reference) require_reference_clears_outputs();
    answer actual = answer_on_device(who_, posed_, recipe_.skew, limits_.in_place);
    if (!limits_.sorted) put_in_order(solved, actual);
    if (!limits_.stable) {
      if (const auto fault = fault_apart_from_ties(solved, actual)) throw violation(*fault);
      return;
    }
    require_same_count(actual);
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const parameter& output = who_.parameters[i];
      if (!output.is_result()) continue;
      const std::optional<wrong_result> wrong = first_wrong(solved, i, actual[i]);
      if (!wrong) continue;
      if (!output.is_array()) throw violation(describe_total(i, actual[i]) + wrong->why);
      throw violation(describe_difference(output.name, wrong->place, actual[i], expected_[i]) +
                      inputs_near(i, wrong->place) + wrong->why +
                      cause(solved, actual, i, wrong->place));
    }
  }

 private:
  /// Adding to the poison leaves a float as it was. If both functions did that, they would agree on
  /// nothing at all. So where the reference seems to write nothing, it must leave zeros as they
  /// are.
  void require_reference_clears_outputs() const {
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      if (who_.parameters[i].use != parameter::passing::out) continue;
      std::vector<std::size_t> unwritten;
      for (std::size_t place = 0; place < expected_[i].size(); ++place) {
        if (expected_[i].is_poison(place)) unwritten.push_back(place);
      }
      if (unwritten.empty()) continue;
      candidate from_zeros = who_;
      from_zeros.parameters[i].use = parameter::passing::in_out;
      const items& zeros = widened_.arguments[i];
      const items again = answer_on_host(from_zeros, who_.reference, widened_)[i];
      for (const std::size_t place : unwritten) {
        if (again.is_poison(place) || zeros.type().same(again.at(place), zeros.at(place))) continue;
        throw violation("the reference reads " + who_.parameters[i].name +
                        " before it writes it: clear it first, or list it as arg::in_out");
      }
    }
  }

  [[nodiscard]] std::string describe_total(std::size_t output, const items& actual) const {
    const item_type& type = actual.type();
    return "the " + who_.parameters[output].name +
           (actual.is_poison(0) ? " was never written" : " is " + type.to_text(actual.at(0))) +
           ", and should be " + type.to_text(expected_[output].at(0));
  }

  void require_same_count(const answer& actual) const {
    const auto first = [&](parameter::passing use) -> std::size_t {
      return std::ranges::find(who_.parameters, use, &parameter::use) - who_.parameters.begin();
    };
    const std::size_t count = first(parameter::passing::count);
    if (count == actual.size()) return;
    const auto theirs = load<std::size_t>(actual[count].at(0));
    const auto ours = load<std::size_t>(expected_[count].at(0));
    if (theirs == ours) return;
    // A count may be absurd, and is most likely a negative number then.
    const std::size_t out = first(parameter::passing::out);
    throw violation("the count is " + std::to_string(static_cast<std::ptrdiff_t>(theirs)) +
                    ", and should be " + std::to_string(ours) + ", for " +
                    who_.parameters[out].name + "\n  actual    " + actual[out].to_text(ours) +
                    "\n  expected  " + expected_[out].to_text(ours));
  }

  /// The inputs around a place, as lines to append, where the notes show only their start.
  [[nodiscard]] std::string inputs_near(std::size_t output, std::size_t place) const {
    constexpr std::size_t label_width = 9;
    if (!who_.traits.is_scan && !who_.traits.has_own_reference) return "";
    std::string text;
    for (std::size_t i = 0; i < posed_.arguments.size(); ++i) {
      const items& values = posed_.arguments[i];
      if (who_.parameters[i].use == parameter::passing::out ||
          values.size() != expected_[output].size() || values.to_text(place) == values.to_text())
        continue;
      std::string label = who_.parameters[i].name;
      label.resize(std::max(label.size(), label_width), ' ');
      text += "\n  " + label + ' ' + values.to_text(place);
    }
    return text;
  }

  /// What the first wrong item says of the fault, as a line to append. Often nothing.
  [[nodiscard]] std::string cause(const solved_problem& solved, const answer& actual,
                                  std::size_t output, std::size_t place) const {
    if (who_.rank) {
      if (!fault_apart_from_ties(solved, actual)) {
        return "\nOnly keys that tie have changed their order: the sort is not stable. If it need "
               "not be, set stable = false.";
      }
      answer ordered = actual;
      if (who_.traits.is_top_k) put_in_order(solved, ordered);
      if (!fault_apart_from_ties(solved, ordered))
        return "\nThese are the right items in another order. If that will do, set sorted = false.";
    }
    const bool is_like_input = expected_[output].size() == recipe_.length;
    if (recipe_.width != 0 && is_like_input) {
      return "\nThat is row " + std::to_string(place / recipe_.width) + ", column " +
             std::to_string(place % recipe_.width) + ".";
    }
    if (!(who_.traits.is_scan || who_.traits.has_own_reference) || !is_like_input || place == 0)
      return "";
    if (who_.traits.is_scan && output == 1 && starts_afresh(actual[output], place)) {
      return "\nThe scan starts afresh there, as if nothing had been carried in from the items "
             "before.";
    }
    const std::string tile = std::to_string(place / limits_.tile);
    if (place % limits_.tile == 0) return "\nThat is the first item of tile " + tile + ".";
    if ((place + 1) % limits_.tile == 0) return "\nThat is the last item of tile " + tile + ".";
    return "";
  }

  /// For a scan whose arrays are only `in` and `out`. Only at the edge of a tile or a warp is such
  /// a match likely to be more than chance.
  [[nodiscard]] bool starts_afresh(const items& out, std::size_t place) const {
    if (place % limits_.tile != 0 && place % warp != 0) return false;
    const std::size_t count = std::min({limits_.tile, warp, out.size() - place});
    problem rest = widened_;
    for (const std::size_t i : {0, 1}) rest.arguments[i] = rest.arguments[i].slice(place, count);
    const answer alone = answer_on_host(who_, who_.reference, rest);
    return !first_wrong({who_, limits_, recipe_, rest, alone}, 1, out.slice(place, count));
  }

  const candidate& who_;
  const testing::options& limits_;
  test_case recipe_;
  problem posed_;
  problem widened_;
  answer expected_;
};

}  // namespace

void require_suitable(const candidate& who, const testing::options& limits) {
  const auto refuse_if = [&](bool wrong, const std::string& why) {
    if (wrong) throw std::invalid_argument("verify_" + who.name + ": " + why);
  };
  refuse_if(limits.in_place && !who.traits.may_be_in_place,
            who.traits.has_own_reference
                ? "for a function that works in place, list the array as arg::in_out"
                : "only scans, compactions and sorts that keep the items' type can be in_place");
  refuse_if(!limits.stable && !who.rank, "only sorts and top-k can have stable = false");
  refuse_if(!limits.sorted && !who.traits.is_top_k, "only top-k can have sorted = false");

  const auto& [relative, absolute] = limits.tolerance;
  for (const double part : {relative.value_or(0), absolute.value_or(0)})
    refuse_if(!std::isfinite(part) || part < 0, "a tolerance must be finite, and not negative");
  bool has_result = false;
  bool has_total = false;
  for (const parameter& each : who.parameters) {
    has_result |= each.is_result();
    has_total |= each.use == parameter::passing::total;
    const bool is_made = !each.is_result() || each.use == parameter::passing::in_out;
    refuse_if(is_made && each.holds == parameter::filling::random && !each.source.make,
              "say how the items of " + each.name + " are made: add .made_by(make)");
    refuse_if((relative || absolute) && each.is_result() && each.source.type.fields().empty(),
              "a tolerance needs numbers, or a struct of at most 32 numbers with no constructor");
  }
  refuse_if(!has_result, "there is nothing to compare: list an arg::out or an arg::in_out");

  refuse_if(limits.initial_value && !who.traits.may_start_anywhere,
            "only scans and reduce have an initial_value");
  refuse_if(limits.initial_value && !who.takes_start,
            "for an initial_value, the function must take the operator and then that value");
  if (!who.fold || who.fold->identity || limits.initial_value) return;
  refuse_if(who.takes_start || who.traits.is_exclusive,
            "the operator names no identity to start from: give it `template <class T> "
            "static T identity()`, or set initial_value");
  refuse_if(has_total && limits.min_length == 0,
            "the operator names no identity, so no items have no total: set min_length = 1");
}

void require_equals_reference(const candidate& who, const testing::options& limits,
                              const test_case& recipe, std::string& notes) {
  comparison(who, limits, recipe, notes).require_equal();
}

}  // namespace scanlab::detail::kit
