// A whole project on the emulator: libraries, many processes, test frameworks, suppressions, report
// files, and runs that are stopped.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/emulator/runtime/troubles.hpp"
#include "verify/emulator/host/system.hpp"

namespace {

using Catch::Matchers::ContainsSubstring;
using nlohmann::json;
using scanlab::emulator::project_options;
using words = std::vector<std::string>;

captured_run run_project(const words& trouble, const project_options& project = {}) {
  return emulate_captured({.program = SCANLAB_TROUBLES, .arguments = trouble, .project = project});
}

/// In the script, $0 is the program of troubles.
scanlab::launcher::emulate_options script(const std::string& text) {
  return {.program = "sh", .arguments = {"-c", text, SCANLAB_TROUBLES}};
}

std::string text_of(const std::string& file) {
  return scanlab::emulator::contents_of(file).value_or("");
}

/// What follows `mark` in each line that has it, up to `end`.
words each_after(const std::string& mark, const std::string& text, char end = '\n') {
  words found;
  for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
    at += mark.size();
    found.push_back(text.substr(at, text.find(end, at) - at));
  }
  return found;
}

struct project_fixture : folder_fixture {
  captured_run run_suppressed(const std::string& trouble, const std::string& rules) {
    return run_project({trouble}, {.suppress = {write("rules", rules)}});
  }

  /// Asks for every kind of report.
  captured_run run_reported(scanlab::launcher::emulate_options request) const {
    request.emulator.counters = true;
    request.emulator.json = findings;
    request.project.sarif = sarif;
    request.project.coverage = coverage;
    return emulate_captured(request);
  }

  /// Of the line of troubles.cu that has this comment.
  [[nodiscard]] words runs_of(const std::string& comment) const {
    const std::string line = line_marked(comment);
    return each_after("DA:" + line.substr(line.find(':') + 1) + ",", text_of(coverage));
  }

  std::string findings = folder / "findings.json";
  std::string sarif = folder / "findings.sarif";
  std::string coverage = folder / "lines.info";
};

}  // namespace

TEST_CASE("a library with the static runtime, or the driver, may be loaded but not used") {
  CHECK(run_project({"library", "libown_runtime.so"}).status == 0);
  const captured_run used = run_project({"library", "libown_runtime.so", "launch_writers"});
  CHECK(used.status == 3);
  CHECK_THAT(used.err, ContainsSubstring("libown_runtime.so has the CUDA runtime linked into it"));

  CHECK(run_project({"library", "libcuda.so"}).status == 0);
  const captured_run loaded = run_project({"library", "libcuda.so", "cuInit"});
  CHECK(loaded.status == 3);
  CHECK_THAT(loaded.err, ContainsSubstring("troubles calls the CUDA driver"));

  CHECK(emulate_captured({.program = SCANLAB_LINKED_WITH_DRIVER}).status == 0);
  const auto called = emulate_captured({.program = SCANLAB_LINKED_WITH_DRIVER, .arguments = {"1"}});
  CHECK(called.status == 3);
  CHECK_THAT(called.err, ContainsSubstring("calls the CUDA driver (cuInit)"));
}

TEST_CASE("--require-launch wants a kernel of any process") {
  auto request = script("\"$0\" branch; true");
  request.requires_launch = true;
  CHECK(emulate_captured(request).status == 0);
  request.arguments[1] = "\"$0\" nothing";
  CHECK(emulate_captured(request).status == 3);
}

