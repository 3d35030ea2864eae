#include <scanlab/testing/detail/ties.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <scanlab/testing/detail/require.hpp>
#include <scanlab/testing/detail/values.hpp>

namespace scanlab::detail::kit {
namespace {

/// Which parameters hold a sort's results.
struct sorted_arrays {
  explicit sorted_arrays(const solved_problem& solved) {
    const std::vector<parameter>& all = solved.who.parameters;
    while (!all[keys].is_result()) ++keys;
    has_values = all[values()].is_result();
    per_row = solved.who.traits.is_top_k ? solved.posed.sizes.k : solved.posed.sizes.width;
  }

  /// Or the places of a top-k.
  [[nodiscard]] std::size_t values() const { return keys + 1; }

  std::size_t keys = 0;
  bool has_values;
  std::size_t per_row;
};

std::string bytes_of(const items& values, std::size_t i) {
  return {reinterpret_cast<const char*>(values.at(i)), values.type().size};
}

}  // namespace

void put_in_order(const solved_problem& solved, answer& actual) {
  const sorted_arrays out(solved);
  const answer given = actual;
  for (std::size_t first = 0; first < given[out.keys].size(); first += out.per_row) {
    std::multimap<std::pair<std::uint64_t, number>, std::size_t> row;
    for (std::size_t i = first; i < first + out.per_row; ++i) {
      const items& places = given[out.values()];
      row.emplace(std::pair{solved.who.rank(given[out.keys].at(i)),
                            out.has_values ? places.type().to_number(places.at(i)) : 0},
                  i);
    }
    std::size_t to = first;
    for (const auto& [order, from] : row) {
      for (std::size_t a = out.keys; a <= (out.has_values ? out.values() : out.keys); ++a)
        std::copy_n(given[a].at(from), given[a].type().size, actual[a].at(to));
      ++to;
    }
  }
}

std::optional<std::string> fault_apart_from_ties(const solved_problem& solved,
                                                 const answer& actual) {
  const candidate& who = solved.who;
  const sorted_arrays out(solved);
  const items& in = solved.posed.arguments[0];
  const items& keys = actual[out.keys];
  const std::size_t width = solved.posed.sizes.width;

  items in_values = solved.posed.arguments[1];
  if (who.traits.is_top_k && out.has_values) {
    numbers places(in.size());
    for (std::size_t i = 0; i < in.size(); ++i) places[i] = static_cast<number>(i % width);
    in_values = items::of(actual[out.values()].type(), places);
  }
  // Equal items get the same label. A key that has an == may have padding, so its rank stands in.
  const auto label = [&](std::size_t row, const items& some_keys, const items& values,
                         std::size_t i) {
    return text_of(row) + ' ' + (out.has_values ? bytes_of(values, i) : "") +
           (in.type().are_equal != nullptr ? text_of(who.rank(some_keys.at(i)))
                                           : bytes_of(some_keys, i));
  };
  std::multimap<std::string, std::size_t> unused;
  for (std::size_t i = 0; i < in.size(); ++i) unused.emplace(label(i / width, in, in_values, i), i);

  const std::string& name = who.parameters[out.keys].name;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (who.rank(keys.at(i)) != who.rank(solved.expected[out.keys].at(i)))
      return describe_difference(name, i, keys, solved.expected[out.keys]);
    const items& values = actual[out.values()];
    auto [match, end] = unused.equal_range(label(i / out.per_row, keys, values, i));
    while (match != end && !in.type().same(in.at(match->second), keys.at(i))) ++match;
    if (match != end) {
      unused.erase(match);
      continue;
    }
    const std::string at = "[" + text_of(i) + "]";
    std::string text = name + at;
    std::string arrays = "\n  " + name + " = " + keys.to_text(i);
    if (out.has_values) {
      const std::string& second = who.parameters[out.values()].name;
      text.append(" with ").append(second).append(at);
      arrays.append("\n  ").append(second).append(" = ").append(values.to_text(i));
    }
    return text.append(" is not in the input, or not so many times").append(arrays);
  }
  return std::nullopt;
}

}  // namespace scanlab::detail::kit
