// What a finding says, how repeats fold, and what the suite's settings change.
#include "verify/emulator/checkers/report.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/emulator/checkers/test_device.hpp"
#include "verify/emulator/checkers/describe.hpp"

namespace scanlab::emulator {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

finding example() {
  return {.kind = finding_kind::missing_barrier,
          .kernel = "scan",
          .memory = memory_place{"shared", "tile", 3, 4, 256, 1036},
          .steps = {{thread_position{{0, 0, 0}, {3, 0, 0}},
                     "writes tile[3]",
                     {"a.cu", 7, "s(\"\xff\");"}},
                    {thread_position{{0, 0, 0}, {4, 1, 0}},
                     "reads tile[3]",
                     {"a.cu", 8, "t();", "cub/b.cuh:9"}}},
          .why = "Because.",
          .mend = "So.",
          .replay = "scanlab emulate a.cu",
          .count = 2};
}

std::vector<finding> write_through(test_device& device, device_address pointer) {
  device.launch({"write_through"}, std::as_bytes(std::span(&pointer, 1)));
  return device.take_faults();
}

TEST_CASE("the text of a finding") {
  CHECK(to_text(example()) ==
        "fault: race: a barrier is missing [missing-barrier]\n"
        "  a.cu:7: thread 3 of block 0 writes tile[3]\n"
        "      | s(\"\xff\");\n"
        "  a.cu:8: thread (4,1,0) of block 0 reads tile[3]\n"
        "      | t();\n"
        "      (inlined from cub/b.cuh:9)\n"
        "  kernel  scan\n"
        "  memory  tile: 256 bytes of shared memory, indexed in 4-byte items\n"
        "  why     Because.\n"
        "  mend    So.\n"
        "  seen    2 times\n"
        "  replay  scanlab emulate a.cu\n");
}

TEST_CASE("the JSON of a finding is valid whatever the source's encoding") {
  CHECK(to_json(example()) ==
        R"({"kind":"missing-barrier","severity":"fault","title":"race: a barrier is missing",)"
        R"("kernel":"scan","memory":{"space":"shared","array":"tile","index":3,"item_bytes":4,)"
        R"("array_bytes":256,"address":1036},"steps":[{"action":"writes tile[3]","block":[0,0,0],)"
        R"x("thread":[3,0,0],"file":"a.cu","line":7,"text":"s(\"�\");"},)x"
        R"x({"action":"reads tile[3]","block":[0,0,0],"thread":[4,1,0],"file":"a.cu","line":8,)x"
        R"x("text":"t();","library":"cub/b.cuh:9"}],"why":"Because.","mend":"So.",)x"
        R"("replay":"scanlab emulate a.cu","count":2})");
  const std::vector findings{example(), finding{.kind = finding_kind::unset_copied}};
  const std::vector counters{kernel_counters{.kernel = "scan", .barriers = 5}};
  const std::string document = add_to_json("", {findings, counters});
  CHECK_THAT(document, StartsWith("{\n  \"version\": 1,\n  \"faults\": 1,"));
  CHECK_THAT(document, ContainsSubstring("\"barriers\": 5"));
}

TEST_CASE("a race names its array, index and threads, and folds its repeats") {
  test_device device({.replay = "again"});
  const std::vector<finding> faults = device.run({"reverse_tile", 1, 64}, broken);
  REQUIRE(faults.size() == 1);
  const finding& race = faults[0];
  const memory_place memory = race.memory.value_or(memory_place{});
  CHECK(race.kernel == "reverse_tile");
  CHECK(race.replay == "again");
  CHECK(race.count == 64);
  CHECK(memory.array == "tile");
  for (const finding_step& step : race.steps) {
    const std::int64_t thread = step.who.value_or(thread_position{}).thread[0];
    CHECK(memory.index == (step.action.starts_with("writes") ? thread : 63 - thread));
  }
  CHECK(text_of(device.run({"reverse_tile", 1, 64}, broken)) == text_of(faults));
}

TEST_CASE("an index out of bounds is counted from the nearest array") {
  test_device device;
  CHECK(device.run({"before_shared_array", 1, 64}, broken).at(0).steps[0].action ==
        "reads second[-1]");
  CHECK(device.run({"past_the_end", 1, 64}, broken).at(0).steps[0].action == "writes data[4096]");
}

TEST_CASE("stray pointers are told apart, with the checks on or off") {
  for (const bool checks : {true, false}) {
    test_device device({.checks = checks});
    std::array<int, 2> on_host{};
    CHECK(write_through(device, reinterpret_cast<device_address>(on_host.data())).at(0).kind ==
          finding_kind::host_pointer);
    CHECK(on_host[1] == 0);
    CHECK(write_through(device, 0).at(0).kind == finding_kind::wild_pointer);
    const device_address one_int = device.gpu.memory().allocate(sizeof(int)).address;
    CHECK(write_through(device, one_int).at(0).steps[0].action == "writes pointer[1]");
    const device_address freed = device.gpu.memory().allocate(sizeof on_host).address;
    device.gpu.memory().free(freed);
    CHECK(write_through(device, freed).at(0).kind == finding_kind::use_after_free);
  }
}

