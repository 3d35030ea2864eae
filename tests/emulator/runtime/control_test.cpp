// Steering the emulator from inside the program, and the options behind that.
#include "verify/emulator/host/control.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>

#include "tests/emulator/runtime/support.hpp"

namespace emulator = scanlab::emulator;
using Catch::Matchers::ContainsSubstring;

namespace {

struct control_fixture : device_fixture {
  control_fixture() {
    if (!emulator::is_emulated()) SKIP("needs the emulator");
    emulator::hold_findings("the replay command");
  }
  ~control_fixture() { emulator::configure(before); }

  emulator::options before = emulator::configuration();
};

}  // namespace

TEST_CASE_METHOD(control_fixture, "a finding is taken once, and comes again if the fault does") {
  for (int round = 0; round < 2; ++round) {
    kernels::race(items);
    const auto findings = emulator::take_findings();
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].is_fault);
    CHECK_THAT(findings[0].text,
               ContainsSubstring("kernels.cu:") && ContainsSubstring("the replay command"));
    CHECK_THAT(findings[0].json, ContainsSubstring(findings[0].kind));
    CHECK(emulator::take_findings().empty());
  }
  emulator::configure({.checks = false});
  kernels::race(items);
  CHECK(emulator::take_findings().empty());
}

TEST_CASE_METHOD(control_fixture, "the seed decides a race, the same way each time") {
  const auto winners = [&] {
    std::vector<int> all;
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
      emulator::configure({.checks = false, .seed = seed});
      kernels::race(items);
      all.push_back(fetch()[0]);
    }
    return all;
  };
  const std::vector<int> first = winners();
  CHECK(first == winners());
  CHECK(first != std::vector(first.size(), first[0]));
}

TEST_CASE_METHOD(control_fixture, "recovery from a fault keeps memory and streams") {
  kernels::add(items, 9, 1, 1);
  emulator::configure({.checks = false});
  kernels::write_through(nullptr);
  CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  CHECK(emulator::take_findings().size() == 1);
  emulator::recover();
  kernels::add(items, 1, 1, 2, 0, stream);
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(fetch() == std::vector{10, 1, 0, 0});
}

TEST_CASE_METHOD(control_fixture, "a declared result must be set") {
  void* result = nullptr;
  REQUIRE(cudaMalloc(&result, 8) == cudaSuccess);
  kernels::write_through(static_cast<int*>(result));
  emulator::require_set(result, 4, "first half");
  CHECK(emulator::take_findings().empty());
  emulator::require_set(result, 8, "whole");
  const auto findings = emulator::take_findings();
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].kind == "unset-result");
  CHECK(cudaFree(result) == cudaSuccess);
}

TEST_CASE_METHOD(control_fixture, "counters and progress follow a launch") {
  emulator::configure({.counters = true});
  std::vector<std::uint64_t> left;
  emulator::on_progress([&](std::uint64_t done, std::uint64_t all) { left.push_back(all - done); });
  kernels::add(nullptr, 0, 3, 40);
  emulator::on_progress({});
  kernels::add(nullptr, 0, 1, 1);
  CHECK(left == std::vector<std::uint64_t>{2, 1, 0});
  const auto counters = emulator::take_counters();
  REQUIRE(counters.size() == 1);
  CHECK_THAT(counters[0].kernel, ContainsSubstring("add_kernel"));
  CHECK(counters[0].launches == 2);
  CHECK(counters[0].threads == 121);
  CHECK(emulator::take_counters().empty());
}

TEST_CASE_METHOD(control_fixture, "options pass whole through the emulator and the environment") {
  const emulator::options chosen{.checks = false,
                                 .seed = UINT64_MAX,
                                 .schedule = "stalling",
                                 .arch = 80,
                                 .step_limit = 7,
                                 .strict_volatile = true,
                                 .stale_reads = false,
                                 .counters = true,
                                 .json = "a b.json"};
  emulator::configure(chosen);
  CHECK(emulator::configuration() == chosen);
  CHECK_THROWS_WITH(emulator::configure({.schedule = "random"}), ContainsSubstring("random"));
  emulator::export_to_environment(chosen);
  CHECK(emulator::options_from_environment() == chosen);
  CHECK(emulator::replay_flags(chosen) ==
        "--seed 18446744073709551615 --schedule stalling --no-checks --arch 80 --step-limit 7 "
        "--strict-volatile --no-stale-reads");
  for (const char* bad : {"-1", "1e3", "seven", "18446744073709551616"}) {
    setenv("SCANLAB_SEED", bad, 1);
    CHECK_THROWS_WITH(emulator::options_from_environment(),
                      ContainsSubstring("SCANLAB_SEED") && ContainsSubstring(bad));
  }
  emulator::export_to_environment(before);
}
