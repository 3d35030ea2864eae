#include <scanlab/testing/detail/laws.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <vector>

#include <scanlab/testing/detail/generators.hpp>
#include <scanlab/testing/detail/guarded_memory.hpp>
#include <scanlab/testing/detail/problem.hpp>
#include <scanlab/testing/detail/require.hpp>
#include <scanlab/testing/detail/values.hpp>
#include <scanlab/testing/detail/verdict.hpp>
#include "verify/emulator/host/control.hpp"

namespace scanlab::detail::kit {
namespace {

bool is_one_of(algorithm job, std::initializer_list<algorithm> jobs) {
  return std::ranges::find(jobs, job) != jobs.end();
}

bool is_exclusive(algorithm job) {
  return is_one_of(job, {algorithm::exclusive_scan, algorithm::exclusive_segmented_scan});
}

bool is_plain_scan(algorithm job) {
  return is_one_of(job, {algorithm::inclusive_scan, algorithm::exclusive_scan});
}

bool is_scan(algorithm job) {
  return is_plain_scan(job) ||
         is_one_of(job, {algorithm::inclusive_segmented_scan, algorithm::exclusive_segmented_scan});
}

/// What follows an output's first `count` items is the function's own affair, and may be unset.
void wipe_spare_room(const problem& posed, const call& made) {
  const auto count = load<std::size_t>(static_cast<const std::byte*>(made.arrays.back().data));
  const std::size_t length = made.arrays[0].size;
  if (count >= length) return;
  for (std::size_t i = 0; i < posed.out.size(); ++i) {
    auto* output = static_cast<std::byte*>(made.arrays[posed.in.size() + i].data);
    const std::size_t size = posed.out[i].type->size;
    check_cuda(
        cudaMemset(output + count * size, std::to_integer<int>(poison), (length - count) * size),
        "wiping the end of an output");
  }
}

/// What a call left behind.
struct answer {
  std::vector<items> out;
  items result;  ///< One item, whether or not the algorithm has such a result.
};

/// One input, and the calls on it.
class comparison {
 public:
  comparison(const candidate& who, const testing::options& limits, inputs& make)
      : who_(who), limits_(limits), recipe_(make.recipe()), posed_(pose(who, make)) {
    if (limits.initial_value) {
      start_ = make.initial_value();
    } else if (who.identity) {
      start_ = items::of_bytes(who.source.type, *who.identity);
    }
  }

  void require_equal() const {
    const answer expected = answer_of(who_.reference, posed_, {memory::host});
    const answer actual =
        answer_of(who_.tested, posed_, {memory::device, recipe_.skew, !emulator::is_emulated()});
    std::size_t count = recipe_.length;
    if (posed_.result == single_result::total) require_same_total(actual.result, expected.result);
    if (posed_.result == single_result::count) {
      count = load<std::size_t>(expected.result.at(0));
      require_same_count(actual, expected);
    }
    for (std::size_t i = 0; i < posed_.out.size(); ++i) {
      const items ours = expected.out[i].slice(0, count);
      const items theirs = actual.out[i].slice(0, count);
      const std::size_t place = first_difference(theirs, ours);
      if (place == count) continue;
      throw violation(describe_difference(posed_.out[i].name, place, theirs, ours) +
                      inputs_near(place) + cause(actual, i, place));
    }
  }

 private:
  [[nodiscard]] answer answer_of(const erased_function& function, const problem& posed,
                                 memory_layout layout) const {
    const bool on_device = layout.where == memory::device;
    guarded_memory arrays(layout);
    const item_type& result_type =
        posed.result == single_result::total ? who_.source.type : count_type;
    answer made{{}, items(result_type, 1)};
    call arguments{.arrays = lay_out(posed, arrays, on_device && limits_.in_place),
                   .init = start_ ? start_->at(0) : nullptr};
    arguments.arrays.push_back({made.result.at(0), 1});
    if (on_device) arrays.upload();
    function(arguments);
    if (on_device) {
      require_launched();
      check_cuda(cudaDeviceSynchronize(), "a kernel failed");
      if (posed.result == single_result::count) wipe_spare_room(posed, arguments);
      arrays.download();
    }
    arrays.require_only_outputs_written();
    for (std::size_t i = posed.in.size(); i + 1 < arguments.arrays.size(); ++i) {
      made.out.push_back(arrays.read(arguments.arrays[i]));
    }
    return made;
  }

  /// In place, the outputs are the last of the inputs.
  static std::vector<untyped_span> lay_out(const problem& posed, guarded_memory& arrays,
                                           bool in_place) {
    const std::size_t read_only = posed.in.size() - (in_place ? posed.out.size() : 0);
    std::vector<untyped_span> all;
    all.reserve(posed.in.size() + posed.out.size());
    for (const auto& [name, values] : posed.in) {
      all.push_back(all.size() < read_only ? arrays.input(name, values)
                                           : arrays.in_out(name, values));
    }
    for (std::size_t i = 0; i < posed.out.size(); ++i) {
      const auto& [name, type] = posed.out[i];
      all.push_back(in_place ? all[read_only + i] : arrays.output(name, *type, all[0].size));
    }
    return all;
  }

  static void require_same_total(const items& actual, const items& expected) {
    const item_type& type = actual.type();
    if (first_difference(actual, expected) == 1) return;
    throw violation("the total is " + type.to_text(actual.at(0)) + ", and should be " +
                    type.to_text(expected.at(0)));
  }

