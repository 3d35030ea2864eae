// Cooks a case's recipe into inputs of an algebra's types, and keeps a note of each for the report.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "items.hpp"
#include "test_case.hpp"

namespace scanlab::detail::kit {

class inputs {
 public:
  /// The notes are added to `notes`, which outlives a law that throws.
  inputs(const algebra& types, const test_case& recipe, std::string& notes)
      : types_(types), recipe_(recipe), notes_(notes) {}

  [[nodiscard]] const algebra& types() const { return types_; }
  [[nodiscard]] const test_case& recipe() const { return recipe_; }
  [[nodiscard]] std::size_t length() const { return recipe_.length; }

  /// The next yes-or-no choice. No is the simpler answer, and `name` describes yes.
  bool choose(const std::string& name);

  /// A new random sequence at each call, by place.
  std::function<std::uint64_t(std::size_t)> random_sequence();

  /// Random items: as many as the case's length, or `count`. Each call gives others.
  items input(const std::string& name = "in") { return input(name, length()); }
  items input(const std::string& name, std::size_t count);
  /// The same of any type. Not noted.
  items random_items(const item_type& type, const algebra::maker& make, std::size_t count);
  /// One item that goes before them.
  items initial_value();

  /// The case's pattern of marks, one for each item.
  [[nodiscard]] std::vector<bool> marks() const;
  /// Flags that are set at the marks, to any value but 0.
  items flags();
  /// 1 at the marks and at the first item, which every segmented scan agrees on.
  items head_flags(const item_type& type);
  /// Keys that change at the marks.
  items keys(const std::string& name = "keys");
  /// The same of any type. Not noted.
  items runs_of_keys(const item_type& type, const algebra::maker& make);
  /// Where segments start, which is at the marks, and then the length. Some segments are empty.
  numbers offsets();
  /// Items that are odd at the marks, or everywhere else.
  items odd_where_marked();
  /// Any bits at all, or so few that most keys tie, with an edge value at each mark. Not noted.
  items sort_keys(const item_type& type);

  /// As many of the random bits as the case allows an item's code.
  [[nodiscard]] std::uint64_t code_from(std::uint64_t random) const;

  /// Shows `values` in the report, and returns them.
  items note(const std::string& name, items values);

 private:
  const algebra& types_;
  test_case recipe_;
  std::string& notes_;
  int choices_made_ = 0;
  std::uint64_t sequences_made_ = 0;
};

}  // namespace scanlab::detail::kit
