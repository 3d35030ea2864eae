#include "verify/grader/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace scanlab::grader {
namespace {

constexpr std::size_t items_before = 4;
constexpr std::size_t items_shown = 8;
constexpr std::uint32_t warp_lanes = 32;

bool same_item(item_type type, std::uint32_t one, std::uint32_t other) {
  return one == other ||
         (type == item_type::floating && std::bit_cast<float>(one) == std::bit_cast<float>(other));
}

std::string item_text(item_type type, std::uint32_t item) {
  if (item == poison) return "unset";
  if (type == item_type::floating) return fmt::format("{}", std::bit_cast<float>(item));
  if (type == item_type::hexadecimal) return fmt::format("{:x}", item);
  return fmt::format("{}", static_cast<std::int32_t>(item));
}

/// Rows of items from `first` on, under a row of their indices.
class item_table {
 public:
  explicit item_table(std::size_t first) : first_(first) {}

  void add(const std::string& label, item_type type, const words& items) {
    if (first_ >= items.size()) return;
    std::vector<std::string>& row = rows_.emplace_back(1, label);
    for (std::size_t i = first_; i < std::min(items.size(), first_ + items_shown); ++i) {
      row.push_back(item_text(type, items[i]));
      if (rows_.front().size() < row.size()) rows_.front().push_back(std::to_string(i));
    }
  }
  void add_inputs(const part& checked, const job& task) {
    for (std::size_t i = 0; i < checked.arrays.size(); ++i) {
      const array_plan& array = checked.arrays[i];
      if (array.fill == fill_kind::zero || array.fill == fill_kind::copy) continue;
      add(array.name, array.type, task.arrays[i].initial);
    }
  }
  void mark(std::size_t index) { rows_.emplace_back(index - first_ + 2).back() = "^"; }

  [[nodiscard]] std::string text() const {
    std::vector<std::size_t> widths(items_shown + 1);
    for (const auto& row : rows_) {
      for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string lines;
    for (const auto& row : rows_) {
      lines += fmt::format("  {:<{}}", row[0], widths[0]);
      for (std::size_t i = 1; i < row.size(); ++i)
        lines += fmt::format("  {:>{}}", row[i], widths[i]);
      lines += '\n';
    }
    return lines;
  }

 private:
  std::size_t first_;
  std::vector<std::vector<std::string>> rows_{{"index"}};
};

/// Whether `late` is `early` moved one place to the right.
bool is_shifted(const words& early, const words& late) {
  return early.size() > 2 && std::equal(early.begin(), early.end() - 1, late.begin() + 1);
}

std::string boundary_shape(const job& task, std::size_t index) {
  const job_call& first = task.calls.front();
  const bool is_host_code = first.block == 0;
  const bool at_block = is_host_code ? index > warp_lanes && std::has_single_bit(index)
                                     : first.grid > 1 && index == first.block;
  if (at_block) {
    return fmt::format(
        "The first {} items are right, and it is wrong from the second block on{}.\n"
        "Each block needs the total of all the blocks before it.\n",
        index, is_host_code ? " (of items, or of totals)" : "");
  }
  if (!is_host_code && index > first.block && index % first.block == 0) {
    return fmt::format("It goes wrong just where tile {} starts. Look at that tile's carry.\n",
                       index / first.block);
  }
  if (index != warp_lanes) return "";
  return "The first warp is right, and it is wrong from the second warp on.\n";
}

}  // namespace

std::optional<difference> first_difference(const part& checked, const answer& expected,
                                           const answer& actual) {
  for (std::size_t array = 0; array < expected.size(); ++array) {
    for (std::size_t i = 0; i < expected[array].size(); ++i) {
      if (!same_item(checked.arrays[array].type, expected[array][i], actual[array][i])) {
        return difference{array, i};
      }
    }
  }
  return std::nullopt;
}

std::string show_difference(const part& checked, const job& task, const answer& expected,
                            const answer& actual, difference where) {
  const array_plan& array = checked.arrays[where.array];
  // A count or a total belongs to no one index of the input.
  const bool is_summary = array.length == "1";
  item_table table(where.index - std::min(where.index, items_before));
  if (!is_summary) table.add_inputs(checked, task);
  table.add("expected", array.type, expected[where.array]);
  table.add("yours", array.type, actual[where.array]);
  table.mark(where.index);
  return fmt::format("{}The first wrong item is {}[{}].\n{}",
                     is_summary ? show_inputs(checked, task) : "", array.name, where.index,
                     table.text());
}

std::string known_shape(const part& checked, const job& task, const answer& expected,
                        const answer& actual, difference where,
                        const std::function<answer()>& swapped) {
  const words& right = expected[where.array];
  const words& wrong = actual[where.array];
  const auto counts_it = [&](const array_plan& array) {
    return array.counted_by == checked.arrays[where.array].name;
  };
  if (std::ranges::any_of(checked.arrays, counts_it)) {
    return wrong[0] + 1 == right[0] ? "The count is one short. Is the last item's flag in it?\n"
                                    : "";
  }
  // One item cannot be shifted, but it can be the input where a zero belongs, or the reverse.
  const words& input = task.arrays.front().initial;
  const bool is_single = right.size() == 1 && input.size() == 1;
  if (is_shifted(right, wrong) || (is_single && right == input && wrong[0] == 0)) {
    return "Your output is shifted by one to the right: is it exclusive, and not inclusive?\n";
  }
  if (is_shifted(wrong, right) || (is_single && wrong == input && right[0] == 0)) {
    return "Your output is shifted by one to the left: is it inclusive, and not exclusive?\n";
  }
  if (!checked.define.empty()) {
    const words other = swapped()[where.array];
    const item_type type = checked.arrays[where.array].type;
    const bool has_same_digits = type == item_type::hexadecimal &&
                                 std::ranges::is_permutation(item_text(type, right[where.index]),
                                                             item_text(type, wrong[where.index]));
    if (has_same_digits ||
        (where.index < other.size() && other[where.index] == wrong[where.index])) {
      return "That is what swapped operands give. The earlier items belong on the left.\n";
    }
  }
  if (wrong[where.index] == 0 && static_cast<std::int32_t>(right[where.index]) < 0) {
    return "A zero stands where none should. Zero is not the identity of every operator.\n";
  }
  return boundary_shape(task, where.index);
}

std::string show_inputs(const part& checked, const job& task) {
  item_table table(0);
  table.add_inputs(checked, task);
  return table.text();
}

}  // namespace scanlab::grader