  void require_same_count(const answer& actual, const answer& expected) const {
    const auto theirs = load<std::size_t>(actual.result.at(0));
    const auto ours = load<std::size_t>(expected.result.at(0));
    if (theirs == ours) return;
    // A count may be absurd, and is most likely a negative number then.
    const items written = actual.out[0].slice(0, std::min(theirs, actual.out[0].size()));
    throw violation("the count is " + std::to_string(static_cast<std::ptrdiff_t>(theirs)) +
                    ", and should be " + std::to_string(ours) + ", for " + posed_.out[0].name +
                    "\n  actual    " + written.to_text(ours) +  //
                    "\n  expected  " + expected.out[0].slice(0, ours).to_text(ours));
  }

  /// A scan's inputs around a place, as a line to append, where the notes show only their start.
  [[nodiscard]] std::string inputs_near(std::size_t place) const {
    constexpr std::size_t label_width = 10;
    std::string text;
    for (const auto& [name, values] : posed_.in) {
      if (!is_scan(who_.job) || values.to_text(place) == values.to_text()) continue;
      text += "\n  " + name + std::string(label_width - name.size(), ' ') + values.to_text(place);
    }
    return text;
  }

  /// What the first wrong item says of the fault, as a line to append. Often nothing.
  [[nodiscard]] std::string cause(const answer& actual, std::size_t output,
                                  std::size_t place) const {
    if (who_.job == algorithm::sort_pairs && output == 1 && values_follow_keys(actual)) {
      return "\nEvery value is beside its key, but keys that tie have changed their order: the "
             "sort is not stable.";
    }
    if (!is_scan(who_.job) || place == 0) return "";
    if (is_plain_scan(who_.job) && starts_afresh(actual.out[0], place)) {
      return "\nThe scan starts afresh there, as if nothing had been carried in from the items "
             "before.";
    }
    const std::string tile = std::to_string(place / limits_.tile);
    if (place % limits_.tile == 0) return "\nThat is the first item of tile " + tile + ".";
    if ((place + 1) % limits_.tile == 0) return "\nThat is the last item of tile " + tile + ".";
    return "";
  }

  /// The values are the keys' places, so each names the key that it came in with.
  [[nodiscard]] bool values_follow_keys(const answer& actual) const {
    const items& keys = posed_.in[0].values;
    const numbers places = actual.out[1].to_numbers();
    std::vector<bool> seen(keys.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (std::isnan(places[i]) || places[i] < 0 || places[i] >= keys.size()) return false;
      const auto from = static_cast<std::size_t>(places[i]);
      if (seen[from] || !keys.type().same(keys.at(from), actual.out[0].at(i))) return false;
      seen[from] = true;
    }
    return true;
  }

  /// Only at the edge of a tile or a warp is such a match likely to be more than chance.
  [[nodiscard]] bool starts_afresh(const items& out, std::size_t place) const {
    if (place % limits_.tile != 0 && place % warp != 0) return false;
    const std::size_t count = std::min({limits_.tile, warp, out.size() - place});
    problem rest = posed_;
    rest.in[0].values = rest.in[0].values.slice(place, count);
    const answer alone = answer_of(who_.reference, rest, {memory::host});
    return first_difference(out.slice(place, count), alone.out[0]) == count;
  }

  const candidate& who_;
  const testing::options& limits_;
  test_case recipe_;
  problem posed_;
  std::optional<items> start_;
};

}  // namespace

std::string_view name_of(algorithm job) {
  constexpr std::array names{"inclusive_scan",
                             "exclusive_scan",
                             "inclusive_segmented_scan",
                             "exclusive_segmented_scan",
                             "reduce",
                             "reduce_by_key",
                             "compact",
                             "run_length_encode",
                             "sort_keys",
                             "sort_pairs"};
  return names.at(static_cast<std::size_t>(job));
}

void require_suitable(const candidate& who, const testing::options& limits) {
  const auto refuse_if = [&](bool wrong, const char* why) {
    if (wrong) throw std::invalid_argument("verify_" + std::string(name_of(who.job)) + ": " + why);
  };
  const bool folds = is_scan(who.job) || who.job == algorithm::reduce;
  refuse_if(limits.in_place && is_one_of(who.job, {algorithm::reduce, algorithm::reduce_by_key,
                                                   algorithm::run_length_encode}),
            "only scans, compactions and sorts can be in_place");
  refuse_if(limits.initial_value && !folds, "only scans and reduce have an initial_value");
  refuse_if(limits.initial_value && !who.takes_start,
            "for an initial_value, the function must take the operator and then that value");
  const bool needs_start = who.takes_start || is_exclusive(who.job) ||
                           (who.job == algorithm::reduce && limits.min_length == 0);
  refuse_if(needs_start && !who.identity && !limits.initial_value,
            who.job == algorithm::reduce && !who.takes_start
                ? "the operator names no identity, so no items have no total: set min_length = 1"
                : "the operator names no identity to start from: give it `template <class T> "
                  "static T identity()`, or set initial_value");
}

void require_equals_reference(const candidate& who, const testing::options& limits,
                              const test_case& recipe, std::string& notes) {
  const algebra types = algebra_for(who);
  inputs make(types, recipe, notes);
  comparison(who, limits, make).require_equal();
}

}  // namespace scanlab::detail::kit
