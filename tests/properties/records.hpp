// Records of any size, and the algorithms on them as plain functions.
#pragma once

#include <string>
#include <vector>

#include "tests/properties/family.hpp"
#include "tests/properties/instances/sort_calls.hpp"

namespace scanlab::testing {

template <class Range>
items items_of(const item_type& type, const Range& values) {
  const auto* bytes = reinterpret_cast<const std::byte*>(values.data());
  return items::of_bytes(type, {bytes, bytes + values.size() * type.size});
}

struct table {
  std::string keys;
  std::string values;
  std::vector<record> index;

  void add(const std::string& key, const std::string& value = "");
};

/// For a plain property: keys from so few letters that many tie or extend each other.
rc::Gen<table> tables();
void showValue(const table& in, std::ostream& out);

/// Keys of 0 to 11 bytes, around the length of a prefix, and of a few letters too. The marked
/// records have longer values. The index runs backwards.
table random_table(trial& trial);

comparator choose_comparator(trial& trial);

items sorted(const runner& who, const table& in, comparator less = {}, bool in_place = false);
/// The new pools have `spare` bytes of room beyond what they need.
outcome gathered(const runner& who, const table& in, int spare = 1);
outcome grouped(const runner& who, const table& in, comparator less = {}, maybe_room size = {});

}  // namespace scanlab::testing
