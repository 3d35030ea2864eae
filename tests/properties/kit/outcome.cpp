#include "tests/properties/kit/outcome.hpp"

#include <cmath>

#include "verify/testing/detail/require.hpp"
#include "verify/testing/detail/values.hpp"

namespace scanlab::testing {
namespace {

std::string extent_text(const std::byte* item) {
  return text_of(load<extent>(item).offset) + "+" + text_of(load<extent>(item).size);
}

std::string record_text(const std::byte* item) {
  return "(" + extent_text(item) + " " + extent_text(item + sizeof(extent)) + ")";
}

const item_type& type_held(holds item, const algebra& types) {
  if (item == holds::size) return count_type;
  if (item == holds::text) return flag_type;
  if (item == holds::record) return record_type;
  if (item == holds::extent) return extent_type;
  return item == holds::key ? types.key : item == holds::in ? types.in : types.out;
}

}  // namespace

const item_type extent_type{sizeof(extent), alignof(extent), extent_text};
const item_type record_type{sizeof(record), alignof(record), record_text};

items outcome::operator[](std::string_view name) const {
  for (const auto& [each, values] : outputs) {
    if (each == name) return values;
  }
  throw std::logic_error("no output is called " + std::string(name));
}

std::size_t outcome::count() const { return load<std::size_t>((*this)["count"].at(0)); }

items outcome::result() const {
  if (!fault.empty()) throw violation("the call faulted: " + fault);
  return outputs.at(0).second;
}

outcome outcome_of(std::string_view algorithm, std::span<const array> arrays, const runner& who,
                   const std::vector<items>& inputs, const std::vector<room>& rooms, call with) {
  workspace memory(who);
  const auto room_of = [&](std::size_t i) { return rooms.at(i - inputs.size()); };
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const std::string name(arrays[i].name);
    const item_type& type = type_held(arrays[i].item, *who.algebra);
    if (i < inputs.size()) {
      const bool is_written = arrays[i].use == role::in_out ||
                              std::ranges::count(rooms, std::optional(i), &room::input);
      with.arrays.push_back(is_written ? memory.in_out(name, inputs[i])
                                       : memory.input(name, inputs[i]));
    } else {
      const room to = arrays[i].use == role::count ? room{1} : room_of(i);
      with.arrays.push_back(to.input ? with.arrays.at(*to.input)
                                     : memory.output(name, type, to.size + to.spare));
    }
  }

  outcome made{{}, memory.run(algorithm, with)};
  for (std::size_t i = arrays.size(); i-- > 0;) {
    if (arrays[i].use == role::count)
      made.outputs.emplace_back("count", memory.read(with.arrays[i]));
  }
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (arrays[i].use == role::input || arrays[i].use == role::count) continue;
    const room to = i < inputs.size() ? room{inputs[i].size()} : room_of(i);
    const std::size_t size = to.is_counted ? std::min(made.count(), to.size) : to.size;
    // In place, what follows the result is unspecified.
    made.outputs.emplace_back(arrays[i].name, to.input ? memory.read(with.arrays[i]).slice(0, size)
                                                       : memory.read(with.arrays[i], size));
  }
  return made;
}

comparison same(const items& actual, const items& expected, const std::string& name) {
  if (actual.size() != expected.size() || actual.type().size != expected.type().size)
    return {name + " is " + actual.to_text() + ", and should be " + expected.to_text()};
  const std::size_t place = first_difference(actual, expected);
  return {place == actual.size() ? "" : describe_difference(name, place, actual, expected)};
}

comparison same(const items& actual, const numbers& expected) {
  return same(actual, items::of(actual.type(), expected));
}

comparison same(const outcome& actual, const outcome& expected) {
  for (std::size_t i = 0; i < expected.outputs.size(); ++i) {
    const auto& [name, values] = expected.outputs[i];
    if (comparison made = same(actual.outputs.at(i).second, values, name); !made) return made;
  }
  if (actual.fault == expected.fault) return {};
  return {"the fault is \"" + actual.fault + "\", and should be \"" + expected.fault + '"'};
}

comparison near(const items& actual, const numbers& exact, const numbers& tolerance) {
  if (actual.size() != exact.size()) return same(actual, exact);
  const numbers values = actual.to_numbers();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::fabs(values[i] - exact[i]) <= (tolerance.empty() ? 0 : tolerance.at(i))) continue;
    return {describe_difference("out", i, actual, items::of(actual.type(), exact))};
  }
  return {};
}

bool operator==(const outcome& actual, const outcome& expected) {
  return static_cast<bool>(same(actual, expected));
}

std::ostream& operator<<(std::ostream& out, const outcome& made) {
  for (const auto& [name, values] : made.outputs) out << "\n  " << name << " = " << values;
  return out << "\n" << made.fault;
}

}  // namespace scanlab::testing

namespace scanlab::detail::kit {

bool operator==(const items& actual, const items& expected) {
  return static_cast<bool>(testing::same(actual, expected));
}

std::ostream& operator<<(std::ostream& out, const items& values) {
  out << '[';
  for (std::size_t i = 0; i < values.size(); ++i)
    out << (i > 0 ? ", " : "") << (values.is_poison(i) ? "_" : values.type().to_text(values.at(i)));
  return out << ']';
}

}  // namespace scanlab::detail::kit
