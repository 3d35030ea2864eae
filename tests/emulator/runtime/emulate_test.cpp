// `scanlab emulate`, as a user meets it: output, messages, exit statuses and the compile cache.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "tests/emulator/runtime/troubles.hpp"
#include "verify/emulator/host/device.hpp"
#include "verify/emulator/host/system.hpp"

using Catch::Matchers::ContainsSubstring;
using scanlab::emulator::contents_of;

TEST_CASE("a program keeps its arguments, its output and its status") {
  const auto run =
      emulate_captured({.program = SCANLAB_TROUBLES, .arguments = {"none", "a b", "$c"}});
  CHECK(run.status == 42);
  // As on a GPU, the kernel's line shows only when the host waits.
  CHECK(run.out == "host\nkernel\n[a b]\n[$c]\n");
  CHECK(run.err ==
        "scanlab: no fault found in 1 launch on the emulator (--seed 0 --schedule rising)\n");
  CHECK(run_trouble("none", {.checks = false}).err.empty());
  CHECK_THAT(run_trouble("none", {.counters = true}).err, ContainsSubstring("warp_instructions"));
}

TEST_CASE("a fault gives status 1, and the command that repeats the run") {
  const auto run = emulate_captured(
      {.program = SCANLAB_TROUBLES, .arguments = {"race", "it's"}, .emulator = {.seed = 9}});
  CHECK(run.status == 1);
  CHECK_THAT(run.err, ContainsSubstring("scanlab emulate --seed 9 --schedule rising ") &&
                          ContainsSubstring(" -- race 'it'\\''s'") &&
                          ContainsSubstring("1 fault found in 3 launches"));
  CHECK(run_trouble("race", {.checks = false}).status == 0);
}

TEST_CASE_METHOD(folder_fixture, "a fault survives a crash, and a script that hides the status") {
  const std::string json = folder / "report.json";
  CHECK(run_trouble("race-and-abort", {.json = json}).status == 1);
  CHECK_THAT(contents_of(json).value_or(""), ContainsSubstring("troubles.cu"));
  CHECK(emulate_captured(
            {.program = "sh", .arguments = {"-c", "\"$0\" race; true", SCANLAB_TROUBLES}})
            .status == 1);

  const auto idle = emulate_captured({.program = "true", .emulator = {.json = json}});
  CHECK(idle.status == 0);
  CHECK_THAT(idle.err, ContainsSubstring("no kernel ran"));
  CHECK_THAT(contents_of(json).value_or(""),
             ContainsSubstring("version") && !ContainsSubstring("troubles.cu"));
}

TEST_CASE("after a kernel's fault, calls return what they return on an H100") {
  const std::pair<const char*, const char*> cases[] = {{"null", "700 700 0 700 0 "},
                                                       {"misaligned", "716 716 0 716 0 "},
                                                       {"assertion", "710 710 0 710 0 "},
                                                       {"trap", "719 719 0 719 0 "}};
  for (const auto& [trouble, codes] : cases) {
    const auto run = run_trouble(trouble, {.checks = false});
    INFO(trouble << ": " << run.err);
    CHECK(run.out == codes);
    CHECK(run.status == 1);
    CHECK_THAT(run.err, ContainsSubstring("troubles.cu:"));
  }
}

TEST_CASE("pointers used on the wrong side") {
  const auto run = run_trouble("host-pointer");
  CHECK(run.status == 1);
  CHECK(run.out == "7");
  const auto crash = run_trouble("device-pointer");
  CHECK(crash.status == 128 + SIGSEGV);
  CHECK_THAT(crash.err, ContainsSubstring("cudaMalloc"));
}

TEST_CASE("a failed launch is explained, even to a program that does not ask") {
  const auto run = run_trouble("big-block");
  CHECK(run.status == 0);
  CHECK_THAT(run.err,
             ContainsSubstring("store(int*) did not run") && ContainsSubstring("(2000, 1, 1)"));
}

TEST_CASE("a kernel may wait for the host") {
  CHECK_THAT(run_trouble("waits-for-host").err, ContainsSubstring("no fault found in 1 launch"));
}

