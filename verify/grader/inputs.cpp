#include "verify/grader/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "verify/grader/field_error.hpp"
#include "verify/grader/lab_code.hpp"
#include "verify/testing/detail/dice.hpp"

namespace scanlab::grader {
namespace {

using detail::kit::dice;

constexpr extent largest_block{1024, 1024, 64};
constexpr extent largest_grid{INT32_MAX, 65535, 65535};
constexpr std::uint32_t most_shared_bytes = 227 << 10U;

/// The numbers of one array, drawn in the same way on every machine.
class item_maker {
 public:
  item_maker(const array_plan& array, std::uint64_t seed)
      : array_(array),
        roll_{std::mt19937_64(seed)},
        least_(std::trunc(array.min)),
        choices_(static_cast<std::uint64_t>(
                     std::clamp(std::trunc(array.max) - least_, 0.0L, 0x1p64L - 1)) +
                 1) {}

  /// The item starts as zeros, and the one before it is made already.
  void make(item_list& items, std::size_t index) const {
    for (const scalar_type& member : array_.type.members) {
      member.store(array_.fill == fill_kind::index ? index : number_for(member),
                   items.address(index));
    }
    if (array_.fill == fill_kind::sparse && !roll_.one_in(array_.every)) {
      std::fill_n(items.address(index), items.width, 0);
    } else if (array_.fill == fill_kind::runs && index > 0 && !roll_.one_in(array_.every)) {
      items[index - 1].copy(items.address(index), items.width);
    }
  }

 private:
  [[nodiscard]] any_number whole_number() const {
    const std::uint64_t bits = roll_.next_bits();
    return least_ + (choices_ == 0 ? bits : bits % choices_);
  }
  [[nodiscard]] any_number number_for(const scalar_type& member) const {
    // The range is for a struct's other members.
    if (member.kind == scalar_kind::boolean && array_.type.members.size() > 1)
      return roll_.between(0, 1);
    if (array_.fill == fill_kind::uniform && !member.is_whole()) {
      const double share = std::ldexp(static_cast<double>(roll_.next_bits() >> 11U), -53);
      return std::fma(share, static_cast<double>(array_.max - array_.min),
                      static_cast<double>(array_.min));
    }
    if (array_.fill != fill_kind::digits) return whole_number();
    const auto digit = [&] { return static_cast<std::uint32_t>(std::llrint(whole_number())); };
    std::uint32_t digits = digit();
    for (auto more = roll_.between(1, array_.digits) - 1; more > 0; --more) {
      digits = digits << 4U | digit();
    }
    return digits;
  }

