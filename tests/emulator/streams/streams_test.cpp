// Races between launches and with the host, and work that really is asynchronous.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>
#include <set>
#include <sstream>

#include "tests/emulator/runtime/captured_run.hpp"

using Catch::Matchers::ContainsSubstring;
using scanlab::emulator::options;

namespace {

captured_run run(const char* program, std::vector<std::string> arguments,
                 const options& chosen = {}) {
  return emulate_captured(
      {.program = program, .arguments = std::move(arguments), .emulator = chosen});
}

/// Each program of overlaps.cu, and how many waits it needs.
std::map<std::string, int> overlaps() {
  std::istringstream list(run(SCANLAB_OVERLAPS, {}).out);
  std::map<std::string, int> all;
  for (std::string name; list >> name;) list >> all[name];
  REQUIRE(all.size() == 10);
  return all;
}

void check_is_clean(const captured_run& result) {
  CHECK(result.status == 0);
  CHECK_THAT(result.err, !ContainsSubstring("fault: ") && !ContainsSubstring("note: "));
}

}  // namespace

TEST_CASE("a program with all its waits is right, and raises no alarm, in any order of streams") {
  for (const auto& [name, waits] : overlaps()) {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
      CAPTURE(name, seed);
      const captured_run result = run(SCANLAB_OVERLAPS, {name}, {.seed = seed});
      CHECK(result.out == "ok\n");
      check_is_clean(result);
    }
  }
}

TEST_CASE("each wait that is left out is reported, and many give a wrong answer") {
  int all = 0;
  int wrong = 0;
  for (const auto& [name, waits] : overlaps()) {
    for (int wait = 0; wait < waits; ++wait, ++all) {
      CAPTURE(name, wait);
      const captured_run result = run(SCANLAB_OVERLAPS, {name, std::to_string(wait)});
      CHECK(result.status == 1);
      CHECK_THAT(result.err, ContainsSubstring("[race-between-streams]") ||
                                 ContainsSubstring("[race-with-host]"));
      wrong += result.out == "wrong\n" ? 1 : 0;
    }
  }
  CHECK(wrong > all / 3);
}

TEST_CASE("a report says why nothing orders the two, and which call would") {
  const auto [name, wait, words] = GENERATE(table<const char*, const char*, const char*>({
      {"pageable_copies", "0", "from pageable memory"},
      {"pageable_copies", "1", "cudaStreamNonBlocking"},
      {"fork_and_join", "0", "cudaStreamWaitEvent("},
      {"fork_and_join", "4", "cudaStreamSynchronize("},
      {"captured_graph", "0", "of a graph"},
      {"dependent_launches", "1", "cudaGridDependencySynchronize()"},
      {"stream_ordered_memory", "1", " frees "},
  }));
  CHECK_THAT(run(SCANLAB_OVERLAPS, {name, wait}).err,
             ContainsSubstring(words) && ContainsSubstring("overlaps.cu:"));
}

TEST_CASE("watched memory does not upset system calls, signal handlers, children or threads") {
  const char* name = GENERATE("pipe", "file", "own_handler", "forks", "many_threads", "registered",
                              "mutex_in_the_page");
  CAPTURE(name);
  check_is_clean(run(SCANLAB_HOSTS, {name}));
}

TEST_CASE("a kernel may wait for the host or for another stream, with or without the checks") {
  const char* name = GENERATE(
      "with_the_host", "with_the_host_in_large_memory", "with_a_kernel", "with_another_thread",
      "stopped_by_a_copy", "flag_to_the_host", "flag_between_streams", "atomics_in_two_streams",
      "gate", "filled_behind_a_gate", "function_in_a_busy_program", "many_streams", "prefetch");
  const bool checks = GENERATE(true, false);
  CAPTURE(name, checks);
  options chosen;
  chosen.checks = checks;
  check_is_clean(run(SCANLAB_HOSTS, {name}, chosen));
}

TEST_CASE("the host's racing access is seen, however it is made") {
  const char* name = GENERATE("racy_pipe", "racy_own_handler", "racy_flag_to_the_host",
                              "racy_registered", "racy_in_large_memory", "racy_beside_a_volatile");
  CAPTURE(name);
  const captured_run result = run(SCANLAB_HOSTS, {name});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("[race-with-host]"));
}

TEST_CASE("neither a query nor a shared counter orders two streams") {
  const char* name = GENERATE("racy_query", "racy_beside_a_counter");
  CHECK_THAT(run(SCANLAB_HOSTS, {name}).err, ContainsSubstring("[race-between-streams]"));
}

TEST_CASE("a graph's memory is gone after its free") {
  CHECK_THAT(run(SCANLAB_HOSTS, {"uses_a_graphs_freed_memory"}).err,
             ContainsSubstring("[use-after-free]"));
}

TEST_CASE("work that nobody waits for is still checked, however the program ends") {
  CHECK_THAT(run(SCANLAB_HOSTS, {"racy_never_waits"}).err,
             ContainsSubstring("[race-between-streams]"));
  for (const char* name : {"aborts", "crashes", "exits_at_once"}) {
    CAPTURE(name);
    const captured_run result = run(SCANLAB_HOSTS, {name});
    CHECK(result.status == 1);
    CHECK_THAT(result.err, ContainsSubstring("[out-of-bounds]"));
  }
}

TEST_CASE("the seed decides the order of streams") {
  std::set<std::string> last_writers;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const captured_run first = run(SCANLAB_HOSTS, {"racy_last_writer"}, {.seed = seed});
    const captured_run again = run(SCANLAB_HOSTS, {"racy_last_writer"}, {.seed = seed});
    CHECK(again.out + again.err == first.out + first.err);
    last_writers.insert(first.out);
  }
  CHECK(last_writers.size() == 3);
}

TEST_CASE("an error that the program never asks for is a fault") {
  CHECK(run(SCANLAB_HOSTS, {"asks_for_the_error"}).status == 0);
  const captured_run result = run(SCANLAB_HOSTS, {"ignores_the_error"});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, ContainsSubstring("[ignored-error]") &&
                             ContainsSubstring("| const cudaError_t status = cudaMemset("));
}

TEST_CASE("a leak is a note, with the line that allocated it") {
  const captured_run result = run(SCANLAB_HOSTS, {"leaks"});
  CHECK(result.status == 0);
  CHECK_THAT(result.err, ContainsSubstring("[leak]") && ContainsSubstring("cudaMalloc(&lost") &&
                             ContainsSubstring("2 times"));
}
