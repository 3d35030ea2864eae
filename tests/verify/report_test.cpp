// Each wrong kernel of subjects.cu fails, with its simplest input, its cause and its source line.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>

#include "tests/verify/transcript.hpp"
#include "verify/testing/detail/verdict.hpp"

namespace scanlab::testing {
namespace {

using Catch::Matchers::ContainsSubstring;
using detail::kit::this_program;

/// Only the emulator can name the line of a fault, and go on after it.
std::string transcript_of(const std::string& command) {
  return output_of("SCANLAB_DEVICE=emulator " + command + " 2>&1; echo status $?");
}

std::string report_in(const std::string& transcript) {
  CHECK_THAT(transcript, !ContainsSubstring("status 0"));
  return between(transcript, "The simplest case that fails:", "To replay it:");
}

/// The report of the hidden test says all these things, and its command gives the same report.
void check_report(const std::string& test, std::initializer_list<std::string> parts) {
  CAPTURE(test);
  const std::string transcript = transcript_of(this_program() + " '" + test + "'");
  const std::string report = report_in(transcript);
  for (const std::string& part : parts) CHECK_THAT(report, ContainsSubstring(part));
  CHECK(report_in(transcript_of(between(transcript, "To replay it:\n", "\n"))) == report);
}

/// As a report names the line of kernels.cuh that holds `code`.
std::string line_of(const std::string& code) {
  std::ifstream file(std::filesystem::path(VERIFY_SOURCE_DIR) / "kernels.cuh");
  int number = 1;
  for (std::string line; std::getline(file, line) && line.find(code) == std::string::npos;)
    ++number;
  REQUIRE(file.good());
  return "kernels.cuh:" + std::to_string(number) + ": ";
}

TEST_CASE("a wrong scan shrinks to one item past its tile") {
  check_report("tile edge",
               {"n = 65\n", "out[64] is ", "the first item of tile 1", "\n  in        [... "});
  check_report("lost carry", {"n = 65\n", "out[64] is ", "starts afresh"});
  check_report("[powers]", {"n = 128\n", "out[64] is ", "starts afresh"});
  check_report("swapped operands", {"n = 65\n", "out[64] is broken, and should be 1..65"});
}

TEST_CASE("a look-back that is wrong past its first window fails") {
  check_report("one window", {"the stalling schedule"});
}

TEST_CASE("a fault that the checkers see has its source line") {
  check_report("missing barrier",
               {"in = [0 0 0]\n", "fault: race",
                line_of("folds[t - step]") + "thread 2 of block 0 reads folds[1]",
                line_of("op(earlier, folds[t])") + "thread 1 of block 0 writes folds[1]"});
  check_report("write past end",
               {"in = [0]\n", line_of("out[i] = folds[t]") + "thread 1 of block 0 writes out[1]"});
  check_report("read past end",
               {"in = [0]\n", line_of("folds[t] = in[i]") + "thread 1 of block 0 reads in[1]"});
  check_report("zero padding",
               {"sealed_maps, n = 1\n", "such as padding", line_of("op(earlier, folds[t])")});
}

TEST_CASE("an array that is written too little or too much is named") {
  check_report("unwritten last", {"in = [0]\n", "out[0] was never written, and should be 0"});
  check_report("changed input", {"n = 2\n", "in[1] was written, and should not have been"});
}

TEST_CASE("a wrong count or total fails") {
  check_report("wrong count", {"n = 1\n", "the count is 0, and should be 1"});
  check_report("split run", {"n = 65\n", "the count is 2, and should be 1", "actual    [0 0]"});
  check_report("zero for an identity", {"in = [-8]\n", "the total is 0, and should be -8"});
}

TEST_CASE("a wrong sort shrinks to two keys") {
  check_report("unstable", {"keys = [0 0]\n", "actual    [1 0]", "the sort is not stable"});
  check_report("unsigned order", {"in = [0 -2147483648]\n", "out[0] is 0"});
}

TEST_CASE("a float scan that drops one item fails, however long it is") {
  check_report("dropped item", {"n = 101\n", "out[100] is "});
  check_report("dropped late", {"out[20000] is ", "these items add exactly"});
}

TEST_CASE("a sum in too narrow a type fails") {
  check_report("floats in half", {"over f32, n = 1\n", "out[0] is "});
  check_report("halves in half", {"over f16"});
  check_report("narrow sum", {"over i8_to_i32", "is -126, and should be 130"});
  check_report("saxpy in half", {"function over f32, n = 1\n", "  a = [", "rounding explains"});
}

TEST_CASE("no tolerance lets a NaN or an unwritten result pass, and one of 0 lets nothing") {
  check_report("not a number", {"n = 3\n", "out[2] is nan"});
  check_report("unwritten float", {"out[0] was never written"});
  check_report("no tolerance", {"the tolerance allows 0."});
}

TEST_CASE("adding to a float output that nobody cleared fails") {
  check_report("uncleared output", {"n = 1\n", "y[0] was never written"});
  check_report("uncleared reference", {"the reference reads y before it writes it"});
}

TEST_CASE("a struct prints as its members") {
  check_report("wrong average", {"n = 65\n", "in = [(0 0.9 ", "out[64] is (0 "});
}

TEST_CASE("a wrong top-k shrinks to two keys") {
  check_report("top-k ties", {"n = 2, k = 1\n", "set stable = false"});
  check_report("top-k order", {"n = 2, k = 2\n", "best[0] is "});
  check_report("place twice", {"n = 2, k = 2\n", "best[1] with places[1] is not in the input"});
}

TEST_CASE("scratch is no larger than the function asked for") {
  check_report("little scratch", {"n = 2\n", "fault: ", "everyday_kernels.cuh:"});
}

TEST_CASE("a matrix and its offsets shrink and are printed") {
  check_report("short softmax", {"n = 65, rows = 1, width = 65\n", "row 0, column 0"});
  check_report("empty segment", {"n = 0\n", "offsets = [0 0", "sums[0] was never written"});
}

TEST_CASE("a kernel that works along the wrong axis, or the wrong way, fails on two items") {
  check_report("wrong axis", {"inclusive_scan_by_rows", "n = 2, "});
  check_report("wrong direction", {"recurrence", "rows = 1, width = 2\n"});
}

TEST_CASE("a recurrence that forgets the early items fails") {
  check_report("short memory", {"recurrence", "rows = 1, width = 33\n"});
}

TEST_CASE("a launch that fails is a failure") {
  check_report("empty grid", {"in = []\n", "set min_length = 1", "a launch or a call"});
}

TEST_CASE("a token keeps its meaning") {
  const std::string replay =
      "SCANLAB_PROPERTY_REPLAY=v1/inclusive_scan/i32/length=65,values=7,bits=4 ";
  CHECK_THAT(transcript_of(replay + this_program() + " 'lost carry'"),
             ContainsSubstring("in = [1 1 2 2 -8 5 -5 -2 -3 -5 3 -3 ...]"));
  CHECK_THAT(
      transcript_of(replay + this_program() + " unstable"),
      ContainsSubstring("is skipped") && ContainsSubstring("matches the replay token.\nstatus 4"));
}

TEST_CASE("a program that is told to use a device that there is not says so") {
  CHECK_THAT(transcript_of("SCANLAB_DEVICE=abacus " + this_program()),
             ContainsSubstring("not 'abacus'\nstatus 2"));
}

}  // namespace
}  // namespace scanlab::testing