TEST_CASE("the emulator's own limits give status 3") {
  const auto refused = [](const captured_run& run) {
    CHECK(run.status == 3);
    return run.err;
  };
  CHECK_THAT(
      refused(run_trouble("instruction")),
      ContainsSubstring("tex") && ContainsSubstring(line_marked("unsupported instruction.")));
  CHECK_THAT(refused(run_trouble("call")), ContainsSubstring("cudaFreeArray") &&
                                               ContainsSubstring(line_marked("unsupported call.")));
  CHECK_THAT(refused(run_trouble("endless", {.step_limit = 10'000})),
             ContainsSubstring("--step-limit"));
  CHECK_THAT(refused(run_trouble("memory")), ContainsSubstring("more memory"));
  CHECK_THAT(refused(emulate_captured({.program = SCANLAB_STATIC_RUNTIME})),
             ContainsSubstring("-cudart shared"));
  CHECK_THAT(refused(emulate_captured({.program = SCANLAB_NO_PTX})), ContainsSubstring("compute_"));
}

TEST_CASE_METHOD(folder_fixture, "a damaged fat binary gives status 2") {
  std::string program = contents_of(SCANLAB_TROUBLES).value_or("");
  const std::string zstd_frame = "\x28\xb5\x2f\xfd";
  const std::size_t start = program.find(zstd_frame);
  REQUIRE(start != std::string::npos);
  program.replace(start + 20, 100, 100, '\xff');
  const auto run =
      emulate_captured({.program = write("damaged", program, true), .arguments = {"none"}});
  CHECK(run.status == 2);
  CHECK_THAT(run.err, ContainsSubstring("damaged"));
}

TEST_CASE_METHOD(folder_fixture, "what cannot be run gives status 2, and is named") {
  for (const std::string& name :
       {(folder / "absent.cu").string(), std::string("absent-program"), folder.string(),
        write("notes.txt", "text"), write("garbage", "text", true), write("a$b.cu", "")}) {
    const auto run = emulate_captured({.program = name});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, ContainsSubstring(name));
  }
  CHECK(run_trouble("none", {.json = folder / "absent/report.json"}).status == 2);
  CHECK(emulate_captured({.program = SCANLAB_TROUBLES, .compiler_flags = {"-DX"}}).status == 2);
}

TEST_CASE_METHOD(folder_fixture, "the emulator may be anywhere") {
  const fs::path copy = folder / "copy.so";
  fs::copy_file(scanlab::emulator::find_emulator_library(), copy);
  setenv("SCANLAB_EMULATOR_LIBRARY", copy.c_str(), 1);
  CHECK(run_trouble("race").status == 1);
  fs::remove(copy);
  CHECK(run_trouble("race").status == 3);
}

TEST_CASE_METHOD(folder_fixture,
                 "a source file is compiled again only if one of its inputs changed") {
  // A warning shows each time that nvcc runs.
  const std::string source = write("main.cu", R"(
    #warning compiling
    #include <stdio.h>
    #include "my answer.h"
    __global__ void tell() { printf("%d", answer + OFFSET); }
    int main() { tell<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
  const auto check_run = [&](const char* flag, const char* output, bool compiles) {
    const auto run = emulate_captured({.program = source, .compiler_flags = {flag}});
    INFO(run.err);
    CHECK(run.status == 0);
    CHECK(run.out == output);
    CHECK((run.err.find("compiling") != std::string::npos) == compiles);
    if (!compiles) CHECK(run.err.starts_with("scanlab: no fault"));
  };
  const std::string header = write("my answer.h", "constexpr int answer = 1;");
  check_run("-DOFFSET=0", "1", true);
  check_run("-DOFFSET=0", "1", false);
  const auto saved = fs::last_write_time(header);
  fs::last_write_time(write("my answer.h", "constexpr int answer = 2;"), saved);
  check_run("-DOFFSET=0", "2", true);

  const auto broken = emulate_captured({.program = source});
  CHECK(broken.status == 2);
  CHECK(broken.out.empty());
  CHECK_THAT(broken.err, ContainsSubstring("OFFSET") && ContainsSubstring("does not compile"));
}

TEST_CASE("a program that fails in the search and passes its replay is inconclusive") {
  for (const char* trouble : {"flaky", "flaky-and-quick"}) {
    CHECK(run_trouble(trouble).status == 0);
    const captured_run searched = run_trouble(trouble, {.schedule = "exhaustive"});
    CHECK(searched.status == 3);
    CHECK_THAT(searched.err, ContainsSubstring("passed when that schedule ran again"));
  }
}

TEST_CASE("a search of a program that does not repeat itself is inconclusive") {
  for (const auto& [trouble, cause] : {std::pair{"new-data", "did not repeat itself"},
                                       {"new-parameter", "did not repeat itself"},
                                       {"two-threads", "several host threads"}}) {
    CHECK(run_trouble(trouble).status == 0);
    const captured_run searched = run_trouble(trouble, {.schedule = "exhaustive"});
    CHECK(searched.status == 3);
    CHECK_THAT(searched.err, ContainsSubstring(cause));
  }
}

TEST_CASE("every run of a search reads the whole of a pipe, and no run waits for an idle one") {
  const auto search = [](const std::string& script) {
    const std::string definition = "search() { SCANLAB_SCHEDULE=exhaustive \"$0\" $1; }; ";
    return emulate_captured(
        {.program = "sh", .arguments = {"-c", definition + script, SCANLAB_TROUBLES}});
  };
  const captured_run counted = search("yes | head -c 100000 | search count-input");
  CHECK(counted.status == 0);
  CHECK(counted.out == "100000");
  CHECK(search("yes | head -c 99999 | search count-input").status == 1);
  CHECK(search("echo unread | { search big-block; cat; }").out.ends_with("unread\n"));
}

TEST_CASE("a limit of zero is refused") {
  for (const captured_run& run :
       {run_trouble("none", {.step_limit = 0}), run_trouble("none", {.search_limit = 0})}) {
    CHECK(run.status == 2);
    CHECK_THAT(run.err, ContainsSubstring("_LIMIT: expected a limit of at least 1, not '0'"));
  }
}

TEST_CASE_METHOD(folder_fixture, "--seeds stops at the first seed that fails, and shows only it") {
  const std::string script = write("script", R"sh(#!/bin/sh
    echo $SCANLAB_SEED >> "$0.log"
    echo seed $SCANLAB_SEED
    [ $SCANLAB_SEED != 7 ] || "$1" race > /dev/null)sh",
                                   true);
  const std::string json = folder / "findings.json";
  const auto run_seeds = [&](std::uint64_t seeds) {
    fs::remove(script + ".log");
    return emulate_captured({.program = script,
                             .arguments = {SCANLAB_TROUBLES},
                             .emulator = {.seed = 5, .json = json},
                             .seeds = seeds});
  };
  const captured_run passed = run_seeds(2);
  CHECK(passed.status == 0);
  CHECK(passed.out == "seed 6\n");
  CHECK(contents_of(script + ".log") == "5\n6\n");
  CHECK_THAT(passed.err, ContainsSubstring("seeds 5 to 6 all pass"));

  for (const std::uint64_t seeds : {3, 100}) {
    const captured_run failed = run_seeds(seeds);
    CHECK(failed.status == 1);
    CHECK(failed.out == "seed 7\n");
    CHECK(contents_of(script + ".log") == (seeds == 3 ? "5\n6\n7\n" : "5\n6\n7\n7\n"));
    CHECK_THAT(failed.err, ContainsSubstring("To repeat it: scanlab emulate --seed 7 "));
    CHECK_THAT(contents_of(json).value_or(""), ContainsSubstring("--seed 7 "));
  }
}

TEST_CASE("--seeds gives each run the same standard input") {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant
  std::FILE* const source = popen("yes | head -c 100000", "r");
  const int original = dup(STDIN_FILENO);
  dup2(fileno(source), STDIN_FILENO);
  const captured_run run =
      emulate_captured({.program = SCANLAB_TROUBLES, .arguments = {"count-input"}, .seeds = 3});
  dup2(original, STDIN_FILENO);
  close(original);
  pclose(source);
  CHECK(run.status == 0);
  CHECK(run.out == "100000");
}

TEST_CASE("--seeds refuses what it cannot vouch for") {
  const captured_run flaky =
      emulate_captured({.program = SCANLAB_TROUBLES, .arguments = {"flaky"}, .seeds = 2});
  CHECK(flaky.status == 3);
  CHECK_THAT(flaky.err, ContainsSubstring("inconclusive: the program failed with seed 0"));
  CHECK(emulate_captured({.program = SCANLAB_TROUBLES, .seeds = 0}).status == 2);
  CHECK(emulate_captured(
            {.program = SCANLAB_TROUBLES, .emulator = {.schedule = "exhaustive"}, .seeds = 2})
            .status == 2);
}