TEST_CASE("a buffer is named after its parameter, however that is declared") {
  test_device device;
  device_memory& memory = device.gpu.memory();
  const std::array parameters{memory.allocate(1).address, memory.allocate(1).address,
                              memory.allocate(1).address};
  device.launch({"write_through_each"}, std::as_bytes(std::span(parameters)));
  std::string names;
  for (const finding& found : device.take_faults()) names += found.steps[0].action + ';';
  CHECK(names == "writes first[1];writes second_one[1];writes third[1];");
}

TEST_CASE("writes of one value are a note, unless others at that line differ") {
  test_device device;
  CHECK(device.run({"raise_one_flag", 2, 64}, mended).empty());
  CHECK(device.notes.at(0).kind == finding_kind::same_value_writes);
  CHECK(device.run({"count_threads", 2, 64}, broken).size() == 1);
  CHECK(device.notes.at(0).kind == finding_kind::unset_copied);
}

TEST_CASE("strict mode treats volatile as plain") {
  test_device device({.strict_volatile = true});
  CHECK_FALSE(device.run({"message_by_volatiles", 2}, mended).empty());
}

TEST_CASE("copied unset bytes are a note, but a fault in a declared result") {
  test_device device;
  CHECK(device.run({"copy_fresh"}, mended).empty());
  CHECK(device.notes.at(0).kind == finding_kind::unset_copied);

  // The state follows a copy on the device.
  device.gpu.memory().copy(device.address_of("data") + 8, device.address_of("out"), sizeof(int));
  device.checks.require_set(device.address_of("data"), 8, "sums", {sizeof(int)});
  CHECK(device.take_faults().empty());
  device.checks.require_set(device.address_of("data"), 12, "sums", {sizeof(int)});
  const finding found = device.take_faults().at(0);
  CHECK(found.steps.front().action == "reads fresh[0], which is unset");
  CHECK(found.steps.back().action == "the result sums[2] comes from that value");
  CHECK_THROWS_AS(device.checks.require_set(0, 4, "nothing"), invalid_address);
}

TEST_CASE("a result may have padding, but no item that was never written") {
  constexpr item_layout padded{8, true};
  test_device device;
  device.run({"fill_padded", 1, 10}, mended);
  device.checks.require_set(device.address_of("out"), 10 * padded.bytes, "pairs", padded);
  CHECK(device.take_faults().empty());
  device.checks.require_set(device.address_of("out"), 11 * padded.bytes, "pairs", padded);
  CHECK(device.take_faults().at(0).steps[0].action == "the result pairs[10] was never written");
}

TEST_CASE("a value computed from an unset one is reported when it lands in managed memory") {
  test_device device;
  device_memory& memory = device.gpu.memory();
  const device_address managed = memory.allocate(64, allocation_kind::managed).address;
  const device_address fresh = memory.allocate(64).address;
  const std::array<device_address, 5> parameters{managed, managed, fresh, managed, broken};
  device.launch({"through_a_copy"}, std::as_bytes(std::span(parameters)));
  CHECK(device.take_faults().at(0).kind == finding_kind::unset_result);
}

TEST_CASE("memory written while the checks were off counts as set") {
  test_device device;
  const device_address buffer = device.gpu.memory().allocate(8).address;
  device.checks.configure({.checks = false});
  write_through(device, buffer);
  device.checks.configure({});
  device.checks.require_set(buffer + 4, 4, "result");
  CHECK(device.take_faults().empty());
}

TEST_CASE("names and lanes are put briefly") {
  CHECK(short_name("_ZN2ns4scanIiEEvPT_") == "ns::scan");
  CHECK(short_name("_ZN2ns12_GLOBAL__N_14scanEPi") == "ns::scan");
  CHECK(short_name("_ZN12_GLOBAL__N_14scanEPi") == "scan");
  CHECK(short_name("_ZZ4scanPiE4tile_$_0") == "scan::tile");
  CHECK(short_name("_ZZ4scanPiE4tile_$_12_$_1") == "scan::tile");
  CHECK(short_name("__nv_static_5__a_cu__ZN2ns4scanEPi") == "ns::scan");
  CHECK(short_name("__nv_static_99_x") == "__nv_static_99_x");
  CHECK(short_name("tile_0") == "tile_0");
  CHECK(lane_list(0x8000010fU) == "lanes 0-3, 8, 31");
  CHECK(lane_list(all_lanes) == "lanes 0-31");
}

}  // namespace
}  // namespace scanlab::emulator
