#include "verify/grader/inputs.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include "verify/files/error.hpp"

namespace scanlab::grader {
namespace {

constexpr std::uint32_t longest_array = 1U << 24U;
constexpr std::uint32_t most_block_threads = 1024;

/// The standard fixes an engine's numbers but not a distribution's, and a mark must be the same
/// everywhere.
class dice {
 public:
  explicit dice(std::uint64_t seed) : engine_(seed) {}
  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(engine_() % (most - least + 1));
  }
  bool one_in(std::uint32_t count) { return between(1, count) == 1; }

 private:
  std::mt19937_64 engine_;
};

std::int64_t next_item(const array_plan& array, dice& roll, std::int64_t index,
                       std::int64_t previous) {
  const std::int64_t value = roll.between(array.min, array.max);
  switch (array.fill) {
    case fill_kind::random:
      return value;
    case fill_kind::sparse:
      return roll.one_in(array.every) ? value : 0;
    case fill_kind::runs:
      return index == 0 || roll.one_in(array.every) ? value : previous;
    case fill_kind::digits: {
      auto digits = static_cast<std::uint32_t>(value);
      for (auto more = roll.between(1, array.digits) - 1; more > 0; --more) {
        digits = digits << 4U | roll.between(array.min, array.max);
      }
      return digits;
    }
    case fill_kind::index:
      return index;
    default:
      return 0;
  }
}

words fill_array(const part& checked, std::size_t number, std::uint32_t n) {
  const array_plan& array = checked.arrays[number];
  if (array.fill == fill_kind::unset) return {};
  if (array.fill == fill_kind::copy) {
    return fill_array(checked, checked.array_named(array.source), n);
  }
  dice roll(checked.seed << 8U | number);
  words items(evaluate(array.length, checked.values, n));
  std::int64_t value = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    value = next_item(array, roll, static_cast<std::int64_t>(i), value);
    items[i] = array.type == item_type::floating
                   ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                   : static_cast<std::uint32_t>(value);
  }
  return items;
}

job_call make_call(const part& checked, const call& planned, std::uint32_t n) {
  job_call made{.symbol = planned.function};
  if (!planned.shape.empty()) {
    made.grid = evaluate(planned.shape[0], checked.values, n);
    made.block = evaluate(planned.shape[1], checked.values, n);
  }
  std::vector<std::string> arguments = planned.arguments;
  if (!planned.result.empty()) arguments.push_back(planned.result);
  for (const std::string& argument : arguments) {
    const auto array = static_cast<std::uint32_t>(checked.array_named(argument));
    const bool is_array = array < checked.arrays.size();
    made.arguments.push_back({is_array, is_array ? array : evaluate(argument, checked.values, n)});
  }
  return made;
}

const array_plan& existing_array(const part& checked, const std::string& name) {
  const std::size_t number = checked.array_named(name);
  if (number == checked.arrays.size()) throw input_error("no array is named " + quote(name));
  return checked.arrays[number];
}

void validate_array(const part& checked, const array_plan& array, std::uint32_t n) {
  const auto refuse = [&](const char* cause) {
    throw input_error("array " + quote(array.name) + ": " + cause);
  };
  const std::uint32_t allocated = evaluate(array.allocated, checked.values, n);
  if (allocated > longest_array) refuse("it has more than 2^24 items");
  if (allocated < evaluate(array.length, checked.values, n)) refuse("\"allocated\" is too small");
  if (array.on_host && !checked.has_host_code()) refuse("a kernel cannot use host memory");
  if (array.digits > 8) refuse("an item holds at most 8 digits");
  if (!array.counted_by.empty() && !existing_array(checked, array.counted_by).is_output) {
    refuse("\"counted_by\" must name an output");
  }
  if (array.fill != fill_kind::copy) return;
  const array_plan& source = existing_array(checked, array.source);
  if (source.fill == fill_kind::copy || source.length != array.length) {
    refuse("its \"source\" must have the same length, and be no copy itself");
  }
}

void validate_call(const part& checked, const call& planned, std::uint32_t n) {
  if (!planned.result.empty() && !existing_array(checked, planned.result).on_host) {
    throw input_error("a function's result must go to a \"host\" array");
  }
  const job_call made = make_call(checked, planned, n);
  if (planned.shape.empty()) return;
  if (made.grid == 0 || made.block == 0 || made.block > most_block_threads) {
    throw input_error(quote(planned.function) + " needs 1 or more blocks of 1 to 1024 threads");
  }
}

}  // namespace

job make_job(const part& checked, std::span<const call> calls, std::uint32_t n) {
  job made;
  for (const array_plan& array : checked.arrays) {
    made.arrays.push_back(
        {.name = array.name,
         .allocated = evaluate(array.allocated, checked.values, n),
         .initial = fill_array(checked, made.arrays.size(), n),
         .returned = array.is_output ? evaluate(array.length, checked.values, n) : 0,
         .on_host = array.on_host && calls.front().shape.empty()});
  }
  for (const call& planned : calls) made.calls.push_back(make_call(checked, planned, n));
  return made;
}

void validate_job(const part& checked, std::uint32_t n) {
  for (const array_plan& array : checked.arrays) validate_array(checked, array, n);
  for (const call& planned : checked.calls) validate_call(checked, planned, n);
  validate_call(checked, checked.reference, n);
}

}  // namespace scanlab::grader
