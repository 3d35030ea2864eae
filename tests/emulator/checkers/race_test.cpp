// Races that the letter of the memory model does not settle: volatile data, copies that wait on an
// mbarrier, atomics on part of a word and the read-only cache. And what a race's report blames.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/emulator/checkers/test_device.hpp"

namespace scanlab::emulator {
namespace {

void check_races(const std::vector<expected_fault>& races) {
  for (const expected_fault& race : races) {
    DYNAMIC_SECTION(race.launch.kernel << ' ' << race.how) {
      check_reported(race);
      check_silent(race.launch);
    }
  }
}

TEST_CASE("volatile data needs the order that plain data needs") {
  using enum finding_kind;
  const test_launch lock{"volatile_under_lock", 3};
  check_races({
      {{"volatile_count", 4, 1}, broken, conflicting_writes, "*count + 1"},
      {{"volatile_slots", 2, 64}, broken, conflicting_writes, "slot = *used", "slot + 1"},
      {{"volatile_maximum", 2, 64}, broken, conflicting_writes, "*best = mine"},
      {{"volatile_between_warps", 1, 64}, broken, missing_barrier, "] = 1", "^ warpSize"},
      {{"volatile_cleared_late", 2}, broken, race_between_blocks, "= 7", "atomicAdd"},
      {{"volatile_asserted", 2}, broken, race_between_blocks, "*item = 1", "assert("},
      {{"message_by_volatiles", 2}, no_acquire, missing_acquire, "= message", "= data[0]"},
      {lock, no_release, missing_release, "*owner =", "atomicExch"},
      {lock, no_acquire, missing_acquire, "*owner =", "atomicCAS"},
      {lock, narrow_release, scope_too_small, "*owner ="},
  });
}

TEST_CASE("a volatile flag needs no order") {
  check_silent({"search_until_found", 6, 64});
  check_silent({"pass_on_a_sum", 6});
  check_silent({"ticket_lock", 3, 2});
  check_silent({"unlock_by_a_store", 3, 2});
  check_silent({"halve_paths", 1, 96});
}

TEST_CASE("a copy is complete only after its own kind of wait") {
  using enum finding_kind;
  check_races({
      {{"bulk_copy_in_rounds", 3, 64}, broken, missing_wait, "memcpy_async", "= tile["},
      {{"copy_for_other_warps", 1, 96}, broken, missing_wait, "memcpy_async", "| 1]"},
      {{"wait_for_the_source"}, broken, missing_wait, "cp_async_bulk(", "= at.data[1]"},
      {{"wait_for_bulk_group"}, broken, missing_wait, "memcpy_async", "= item"},
  });
  check_silent({"pipeline_of_two_stages", 12, 64});
}

TEST_CASE("a bulk copy and the read-only cache can miss a write that a barrier orders") {
  using enum finding_kind;
  check_races({
      {{"bulk_copy_out", 2, 64}, broken, missing_proxy_fence, "] = 1", "cp_async_bulk("},
      {{"bulk_copy_out", 2, 64}, narrow_release, missing_proxy_fence, "] = 1", "cp_async_bulk("},
      {{"read_through_cache", 1, 64}, broken, read_only_data_written, "+ 1;", "[next]"},
  });
}

TEST_CASE("an atomic on part of a word leaves the rest of the word alone") {
  using enum finding_kind;
  check_races({
      {{"atomic_beside_plain_field", 2}, broken, mixed_atomic_access, "0x700", "fetch_add"},
      {{"message_by_a_byte", 2}, broken, missing_release, "= message", "flag.store"},
  });
}

TEST_CASE("a read is not forgotten, however many follow it") {
  check_reported({{"reuse_after_many_reads", 1, 64},
                  broken,
                  finding_kind::warp_lockstep,
                  "? threads - 1 : 0",
                  "= next + 1"});
}

TEST_CASE("a race between warps is reported, though an earlier launch had it within a warp") {
  test_device device;
  const device_address items = device.gpu.memory().allocate(buffer_items).address;
  const std::array<device_address, 5> parameters{items, items, items, items, broken};
  std::vector<finding_kind> kinds;
  for (const unsigned threads : {32, 64, 64}) {
    device.launch({"reuse_slot", 1, threads}, std::as_bytes(std::span(parameters)));
  }
  for (const finding& found : device.take_faults()) kinds.push_back(found.kind);
  CHECK(kinds == std::vector{finding_kind::warp_lockstep, finding_kind::missing_barrier});
}

TEST_CASE("a report blames the thread's own wait, and no scope that is right") {
  test_device device;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    device.gpu.options().seed = seed;
    const finding found = device.run({"message_with_bystander", 2, 64}, broken).at(0);
    REQUIRE(found.steps.at(2).action == "reads the flag");
    CHECK(found.steps[2].who.value_or(thread_position{}).thread[0] == 0);
    CHECK(device.run({"message_to_wrong_warp", 2, 64}, broken).at(0).kind ==
          finding_kind::missing_barrier);
  }
}

TEST_CASE("an index that wraps at 2^32 is told so, and one that is simply equal is not") {
  using Catch::Matchers::ContainsSubstring;
  test_device device;
  const device_address items = device.gpu.memory().allocate(sizeof(int)).address;
  const auto mend_for = [&](std::uint64_t width) {
    const std::array parameters{items, width};
    device.launch({"write_rows", 3}, std::as_bytes(std::span(parameters)));
    const std::vector<finding> faults = device.take_faults();
    const auto race = std::ranges::find(faults, finding_kind::conflicting_writes, &finding::kind);
    return race != faults.end() ? race->mend : "";
  };
  CHECK_THAT(mend_for(1U << 16U), ContainsSubstring("64 bits") && !ContainsSubstring("atomic"));
  CHECK_THAT(mend_for(0), ContainsSubstring("atomicAdd"));
}

}  // namespace
}  // namespace scanlab::emulator