TEST_CASE_METHOD(project_fixture, "the reports gather processes that run at once") {
  write("findings.json", "an older file");
  const captured_run run = run_reported(
      script("for i in 1 2 3 4; do \"$0\" shift & \"$0\" branch & done 2>&-; wait; \"$0\" branch"));
  CHECK(run.status == 1);
  CHECK_THAT(run.err, ContainsSubstring("[missing-barrier] in shift") &&
                          ContainsSubstring("in all, 1 fault found in 9 launches of 9 processes"));

  const json all = json::parse(text_of(findings));
  CHECK(all["faults"] == 1);
  CHECK(all["cut_short"] == false);
  for (const json& found : all["findings"]) {
    if (found["severity"] == "fault") CHECK(found["count"] == 4 * 64);
  }
  REQUIRE(all["counters"].size() == 2);
  for (const json& row : all["counters"])
    CHECK(row["launches"] == (row["kernel"] == "shift" ? 4 : 5));
  CHECK(each_after("\"ruleId\": \"missing-barrier", text_of(sarif)).size() == 1);

  CHECK(runs_of("that is taken.") == words{"10"});  // Two warps in each of five processes.
  CHECK(runs_of("that is not.") == words{"0"});
  CHECK(runs_of("unsupported instruction.") == words{"0"});  // Its kernel is never launched.
  CHECK(each_after("SF:", text_of(coverage)) == words{fs::canonical(SCANLAB_TROUBLES_SOURCE)});
}

TEST_CASE_METHOD(project_fixture, "coverage outlives a library, and a crash") {
  CHECK(run_reported(script("\"$0\" library libmended_runtime.so launch_writers")).status == 0);
  CHECK_THAT(text_of(coverage), ContainsSubstring("library.cu\nDA:2,1\n"));
  run_reported(script("\"$0\" race-and-abort"));
  CHECK_THAT(text_of(coverage), ContainsSubstring(",6\n"));
}

TEST_CASE_METHOD(project_fixture, "a variable never makes a process replace what is no report") {
  for (const char* name : {"SCANLAB_JSON", "SCANLAB_SARIF", "SCANLAB_COVERAGE"}) {
    const std::string file = write("notes", "{}");
    const captured_run run = emulate_captured(script(name + ("='" + file + "' \"$0\" branch")));
    CHECK(run.status == 3);
    CHECK_THAT(run.err, ContainsSubstring("cannot write " + file));
    CHECK(text_of(file) == "{}");
  }
}

TEST_CASE("a fault fails the Catch2 case that caused it") {
  const captured_run run = emulate_captured(
      {.program = SCANLAB_CATCH_CASES, .arguments = {"--order", "decl", "--reporter", "automake"}});
  CHECK(run.status == 1);
  CHECK(each_after("FAIL ", run.out) == words{"first_racy", "second_racy", "third_racy"});
  CHECK_THAT(run.err, ContainsSubstring("library.cu:2: thread"));
}

TEST_CASE("a fault fails the GoogleTest case that caused it, even if that never waits") {
  if (std::string(SCANLAB_GOOGLE_CASES).empty()) SKIP("GoogleTest is not installed");
  const captured_run run = emulate_captured({.program = SCANLAB_GOOGLE_CASES});
  CHECK(run.status == 1);
  CHECK(each_after("FAILED  ] cases.", run.out.substr(run.out.find("listed below"))) ==
        words{"first_racy", "second_racy", "third_racy", "never_waits"});
  CHECK_THAT(run.out, ContainsSubstring("library.cu:2: Failure"));
}

TEST_CASE_METHOD(project_fixture, "the line that a report offers suppresses all that it folded") {
  const words offered = each_after("  accept  ", run_project({"shift"}).err);
  REQUIRE(offered.size() == 1);
  for (const std::uint64_t seed : {0, 1, 2, 3}) {
    const captured_run run =
        emulate_captured({.program = SCANLAB_TROUBLES,
                          .arguments = {"shift"},
                          .emulator = {.seed = seed},
                          .project = {.suppress = {write("rules", offered[0])}}});
    CHECK(run.status == 0);
    CHECK_THAT(run.err,
               ContainsSubstring("1 finding suppressed") && !ContainsSubstring("matched no"));
  }
}

TEST_CASE_METHOD(project_fixture, "a suppression hides only what all three of its words match") {
  for (const char* rule : {"* * *", "missing-* shift runtime/troubles.cu", "* s?ift *.cu:[1-9]*"})
    CHECK(run_suppressed("shift", rule).status == 0);
  for (const char* rule : {"missing-wait * *", "* store *", "* * troubles.cu:1", "* * oubles.cu"}) {
    const captured_run run = run_suppressed("shift", std::string("# Why.\n") + rule);
    CHECK(run.status == 1);
    CHECK_THAT(run.err, ContainsSubstring("rules:2: this suppression matched no finding"));
  }
  CHECK(run_suppressed("shift", "warp-lockstep * *").status == 1);
}

