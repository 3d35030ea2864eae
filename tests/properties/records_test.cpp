// Records of any size: sort, gather and group.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstring>
#include <string>

#include "reference_cpu/gather_records.hpp"
#include "reference_cpu/group.hpp"
#include "tests/properties/family.hpp"
#include "tests/properties/instances/sort_calls.hpp"
#include "tests/properties/kit/equivalence.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::testing {
namespace {

std::string extent_text(const std::byte* item) {
  extent part{};
  std::memcpy(&part, item, sizeof part);
  return std::to_string(part.offset) + "+" + std::to_string(part.size);
}

std::string record_text(const std::byte* item) {
  return "(" + extent_text(item) + " " + extent_text(item + sizeof(extent)) + ")";
}

const item_type extent_type{sizeof(extent), alignof(extent), extent_text};
const item_type record_type{sizeof(record), alignof(record), record_text};

template <class Range>
items items_of(const item_type& type, const Range& values) {
  const auto* bytes = reinterpret_cast<const std::byte*>(values.data());
  return items::of_bytes(type, {bytes, bytes + values.size() * type.size});
}

struct untyped_records {
  untyped_span keys, values, index;
};

struct table {
  std::string keys;
  std::string values;
  std::vector<record> index;

  void add(const std::string& key, const std::string& value = "") {
    index.push_back({{keys.size(), key.size()}, {values.size(), value.size()}});
    keys += key;
    values += value;
  }