  const array_plan& array_;
  dice roll_;
  any_number least_;
  std::uint64_t choices_;  ///< 0 for all 2^64.
};

/// A copy, and what the part's kernel makes, come later.
item_list fill_array(const part& checked, std::size_t number, std::uint32_t n) {
  const array_plan& array = checked.arrays[number];
  item_list items{array.type.bytes, {}};
  if (array.fill == fill_kind::unset || array.fill == fill_kind::copy) return items;
  const std::size_t length = evaluate(array.length, checked.values, n);
  if (array.listed) return {items.width, array.listed->bytes.substr(0, length * items.width)};
  items.bytes.resize(length * items.width);
  if (!array.is_random() && array.fill != fill_kind::index) return items;
  const item_maker maker(array, checked.seed << 8U | number);
  for (std::size_t i = 0; i < length; ++i) maker.make(items, i);
  return items;
}

extent extent_of(const std::string& text, const part& checked, std::uint32_t n) {
  std::vector<std::string> sides{text};
  if (text.starts_with("dim3(") || text.starts_with("dim3 (")) sides = parse_call(text).arguments;
  if (sides.empty() || sides.size() > 3) throw input_error("dim3 takes 1 to 3 numbers");
  sides.resize(3, "1");
  const auto side = [&](std::size_t i) { return evaluate(sides[i], checked.values, n); };
  return {side(0), side(1), side(2)};
}

job_argument make_argument(const part& checked, const std::string& text, std::uint32_t n) {
  const std::size_t array = checked.array_named(text);
  if (array < checked.arrays.size()) return {.is_array = true, .value = array};
  const auto [value, is_fraction] = evaluate_number(text, checked.values, n);
  return {.is_fraction = is_fraction,
          .value = is_fraction ? std::bit_cast<std::uint64_t>(static_cast<double>(value))
                               : static_cast<std::uint64_t>(static_cast<std::int64_t>(value))};
}

const array_plan& existing_array(const part& checked, const std::string& name) {
  const std::size_t number = checked.array_named(name);
  if (number == checked.arrays.size()) throw input_error("no array is named " + quote(name));
  return checked.arrays[number];
}

void validate_lengths(const part& checked, const array_plan& array, std::uint32_t n) {
  const auto value_of = [&](const char* key, const std::string& formula) {
    const std::size_t items = in_field(key, [&] { return evaluate(formula, checked.values, n); });
    if (items <= most_array_items && items * array.type.bytes <= most_array_bytes) return items;
    refuse_field(key, fmt::format("is more than 2^24 items, or 128 MiB, for n = {}", n));
  };
  const std::size_t length = value_of("length", array.length);
  if (value_of("allocated", array.allocated) < length) refuse_field("allocated", "is too small");
  if (array.listed && length > array.listed->size()) {
    refuse_field("length", fmt::format("is {} for n = {}, but there are only {} items", length, n,
                                       array.listed->size()));
  }
}

void validate_array(const part& checked, const array_plan& array, std::uint32_t n) {
  validate_lengths(checked, array, n);
  if (array.on_host && !checked.has_host_code()) {
    refuse_field(array.is_pinned ? "pinned" : "host",
                 "is for host code: a kernel cannot use host memory");
  }
  if (array.digits > 8) refuse_field("digits", "is too large: an item holds at most 8 digits");
  if (!array.counted_by.empty()) {
    const array_plan count =
        in_field("counted_by", [&] { return existing_array(checked, array.counted_by); });
    if (!count.is_output || count.type.members.size() > 1 || !count.type.members[0].is_whole()) {
      refuse_field("counted_by", "must name an output of whole numbers");
    }
  }
  if (array.fill == fill_kind::inputs &&
      std::ranges::count(checked.inputs.arguments, array.name) == 0) {
    refuse_field("fill", R"(is "inputs", but the part has no "inputs" that take this array)");
  }
  if (array.fill != fill_kind::copy) return;
  const array_plan source =
      in_field("source", [&] { return existing_array(checked, array.source); });
  if (source.fill == fill_kind::copy || source.length != array.length ||
      source.type.bytes != array.type.bytes) {
    refuse_field("source", "must have the same length and size of item, and be no copy itself");
  }
}

bool is_within(const extent& sides, const extent& largest) {
  return sides.x <= largest.x && sides.y <= largest.y && sides.z <= largest.z && sides.count() > 0;
}

void validate_call(const part& checked, const call& planned, std::uint32_t n) {
  if (!planned.result.empty() && !existing_array(checked, planned.result).on_host) {
    throw input_error("a function's result must go to a \"host\" array");
  }
  const job_call made = make_call(checked, planned, n);
  if (planned.shape.empty()) return;
  if (!is_within(made.grid, largest_grid) || !is_within(made.block, largest_block) ||
      made.block.count() > largest_block.x) {
    throw input_error(
        fmt::format("for n = {}, {} needs 1 or more blocks (at most 65535 in y and z) of 1 to 1024 "
                    "threads (at most 64 in z)",
                    n, quote(planned.function)));
  }
  if (made.shared_bytes > most_shared_bytes) {
    throw input_error(
        fmt::format("no GPU gives a block {} bytes of shared memory", made.shared_bytes));
  }
}

}  // namespace

job_call make_call(const part& checked, const call& planned, std::uint32_t n) {
  job_call made{.symbol = planned.function};
  if (!planned.shape.empty()) {
    made.grid = extent_of(planned.shape[0], checked, n);
    made.block = extent_of(planned.shape[1], checked, n);
    if (planned.shape.size() > 2) made.shared_bytes = evaluate(planned.shape[2], checked.values, n);
  }
  for (const std::string& text : planned.arguments)
    made.arguments.push_back(make_argument(checked, text, n));
  if (!planned.result.empty()) made.arguments.push_back(make_argument(checked, planned.result, n));
  return made;
}

job make_job(const part& checked, std::span<const call> calls, std::uint32_t n) {
  job made;
  for (const array_plan& array : checked.arrays) {
    made.arrays.push_back(
        {.name = array.name,
         .allocated = evaluate(array.allocated, checked.values, n),
         .initial = fill_array(checked, made.arrays.size(), n),
         .returned = array.is_output ? evaluate(array.length, checked.values, n) : 0,
         .on_host = array.on_host && calls.front().shape.empty(),
         .is_pinned = array.is_pinned,
         .has_padding = array.type.has_padding(),
         .type = array.type.name});
  }
  if (!checked.inputs.function.empty()) checked.code->make_inputs(checked, n, made);
  for (std::size_t i = 0; i < made.arrays.size(); ++i) {
    if (checked.arrays[i].fill != fill_kind::copy) continue;
    made.arrays[i].initial = made.arrays[checked.array_named(checked.arrays[i].source)].initial;
  }
  for (const call& planned : calls) made.calls.push_back(make_call(checked, planned, n));
  return made;
}

part with_seed(part checked) {
  checked.values.try_emplace("seed", std::to_string(checked.seed % INT32_MAX));
  return checked;
}

part check_arrays(part checked) {
  const std::vector<array_plan> own = checked.arrays;
  for (const char* prefix : {"expected::", "initial::"}) {
    for (const array_plan& array : own) checked.arrays.emplace_back(array).name.insert(0, prefix);
  }
  return checked;
}

void validate_job(const part& checked, std::uint32_t n) {
  for (const array_plan& array : checked.arrays) {
    within("/arrays/" + array.name, "array " + quote(array.name),
           [&] { validate_array(checked, array, n); });
  }
  for (std::size_t i = 0; i < checked.calls.size(); ++i) {
    in_call(i, [&] { validate_call(checked, checked.calls[i], n); });
  }
  in_field("reference", [&] { validate_call(checked, checked.reference, n); });
  in_field("inputs", [&] { validate_call(with_seed(checked), checked.inputs, n); });
  in_field("check", [&] { validate_call(check_arrays(checked), checked.check, n); });
}

}  // namespace scanlab::grader