TEST_CASE_METHOD(project_fixture, "suppressions are read however they were saved") {
  const std::string rules = "# One.\r\n\r\n\tmissing-barrier  shift\t*  \r\n";
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char letter : rules) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  for (const std::string& saved : {"\xEF\xBB\xBF" + rules.substr(10), little, big})
    CHECK(run_suppressed("shift", saved).status == 0);
}

TEST_CASE_METHOD(project_fixture, "a bad suppression names its line") {
  for (const char* rule :
       {"leak *", "leak * * *", "race * *", "leak * a.cu:x", "leak * a.cu:", "leak * a.cu:3-5"}) {
    const captured_run run = run_suppressed("none", std::string("leak * *\r\n\n") + rule);
    CHECK(run.status == 2);
    CHECK(run.out.empty());
    CHECK_THAT(run.err, ContainsSubstring("rules:3: "));
  }
  CHECK(emulate_captured(script("SCANLAB_SUPPRESS='" + write("rules", "x") + "' \"$0\" none"))
            .status == 2);
  CHECK(run_project({"none"}, {.suppress = {folder / "absent"}}).status == 2);
  CHECK(run_project({"none"}, {.suppress = {folder}}).status == 2);
  CHECK(run_project({"none"}, {.suppress = {""}}).status == 2);
}

TEST_CASE("--fail-on makes a note a fault") {
  CHECK(run_project({"branch"}, {.fail_on = {"unset-copied"}}).status == 0);
  const captured_run run = run_project({"branch"}, {.fail_on = {"leak"}});
  CHECK(run.status == 1);
  CHECK_THAT(run.err, ContainsSubstring("fault: memory is never freed") &&
                          ContainsSubstring("--fail-on leak"));
  CHECK(run_project({"branch"}, {.fail_on = {"leaks"}}).status == 2);
}

TEST_CASE("--max-launches gives a verdict on just so many") {
  const captured_run four = run_project({"many"}, {.max_launches = 4});
  CHECK(four.status == 0);
  CHECK_THAT(four.err, ContainsSubstring("no fault found in 4 launches") &&
                           ContainsSubstring("stopped at --max-launches 4"));
  CHECK(run_project({"many"}, {.max_launches = 5}).status == 1);
  CHECK(run_project({"none"}, {.max_launches = 1}).status == 42);
}

TEST_CASE_METHOD(project_fixture, "a fault that the program took counts at the launch limit") {
  scanlab::launcher::emulate_options request{
      .program = SCANLAB_CATCH_CASES,
      .arguments = {"--order", "decl", "expects_its_fault,second_clean"}};
  CHECK(run_reported(request).status == 0);
  request.project.max_launches = 1;
  const captured_run run = run_reported(request);
  CHECK(run.status == 1);
  CHECK_THAT(run.err,
             ContainsSubstring("[conflicting-writes]") && ContainsSubstring("1 fault found"));
  const json all = json::parse(text_of(findings));
  CHECK(all["faults"] == 1);
  CHECK(all["cut_short"] == true);
  CHECK(each_after("\"ruleId\": \"conflicting-writes", text_of(sarif)).size() == 1);
}

TEST_CASE("a GoogleTest case that has failed counts at the launch limit") {
  if (std::string(SCANLAB_GOOGLE_CASES).empty()) SKIP("GoogleTest is not installed");
  scanlab::launcher::emulate_options request{.program = SCANLAB_GOOGLE_CASES,
                                             .arguments = {"--gtest_filter=*wrong_answer:*clean"},
                                             .project = {.max_launches = 1}};
  CHECK(emulate_captured(request).status == 0);
  request.arguments.emplace_back("--gtest_also_run_disabled_tests");
  CHECK(emulate_captured(request).status == 1);
}

