// Each faulty kernel is reported as the right kind at the right lines, and its twin is silent.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/emulator/checkers/test_device.hpp"

namespace scanlab::emulator {
namespace {

using enum finding_kind;

void check_with_twins(const std::vector<expected_fault>& faults) {
  for (const expected_fault& fault : faults) {
    DYNAMIC_SECTION(fault.launch.kernel << ' ' << fault.how) {
      check_reported(fault);
      check_silent(fault.launch);
    }
  }
}

TEST_CASE("races within a block") {
  check_with_twins({
      {{"reverse_tile", 1, 64}, broken, missing_barrier, "tile[threadIdx.x] = 1", "threads - 1 -"},
      {{"reuse_tile", 1, 64}, broken, missing_barrier, "at.out[threadIdx.x] =", "tile[0] = 2"},
      {{"swap_neighbours", 1, 64}, broken, warp_lockstep, "tile[threadIdx.x] = 1", "moved +"},
      {{"sync_half_warps", 1, 32}, broken, warp_lockstep, "tile[threadIdx.x] = 1", "8 : 16"},
      {{"volatile_warp_sum", 1, 32}, broken, warp_lockstep, "tile[threadIdx.x] = 1", "^ 1]"},
      {{"volatile_pairs", 1, 32}, broken, warp_lockstep, "tile[threadIdx.x] = 1", "^ 1]"},
      {{"arrive_and_wait", 1, 96}, broken, missing_barrier, "tile[threadIdx.x] = 2", "- warpSize"},
      {{"neighbouring_bytes", 1, 64}, broken, missing_barrier, "bytes[threadIdx.x]", "at.data[0];"},
      {{"read_the_total", 1, 64}, broken, missing_barrier, "atomicAdd(&total", "= total"},
      {{"count_threads", 2, 64}, broken, conflicting_writes, "+= 1"},
      {{"message_in_block", 1, 64}, broken, missing_release, "= message", "= at.data[0]"},
  });
}

TEST_CASE("races between blocks") {
  check_with_twins({
      {{"read_other_block", 2}, broken, race_between_blocks, "[blockIdx.x] = 1", "blockIdx.x ^ 1"},
      {{"zero_the_counter", 2}, broken, mixed_atomic_access, "at.data[0] = 0", "atomicAdd"},
      {{"atomics_of_two_sizes", 2}, broken, mixed_atomic_access, "long long", "2 : 1"},
      {{"block_scoped_atomic", 2, 64}, broken, scope_too_small, "atomicAdd_block"},
      {{"message_by_volatiles", 2}, broken, missing_release, "= message", "flag[0] = 1"},
      {{"message_to_block", 2, 32}, broken, missing_barrier, "= message", "= at.data[threadIdx.x]"},
      {{"relay", 4}, broken, race_between_blocks, "= message", "= at.data[0]"},
  });
}

TEST_CASE("a message needs a release and an acquire, each of device scope") {
  struct protocol {
    test_launch launch;
    const char* write;
    const char* read;
  };
  for (const auto& [launch, write, read] :
       {protocol{{"message_by_fences", 2}, "= message", "= at.data[0]"},
        protocol{{"last_block_sums", 5, 64}, "threadIdx.x] = 1", "sum +="},
        protocol{{"count_under_lock", 3}, "+= 1", "atomicExch"}}) {
    check_with_twins({{launch, no_release, missing_release, write, read},
                      {launch, no_acquire, missing_acquire, write, read},
                      {launch, narrow_release, scope_too_small, write, read},
                      {launch, narrow_acquire, scope_too_small, write, read}});
  }
  check_with_twins({
      {{"message_with_two_flags", 2}, no_release, missing_release, "= message", "= at.data[0]"},
      {{"link_nodes", 1, 32}, broken, missing_release, "= message", "compare_exchange"},
      {{"message_by_orders", 2}, no_release, missing_release, "= message", ".store(1, order)"},
      {{"message_by_orders", 2}, no_acquire, missing_acquire, "= message", ".load(order)"},
  });
}

TEST_CASE("a lock orders the lanes of one warp too") { check_silent({"count_under_lock", 2, 40}); }

TEST_CASE("atomics that are built from other atomics are silent") {
  check_silent({"add_by_swapping", 2, 40});
  check_silent({"atomics_on_bytes", 2, 40});
  check_silent({"atomic_beside_unset_bytes", 1, 40});
}

TEST_CASE("through a call too, only the load that a swap expects is let through") {
  check_with_twins({{{"add_by_calling", 2}, broken, mixed_atomic_access, "wanted = at.data[1]"}});
}

TEST_CASE("an asynchronous copy needs its wait, and then a barrier") {
  check_with_twins({
      {{"copy_asynchronously", 1, 64}, broken, missing_wait, "async(&tile", "threads - 1 -"},
  });
  test_device device;
  const std::vector<finding> faults = device.run({"copy_asynchronously", 1, 64}, no_barrier);
  REQUIRE_FALSE(faults.empty());
  CHECK(is_race(faults.front().kind));
}

TEST_CASE("bad addresses") {
  check_with_twins({
      {{"past_the_end", 1, 64}, broken, out_of_bounds, "buffer_items - threads"},
      {{"before_shared_array", 1, 64}, broken, out_of_bounds, "place - 1"},
      {{"jump_between_shared_arrays", 1, 64}, broken, out_of_bounds, "first[distance"},
      {{"count_in_shared_byte", 1, 8}, broken, out_of_bounds, "fetch_add"},
      {{"past_dynamic_shared", 1, 64}, broken, out_of_bounds, "2 * threadIdx.x"},
      {{"past_local_array"}, broken, out_of_bounds, "7 : 8"},
      {{"wide_load"}, broken, misaligned, "int4*"},
  });
}

TEST_CASE("unset values") {
  check_with_twins({
      {{"branch_on_shared", 1, 64}, broken, unset_branch, "item = tile[", "item > 0"},
      {{"index_by_global"}, broken, unset_address, "index = ", "index & 15"},
      {{"add_to_local"}, broken, unset_result, "at.flags[1]"},
      {{"count_into_fresh", 1, 64}, broken, unset_result, "atomicAdd"},
      {{"shuffle_from_exited", 1, 32}, broken, unset_result, "__shfl_down_sync"},
      {{"through_calls"}, broken, unset_result, "unset = at.fresh[0]"},
      {{"through_a_copy"}, broken, unset_result, "memcpy_async"},
      {{"move_padding", 1, 64}, broken, unset_branch, "auto word =", "chosen % 3"},
      {{"vote_on_unset", 1, 32}, broken, unset_result, "__ballot_sync"},
      {{"print_item"}, broken, unset_printed, "printf"},
      {{"print_text"}, broken, unset_printed, "printf"},
  });
}

TEST_CASE("a sum that starts unset is a fault on the device, and other work on padding is none") {
  check_with_twins({
      {{"add_in_place", 1, 64}, broken, unset_result, "sums[threadIdx.x] +="},
      {{"count_and_forget", 1, 64}, broken, unset_result, "atomicAdd"},
  });
  check_silent({"work_on_padding", 1, 64});
  check_silent({"add_into_padding", 1, 64});
}

TEST_CASE("a division by zero is a fault if its result is used") {
  check_with_twins({
      {{"divide_by_count"}, broken, division_by_zero, "div.s32", "at.data[0] ="},
      {{"index_by_remainder"}, broken, division_by_zero, "% buckets", "bucket & 15"},
  });
}

TEST_CASE("in a branch, only code that looks at the active mask may shuffle with it") {
  check_with_twins({{{"swap_among_active", 1, 32}, broken, wrong_warp_mask, "__activemask"}});
  check_silent({"count_among_active", 1, 32});
  check_silent({"count_in_coalesced_group", 1, 32});
}

TEST_CASE("barriers and masks") {
  check_with_twins({
      {{"two_barriers", 1, 64}, broken, divergent_barrier, "// One", "// Another"},
      {{"mask_in_branch", 1, 32}, broken, wrong_warp_mask, "__shfl_xor_sync"},
      {{"mask_without_self", 1, 32}, broken, wrong_warp_mask, "__any_sync"},
      {{"mask_before_barrier", 1, 32}, broken, wrong_warp_mask, "__syncwarp", "__syncthreads"},
  });
}

TEST_CASE("going around a barrier is a fault, and returning before it is none") {
  check_reported({{"barrier_in_branch", 1, 64}, broken, divergent_barrier, "__barrier_sync"});
  check_reported({{"barrier_in_rounds", 1, 128}, broken, divergent_barrier, "__syncthreads"});
  check_silent({"barrier_after_return", 1, 96});
}

TEST_CASE("launches that stop short") {
  check_with_twins({
      {{"wait_for_nobody"}, broken, hang, "while (atomicAdd"},
      {{"assert_mended"}, broken, failed_assertion, "assert(how"},
      {{"double_the_distance", 1, 64}, broken, hang},
      {{"free_twice"}, broken, trap, "if (how != mended) free"},
  });
}

TEST_CASE("a launch that stops short is told its own cause") {
  using Catch::Matchers::ContainsSubstring;
  test_device device;
  const auto cause = [&](const char* kernel) { return device.run({kernel}, broken).at(0).why; };
  CHECK_THAT(cause("wait_for_nobody"), ContainsSubstring("another's wait"));
  CHECK_THAT(cause("double_the_distance"), ContainsSubstring("the same as the last"));
  CHECK_THAT(cause("free_twice"), ContainsSubstring("freed already"));
  CHECK_THAT(cause("call_nothing"), ContainsSubstring("function pointer"));
}

TEST_CASE("waiting for the block before depends on launch order, unless tiles go by ticket") {
  const test_launch launch{"wait_for_block_before", 200};
  test_device device;
  CHECK(device.run(launch, broken).empty());
  device.gpu.options().schedule = schedule_kind::shuffled;
  CHECK(device.run(launch, mended).empty());
  const std::vector<finding> faults = device.run(launch, broken);
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].kind == launch_order);
}

}  // namespace
}  // namespace scanlab::emulator
