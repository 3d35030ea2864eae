#include "tests/properties/records.hpp"

namespace scanlab::testing {
namespace {

constexpr std::array letters{'a', '\0', '\xff'};

template <class Description>
outcome outcome_on(runner who, const table& in, const std::vector<room>& rooms,
                   const comparator* less = nullptr) {
  who.as_graph = false;  // These calls wait for the device, so they cannot be captured.
  return outcome_of<Description>(who,
                                 {items_of(flag_type, in.keys), items_of(flag_type, in.values),
                                  items_of(record_type, in.index)},
                                 rooms, {.function = less});
}

}  // namespace

void table::add(const std::string& key, const std::string& value) {
  index.push_back({{keys.size(), key.size()}, {values.size(), value.size()}});
  keys += key;
  values += value;
}

rc::Gen<table> tables() {
  const auto text =
      rc::gen::scale(0.1, rc::gen::container<std::string>(rc::gen::elementOf(letters)));
  using pairs = std::vector<std::pair<std::string, std::string>>;
  return rc::gen::map(rc::gen::container<pairs>(rc::gen::pair(text, text)), [](const pairs& all) {
    table made;
    for (const auto& [key, value] : all) made.add(key, value);
    return made;
  });
}

void showValue(const table& in, std::ostream& out) {
  out << "keys " << rc::toString(in.keys) << ", values " << rc::toString(in.values) << ", index "
      << items_of(record_type, in.index);
}

table random_table(trial& trial) {
  const auto random = trial.random_sequence();
  const std::vector<bool> marked = trial.marks();
  const std::size_t common = trial.choose("a common start") ? 6 : 0;
  table made;
  for (std::size_t i = 0; i < trial.length(); ++i) {
    std::string key(random(i) % 12, 'a');
    for (std::size_t k = common; k < key.size(); ++k)
      key[k] = letters.at(random_at(random(i), k) % letters.size());
    made.add(key, std::string(random(i) % (marked[i] ? 47 : 5), static_cast<char>(i)));
  }
  std::ranges::reverse(made.index);
  trial.note("keys", items_of(flag_type, made.keys));
  trial.note("index", items_of(record_type, made.index));
  return made;
}

comparator choose_comparator(trial& trial) {
  if (trial.choose("descending")) return comparator::bytes_falling;
  return trial.choose("by size alone") ? comparator::sizes : comparator::bytes_rising;
}

items sorted(const runner& who, const table& in, comparator less, bool in_place) {
  const room out = room::of(in.index.size()).in_place_if(in_place, 2);
  return outcome_on<sort_records_call>(who, in, {out}, &less).result();
}

outcome gathered(const runner& who, const table& in, int spare) {
  room keys;
  room values;
  for (const record& entry : in.index) {
    keys.size += entry.key.size;
    values.size += entry.value.size;
  }
  keys.spare = values.spare = spare;
  return outcome_on<gather_records_call>(who, in, {keys, values, room{in.index.size()}});
}

outcome grouped(const runner& who, const table& in, comparator less, maybe_room size) {
  const std::size_t count = in.index.size();
  return outcome_on<group_records_call>(who, in, {room{count}, room::up_to(size.value_or(count))},
                                        &less);
}

}  // namespace scanlab::testing