TEST_CASE_METHOD(project_fixture, "what ends a launch cannot be suppressed") {
  for (const char* trouble : {"null", "misaligned", "assertion", "trap", "host-pointer"}) {
    const captured_run run = run_suppressed(trouble, "* * *");
    INFO(trouble << '\n' << run.err);
    CHECK(run.status == 1);
    CHECK_THAT(run.err, !ContainsSubstring("  accept  "));
  }
}

TEST_CASE("a run waits for processes that outlive the program, but not for a daemon") {
  CHECK(emulate_captured(script("\"$0\" branch; (sleep 0.5; \"$0\" race) &")).status == 1);
  const captured_run run = emulate_captured(script("\"$0\" branch >&2; setsid sleep 60 & echo $!"));
  CHECK(run.status == 0);
  CHECK(kill(std::stoi(run.out), SIGKILL) == 0);
}

TEST_CASE_METHOD(project_fixture, "a run that is stopped reports what it has found") {
  for (const int signal : {SIGINT, SIGTERM}) {
    const auto before = std::signal(signal, SIG_DFL);
    for (const std::string trouble : {"stopped", "stopped-on-the-host", "stopped-with-race"}) {
      const int faults = trouble == "stopped-with-race" ? 1 : 0;
      // The shell passes no signal on.
      const captured_run run =
          run_reported(script("\"$0\" " + trouble + " $PPID " + std::to_string(signal) + "; true"));
      INFO(trouble << '\n' << run.err);
      CHECK(run.status == (faults == 1 ? 1 : 128 + signal));
      CHECK_THAT(run.err, ContainsSubstring(" so far") && ContainsSubstring("counters of store"));
      const json all = json::parse(text_of(findings));
      CHECK(all["faults"] == faults);
      CHECK(all["cut_short"] == true);
      CHECK(all["counters"].at(0)["launches"] == 1);
      CHECK_THAT(text_of(sarif), ContainsSubstring("\"executionSuccessful\": false"));
      CHECK(runs_of("that is not.") == words{"0"});
    }
    std::signal(signal, before);
  }
}

TEST_CASE_METHOD(project_fixture, "several sources call each other, whatever their names") {
  const std::string shared = R"(
    #include <stdio.h>
    struct base { __device__ virtual int seven(); };
    template <class T> __device__ T one_for_all = 0;
    static __device__ __noinline__ int own() { return OWN; })";
  const std::string first = write("first.cu", "#define OWN 1" + shared + R"(
    extern __device__ int counter;
    __device__ int* pointer = &counter;
    __device__ base* make();
    __global__ void kernel() {
      base* made = make();
      printf("%d %d %d %d", own(), *pointer, one_for_all<int>, made->seven());
    }
    int main() { kernel<<<1, 2>>>(); })");
  const std::string second = write("b, #50% [x](y).cu", "#define OWN 20" + shared + R"(
    __device__ int counter = 300;
    __shared__ int cell;
    __device__ int base::seven() { return 7; }
    __device__ base* make() {
      cell = threadIdx.x;  /* "{0}" </b> \ */
      if (threadIdx.x == 0) one_for_all<int> = own(), printf("second ");
      __syncthreads();
      return new base;
    })");
  const captured_run run = run_reported({.program = first, .more_sources = {second}});
  INFO(run.err);
  CHECK(run.out == "second 1 300 20 71 300 20 7");
  CHECK(run.status == 1);

  const json result = json::parse(text_of(sarif))["runs"][0]["results"].at(0);
  const json place = result["locations"][0]["physicalLocation"];
  CHECK_THAT(place["artifactLocation"]["uri"].get<std::string>(),
             ContainsSubstring("/a%20test/b%2C%20%2350%25%20%5Bx%5D%28y%29.cu"));
  CHECK(place["region"]["startLine"] == 10);
  CHECK(place["region"]["snippet"]["text"] == R"(cell = threadIdx.x;  /* "{0}" </b> \ */)");
  CHECK(result["properties"]["suppression"] ==
        R"(conflicting-writes kernel b,??50%?\[x](y).cu:10)");
}