  untyped_records place_in(workspace& memory, bool writable_index = false) const {
    const items entries = items_of(record_type, index);
    return {memory.input("keys", items_of(flag_type, keys)),
            memory.input("values", items_of(flag_type, values)),
            writable_index ? memory.in_out("index", entries) : memory.input("index", entries)};
  }
};

/// These calls wait for the device, so they cannot be captured.
runner uncaptured(runner who) {
  who.as_graph = false;
  return who;
}

items sorted(const runner& who, const table& in, comparator less, bool in_place = false) {
  workspace memory(uncaptured(who));
  const untyped_records from = in.place_in(memory, in_place);
  const untyped_span to =
      in_place ? from.index : memory.output("sorted", record_type, in.index.size() + 1);
  memory.run(sort_records_call::name,
             {.arrays = {from.keys, from.values, from.index, to}, .function = &less});
  return memory.read(to, in.index.size());
}

/// The new keys, values and index. The pools have `spare` bytes of room beyond what they need.
std::array<items, 3> gathered(const runner& who, const table& in, int spare = 1) {
  std::size_t key_bytes = 0;
  std::size_t value_bytes = 0;
  for (const record& entry : in.index) {
    key_bytes += entry.key.size;
    value_bytes += entry.value.size;
  }
  workspace memory(uncaptured(who));
  const untyped_records out{memory.output("new keys", flag_type, key_bytes + spare),
                            memory.output("new values", flag_type, value_bytes + spare),
                            memory.output("new index", record_type, in.index.size())};
  const untyped_records from = in.place_in(memory);
  memory.run(gather_records_call::name,
             {{from.keys, from.values, from.index, out.keys, out.values, out.index}});
  return {memory.read(out.keys, key_bytes), memory.read(out.values, value_bytes),
          memory.read(out.index)};
}

struct grouping {
  items sorted;
  items groups;
  std::size_t count;
  fault_message fault;
};

grouping grouped(const runner& who, const table& in, comparator less, std::size_t room) {
  workspace memory(uncaptured(who));
  const untyped_records from = in.place_in(memory);
  const untyped_span to = memory.output("sorted", record_type, in.index.size());
  const untyped_span groups = memory.output("groups", extent_type, room);
  const untyped_span total = memory.output("count", count_type, 1);
  fault_message fault = memory.run_for_fault(
      group_records_call::name,
      {.arrays = {from.keys, from.values, from.index, to, groups, total}, .function = &less});
  const auto count = static_cast<std::size_t>(memory.read(total).to_numbers().at(0));
  return {memory.read(to), memory.read(groups, count), count, std::move(fault)};
}

/// Keys of 0 to 11 bytes, around the length of a prefix, and from so few letters that many tie or
/// extend each other. The marked records have longer values. The index runs backwards.
table random_table(trial& trial) {
  constexpr std::array letters{'a', '\0', '\xff'};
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

void sort_equals_reference(trial& trial) {
  const comparator less = choose_comparator(trial);
  const table in = random_table(trial);
  require_same(sorted(trial.tested(), in, less, trial.choose("in place")),
               sorted(trial.reference(), in, less));
}

void require_same_gather(const trial& trial, const table& in) {
  const auto [keys, values, index] = gathered(trial.tested(), in);
  const std::array expected = gathered(trial.reference(), in);
  require_same(keys, expected[0], "new keys");
  require_same(values, expected[1], "new values");
  require_same(index, expected[2], "new index");
}

/// The message of the `argument_error` that `call` throws.
template <class Call>
void require_refusal(Call call, const std::string& message) {
  try {
    call();
  } catch (const argument_error& refusal) {
    return require(refusal.what() == message, std::string("it says: ") + refusal.what());
  }
  throw violation("it should have said: " + message);
}

const equivalence_tests tests({.algorithm = "sort_records",
                               .tag = "[records][compute_90]",
                               .equals_reference = sort_equals_reference,
                               .tuned_as = kernel::sort_records,
                               .item_bytes = 16 + 16,
                               .looks_back = false});

TEST_CASE("gather_records: every tier equals the reference", "[records][random]") {
  for_all(subjects::of("gather_records"),
          [](trial& trial) { require_same_gather(trial, random_table(trial)); });
}

TEST_CASE("group_records: every tier equals the reference", "[records][random]") {
  for_all(subjects::of("group_records"), [](trial& trial) {
    const comparator less = choose_comparator(trial);
    const table in = random_table(trial);
    const std::size_t room =
        choose_room(trial, grouped(trial.reference(), in, less, in.index.size()).count);
    const grouping actual = grouped(trial.tested(), in, less, room);
    const grouping expected = grouped(trial.reference(), in, less, room);
    require_same(actual.sorted, expected.sorted, "sorted");
    require_same(actual.groups, expected.groups, "groups");
    require_same(actual.count, expected.count, "the count");
    require_fault(actual.fault, expected.fault);
  });
}

TEST_CASE("group_records: empty keys, NULs and high bytes are in the order of memcmp",
          "[records]") {
  for_example(subjects::of("group_records"), [](trial& trial) {
    table in;
    for (const char* key : {"\xe9", "", "seventh!", "seventh", "", "seventh!", "B"}) in.add(key);
    in.add({"B\0", 2});
    std::vector<record> expected;
    for (const int i : {1, 4, 6, 7, 3, 2, 5, 0}) expected.push_back(in.index[i]);
    const std::vector<extent> groups{{0, 2}, {2, 1}, {3, 1}, {4, 1}, {5, 2}, {7, 1}};
    const grouping result = grouped(trial.tested(), in, comparator::bytes_rising, 8);
    require_same(result.sorted, items_of(record_type, expected), "sorted");
    require_same(result.groups, items_of(extent_type, groups), "groups");
  });
}

TEST_CASE("records: only empty ones", "[records]") {
  for_example(subjects::of("gather_records"), [](trial& trial) {
    const table in{.index = std::vector<record>(5)};
    require_same_gather(trial, in);
    require_same(grouped(trial.tested(), in, comparator::bytes_rising, 1).count, 1, "the count");
  });
}

TEST_CASE("records: one of a megabyte among tiny ones", "[records]") {
  const auto one_case = [](const subject& /*who*/) { return std::vector<test_case>(1); };
  for_each(subjects::of("gather_records"), one_case, [](trial& trial) {
    std::string large(1'000'001, ' ');
    for (std::size_t i = 0; i < large.size(); ++i) large[i] = static_cast<char>(random_at(0, i));
    table in;
    for (int i = 0; i < 40; ++i) in.add(i == 17 ? large : std::to_string(i * 7 % 11), "odd");
    std::ranges::reverse(in.index);
    require_same_gather(trial, in);
    require_same(sorted(trial.tested(), in, comparator::bytes_rising),
                 sorted(trial.reference(), in, comparator::bytes_rising));
  });
}

TEST_CASE("records: the first entry outside its pool, or a short output, is refused", "[records]") {
  for_example(subjects::of("gather_records"), [](trial& trial) {
    table in;
    for (int i = 0; i < 4; ++i) in.add("key", "value");
    require_refusal([&] { gathered(trial.tested(), in, -1); },
                    "the output of keys is too short: it holds 11 items and needs 12");
    ++in.index[3].value.size;
    require_refusal([&] { gathered(trial.tested(), in); }, "record 3 lies outside its pool");
    in.index[1].key.offset = ~std::uint64_t{0};  // Its end wraps around into the pool.
    require_refusal([&] { sorted(trial.tested(), in, comparator::sizes); },
                    "record 1 lies outside its pool");
  });
}

// The input's records share their bytes, so only the gathered pool is huge. That is then sorted.
TEST_CASE("records: more than 2 GiB in all", "[huge]") {
  if (emulator::is_emulated()) SKIP("this many bytes need a GPU");
  constexpr std::size_t count = 2100;
  constexpr std::size_t size = (std::size_t{1} << 20) + 1;
  std::vector<char> pool(size + count);
  for (std::size_t i = 0; i < pool.size(); ++i) pool[i] = static_cast<char>(random_at(0, i));
  std::vector<record> index(count);
  for (std::size_t i = 0; i < count; ++i) index[i].key = {i, size};
  std::vector<record> expected(count);
  sort_records(cpu, records(pool, pool, index), expected);

  device_array small_pool(pool);
  device_array small_index(index);
  const untyped_span bytes{small_pool.data(), pool.size()};
  for (const method which : {method::naive, method::optimized}) {
    INFO(traits_of(which).policy);
    device_array<char> keys(count * size);
    device_array<record> new_index(count);
    const untyped_records large{{keys.data(), keys.size()}, {}, {new_index.data(), count}};
    scratch_pool scratch;
    const auto run = [&](std::string_view algorithm, const std::vector<untyped_span>& arrays) {
      find_instance({algorithm, which, &algebra_named(i32_sum::name)})
          ->run({.pool = &scratch}, {arrays});
    };
    run(gather_records_call::name,
        {bytes, bytes, {small_index.data(), count}, large.keys, large.values, large.index});
    run(sort_records_call::name, {large.keys, large.values, large.index, large.index});
    const std::vector<record> result = new_index.to_host();
    std::vector<char> key(size);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t source = expected[i].key.offset;
      REQUIRE(result[i].key == extent{source * size, size});
      check_cuda(cudaMemcpy(key.data(), keys.data() + source * size, size, cudaMemcpyDeviceToHost),
                 "copying a key");
      REQUIRE(std::memcmp(key.data(), &pool[source], size) == 0);
    }
  }
}

}  // namespace
}  // namespace scanlab::testing
