// `scanlab run`, through the real program. Unless a test says otherwise, all three tiers run.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sstream>

#include "tests/cli/program.hpp"
#include "tests/io/support.hpp"

namespace scanlab::cli::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

/// For what happens before or after the tiers.
std::string cpu_result_of(const std::string& arguments, const std::string& input = "") {
  return result_of(arguments + " --tier cpu", input);
}

/// The message, if the program exits with 2 and prints no result.
std::string refusal_of(const std::string& arguments, const std::string& input = "1\n") {
  const session ran = shell("scanlab " + arguments, input);
  return ran.status == 2 && ran.out.empty() ? ran.err : "exit " + std::to_string(ran.status);
}

constexpr const char* sales = "shop,sold\nnorth,3\nnorth,1\nsouth,4\nnorth,5\nnorth,9\n";
constexpr const char* matrix =
    "%%MatrixMarket matrix coordinate real general\n3 4 3\n1 1 5\n1 4 2.5\n3 2 -7\n";

TEST_CASE_METHOD(scratch_folder, "the result goes to standard output, the report to the error") {
  const session ran = shell("scanlab run scan --device emulator", "3 1 4 1 5");
  CHECK(ran.status == 0);
  CHECK(ran.out == "3\n4\n8\n9\n14\n");
  CHECK(ran.err ==
        "scan: sum of 5 i64 values\n"
        "  cpu          ran on the CPU\n"
        "  naive        ran on the emulator\n"
        "  optimized    ran on the emulator\n"
        "The 3 tiers agree.\n");
}

TEST_CASE_METHOD(scratch_folder, "each algorithm gives its worked example") {
  CHECK(result_of("scan --exclusive", "3 1 4 1") == "0;3;4;8");
  CHECK(result_of("reduce", "3 1 4 1") == "9");
  CHECK(result_of("inner-product", "1,4\n2,5\n3,6\n") == "32");
  CHECK(result_of("segmented-scan", sales) == "north 3;north 4;south 4;north 5;north 14");
  CHECK(result_of("compact", "3 0 4 0 1") == "3;4;1");
  CHECK(result_of("run-length --column shop", sales) == "north 2;south 1;north 2");
  CHECK(result_of("reduce-by-key", sales) == "north 4;south 4;north 14");
  CHECK(result_of("fixup --rows 4 --init 10", "2,3\n2,1\n0,4\n") == "14;10;14;10");
  CHECK(result_of("spmv", matrix) == "7.5;0;-7");
}

TEST_CASE_METHOD(scratch_folder, "operators work in the type that was chosen") {
  CHECK(cpu_result_of("scan --op min --type i32", "3 -1 4 -5") == "3;-1;-1;-5");
  CHECK(cpu_result_of("scan --op max", "-3 -4 2 1") == "-3;-3;2;2");
  CHECK(cpu_result_of("scan --op max --type u32", "1 4000000000 2") == "1;4000000000;4000000000");
  CHECK(cpu_result_of("reduce --op min --type u64", "18446744073709551615 7") == "7");
  CHECK(cpu_result_of("scan --op product", "-2 3 -4") == "-2;-6;24");
  CHECK(cpu_result_of("scan --op product --type f32", "0.5 -3") == "0.5;-1.5");
  CHECK(cpu_result_of("scan --type f32", "0.1 0.2") == "0.1;0.3");
  CHECK(cpu_result_of("scan", "0.1 0.2") == "0.1;0.30000000000000004");
  CHECK(cpu_result_of("inner-product --op max", "1,4\n-2,-5\n3,2\n") == "10");
  CHECK(result_of("scan --op min", "1 -inf nan 0") == "1;-inf;nan;nan");
  CHECK(result_of("scan", "-0.0 -0.0") == "-0;-0");
}

TEST_CASE_METHOD(scratch_folder, "a start is --init, or else the identity") {
  CHECK(cpu_result_of("scan --init -10", "3 1") == "-7;-6");
  CHECK(cpu_result_of("scan --init 0.5 --exclusive", "3 1") == "0.5;3.5");
  CHECK(cpu_result_of("scan --exclusive --op product", "3 2") == "1;3");
  CHECK(cpu_result_of("scan --exclusive --op min --type i32", "3 1") == "2147483647;3");
  CHECK(cpu_result_of("scan --exclusive --op max", "3.5 1") == "-inf;3.5");
  CHECK(cpu_result_of("segmented-scan --exclusive", "1,3\n1,1\n2,4\n") == "1 0;1 3;2 0");
  CHECK(cpu_result_of("segmented-scan --init 10", "1,3\n1,1\n2,4\n") == "1 13;1 14;2 14");
  CHECK(cpu_result_of("fixup --op min", "2,1.5\n0,4\n") == "4;inf;1.5");
  CHECK(cpu_result_of("reduce --init 5", "3 1") == "9");
}

TEST_CASE_METHOD(scratch_folder, "empty input gives empty output, or the identity") {
  for (const char* name : {"scan", "segmented-scan", "compact", "run-length", "reduce-by-key"}) {
    CHECK(result_of(name).empty());
  }
  CHECK(result_of("reduce --op min --type f64") == "inf");
  CHECK(result_of("inner-product") == "0");
  CHECK(result_of("fixup --rows 2 --op product") == "1;1");
}

TEST_CASE_METHOD(scratch_folder, "--keep compares as it is written") {
  const auto kept = [](const std::string& test, const std::string& input) {
    return cpu_result_of("compact --keep " + test, input);
  };
  CHECK(kept("'>2'", "1 2 3 -4") == "3");
  CHECK(kept("'>= 2'", "1 2 3 -4") == "2;3");
  CHECK(kept("'<2'", "1 2 3 -4") == "1;-4");
  CHECK(kept("'<=-4'", "1 2 3 -4") == "-4");
  CHECK(kept("'==2'", "1 2 3 -4") == "2");
  CHECK(kept("'!=2'", "1 2 3 -4") == "1;3;-4");
  CHECK(kept("'>1.5'", "1 2 3 -4") == "2;3");
  CHECK(kept("'<=-3.5'", "-3 -4") == "-4");
  CHECK(kept("'==1.5'", "0 1 2").empty());
  CHECK(kept("'>-1' --type u32", "0 4000000000") == "0;4000000000");
  CHECK(kept("'>9223372036854775807'", "9223372036854775807").empty());
  CHECK(kept("'>9007199254740992'", "9007199254740992 9007199254740993") == "9007199254740993");
  CHECK(kept("'==0.1' --type f32", "0.1 0.2") == "0.1");
  CHECK(kept("'>0'", "0.0 -0.0 5e-324 nan inf") == "5e-324;inf");
  CHECK(kept("'<inf'", "inf -inf 1") == "-inf;1");
  CHECK(kept("'>inf'", "inf 1").empty());
  CHECK(kept("'<nan'", "0 1 nan").empty());
  CHECK(kept("nonzero", "0.0 -0.0 nan 2") == "nan;2");
}

TEST_CASE_METHOD(scratch_folder, "keys compare as numbers, and print as they came") {
  CHECK(result_of("run-length", "nan nan -0.0 0.0 2") == "nan 1;nan 1;-0 2;2 1");
  CHECK(cpu_result_of("run-length --type f32", "0.1 0.1 inf") == "0.1 2;inf 1");
  CHECK(cpu_result_of("run-length --type i32", "-1 -1 2") == "-1 2;2 1");
  CHECK(cpu_result_of("reduce-by-key", "9007199254740992,1\n9007199254740993,2\n") ==
        "9007199254740992 1;9007199254740993 2");
  CHECK(cpu_result_of("reduce-by-key --key b --column 3", "a,b,c\n1,x,2\n2,x,3\n") == "x 5");
}

TEST_CASE_METHOD(scratch_folder,
                 "with --type, an integer that wrapped gets a warning, and no other does") {
  const auto report_of = [](const std::string& arguments, const std::string& input) {
    return shell("scanlab run " + arguments + " --tier cpu", input).err;
  };
  CHECK(result_of("scan --type i32", "2147483647 1") == "2147483647;-2147483648");
  CHECK_THAT(report_of("scan --type i32", "2147483647 1"), ContainsSubstring("overflow: row 1 "));
  CHECK_THAT(report_of("reduce --type u64", "18446744073709551615 1"),
             ContainsSubstring("wrapped"));
  CHECK_THAT(report_of("reduce --op product --type i64", repeat("1000000\n", 1000)),
             ContainsSubstring("wrapped"));
  CHECK_THAT(report_of("inner-product --type i64", "4294967296,4294967296\n"),
             ContainsSubstring("wrapped"));
  CHECK_THAT(report_of("fixup --type u32", "1,4294967295\n1,1\n"), ContainsSubstring("row 1 "));
  CHECK_THAT(report_of("group --type i32", "2,2147483647\n1,-5\n2,1\n"),
             ContainsSubstring("overflow: row 1 "));
  CHECK_THAT(report_of("group --type i32 --op product", "1,65536\n1,65536\n"),
             ContainsSubstring("wrapped"));
  CHECK_THAT(report_of("reduce --type i32", "2147483647 1 -1"), !ContainsSubstring("warning"));
  CHECK_THAT(report_of("scan --exclusive --type i32", "2147483647 1"),
             !ContainsSubstring("warning"));
  CHECK_THAT(report_of("segmented-scan --type i32", "1,2147483647\n2,1\n"),
             !ContainsSubstring("warning"));
  CHECK_THAT(report_of("reduce-by-key --type i32", "1,2147483647\n2,1\n"),
             !ContainsSubstring("warning"));
}

TEST_CASE_METHOD(scratch_folder, "an overflow that depends on the order is a warning") {
  const session ran = shell("scanlab run reduce", "1e308 0 1e308 -1e308");
  CHECK(ran.status == 0);
  CHECK(ran.out == "inf\n");
  CHECK_THAT(ran.err, ContainsSubstring("warning: the order of the operations"));
  CHECK_THAT(ran.err, ContainsSubstring("The tiers differ") && !ContainsSubstring("agree"));
}

TEST_CASE_METHOD(scratch_folder, "--tier and --method pick the kernels") {
  CHECK_THAT(shell("scanlab run scan --method blelloch", "1 2").err,
             ContainsSubstring("by blelloch"));
  const session peer = shell("scanlab run --tier cub scan", "1 2");
  CHECK(peer.out == "1\n3\n");
  CHECK_THAT(peer.err, ContainsSubstring("cub ") && !ContainsSubstring("cpu"));
  CHECK_THAT(result_of("segmented-scan --tier cub --init 1", sales), StartsWith("exit 3"));
}

TEST_CASE_METHOD(scratch_folder, "--output writes text or an array, and a failure spares it") {
  CHECK(cpu_result_of("scan --type f32 --output sums.npy", "1 2").empty());
  CHECK(cpu_result_of("scan sums.npy --output sums.txt").empty());
  CHECK(load("sums.txt") == "1\n4\n");
  CHECK_THAT(cpu_result_of("scan --output sums.txt", "1\nx\n"), StartsWith("exit 2"));
  CHECK(load("sums.txt") == "1\n4\n");
  CHECK_THAT(cpu_result_of("scan --output no/sums.txt", "1"), StartsWith("exit 2"));
  CHECK(shell("scanlab run scan --tier cpu | head -n 1", repeat("1\n", 100'000)).out == "1\n");
}

TEST_CASE_METHOD(scratch_folder, "spmv takes a vector, and refuses one of the wrong length") {
  save("a.mtx", matrix);
  save("x.txt", "1 2 3 4");
  CHECK(result_of("spmv a.mtx x.txt --type f32") == "15;0;-14");
  CHECK(refusal_of("run spmv a.mtx - --tier cpu", "1 2 3") ==
        "scanlab: standard input: the vector has 3 values, but the matrix has 4 columns\n");
  CHECK_THAT(refusal_of("run spmv a.mtx --type i32 --tier cpu"), ContainsSubstring("f32 or f64"));
  CHECK_THAT(refusal_of("run spmv a.mtx x.txt x.txt --tier cpu"), ContainsSubstring("one vector"));
}

TEST_CASE_METHOD(scratch_folder, "fixup names the line of a bad row") {
  const auto refusal = [](const std::string& pairs) {
    save("pairs.csv", "row,value\n" + pairs);
    return refusal_of("run fixup pairs.csv --rows 3 --tier cpu");
  };
  CHECK_THAT(refusal("0,1\n3,1\n"), ContainsSubstring("pairs.csv:3: row 3 is out of range"));
  CHECK_THAT(refusal("-1,1\n"), ContainsSubstring("pairs.csv:2: row -1 is out of range"));
  CHECK_THAT(refusal("0,1\n1,1\n0,1\n"), ContainsSubstring("pairs.csv:4: row 0 comes back"));
  CHECK_THAT(refusal("0,1\n1.5,1\n"), ContainsSubstring("pairs.csv:3: row 1.5 is no whole"));
  CHECK_THAT(refusal("0,1\none,1\n"),
             ContainsSubstring("pairs.csv:3: ") && ContainsSubstring("one"));
  CHECK_THAT(cpu_result_of("fixup --rows 2^40"),
             StartsWith("exit 3") && ContainsSubstring("limit"));
  CHECK_THAT(cpu_result_of("fixup", "99999999999,1\n"), StartsWith("exit 3"));
}

TEST_CASE_METHOD(scratch_folder, "bad usage and bad input exit 2, and say what is wrong") {
  save("words.txt", "1\n2\nthree\n");
  const std::pair<const char*, const char*> cases[] = {
      {"", "expected run, bench"},
      {"rnu", "not \"rnu\""},
      {"run", "expected scan, reduce"},
      {"run scna", "not \"scna\""},
      {"run scan --fast", "--fast"},
      {"run scan --op", "--op"},
      {"run compact --op min", "--op"},
      {"run scan --tier gpu", "expected cpu, naive, optimized, cub, cub-lookback or all"},
      {"run fixup --tier cub", "expected cpu, naive, optimized, cub-lookback or all"},
      {"run scan --device tpu", "auto, gpu or emulator"},
      {"run scan --method fast", "expected blelloch or cub-lookback"},
      {"run scan --method blelloch --tier optimized", "belongs to the naive tier"},
      {"run scan --check --device gpu", "needs the emulator"},
      {"run scan --schedule odd", "rising"},
      {"run scan --tier cpu --op mean", "expected sum, min, max or product"},
      {"run scan --tier cpu --type i8", "expected i32"},
      {"run scan --tier cpu --type u32 --init -1", "\"-1\""},
      {"run scan --tier cpu --init x", "--init"},
      {"run scan --tier cpu absent.txt", "absent.txt"},
      {"run scan words.txt", "words.txt:3:"},
      {"run compact --tier cpu --keep odd", "--keep: expected nonzero"},
      {"run compact --tier cpu --keep '>x'", "\"x\""},
      {"run fixup --tier cpu --rows -1", "--rows"},
      {"emulate", "needs a program"},
  };
  for (const auto& [arguments, cause] : cases) {
    CAPTURE(arguments);
    CHECK_THAT(refusal_of(arguments), ContainsSubstring(cause));
  }
  CHECK_THAT(refusal_of("run fixup --method atomics --op product", "0,1\n"),
             ContainsSubstring("takes a sum"));
}

TEST_CASE_METHOD(scratch_folder, "with no GPU, auto emulates and gpu exits 3") {
  const std::string hidden = "CUDA_VISIBLE_DEVICES= scanlab run scan --device ";
  CHECK_THAT(shell(hidden + "auto", "1").err, ContainsSubstring("on the emulator"));
  const session refused = shell(hidden + "gpu", "1");
  CHECK(refused.status == 3);
  CHECK_THAT(refused.err, ContainsSubstring("no GPU"));
}

TEST_CASE_METHOD(scratch_folder, "--help lists an algorithm's own options and the shared ones") {
  const session ran = shell("scanlab run scan --help");
  CHECK(ran.status == 0);
  CHECK_THAT(ran.out, ContainsSubstring("--exclusive") && ContainsSubstring("--tier"));
}

TEST_CASE_METHOD(scratch_folder, "--check runs the checkers under the schedule that was named") {
  const session ran =
      shell("scanlab run scan --check --seed 7 --schedule shuffled", repeat("1\n", 5000));
  CHECK(ran.status == 0);
  CHECK_THAT(ran.err, ContainsSubstring("no fault (--seed 7 --schedule shuffled)"));
}

TEST_CASE_METHOD(scratch_folder, "a finding exits 1, and its replay command finds it again") {
  // Stock CUB counts on blocks starting in order.
  save("many ones", repeat("1\n", 100'000));
  const session ran =
      shell("SCANLAB_SCHEDULE=shuffled scanlab run scan 'many ones' --tier cub --check");
  CHECK(ran.status == 1);
  CHECK(ran.out.empty());
  const std::string replay =
      "scanlab run scan --check --tier cub --seed 0 --schedule shuffled -- 'many ones'";
  CHECK_THAT(ran.err, ContainsSubstring("launch-order") && ContainsSubstring(replay));
  CHECK(shell(replay).err == ran.err);
}

TEST_CASE_METHOD(scratch_folder, "a limit of the emulator or the disk is not the user's fault") {
  CHECK_THAT(result_of("scan --step-limit 10", "1 2"), StartsWith("exit 3"));
  CHECK_THAT(cpu_result_of("scan --output /dev/full", "1 2"), StartsWith("exit 3"));
}

TEST_CASE_METHOD(scratch_folder, "a device that is too small is told what the whole job needs") {
  const session ended =
      shell("ulimit -v 1000000; scanlab run fixup --rows 2^28 --tier naive --device emulator",
            repeat("0,1\n", 50'000));
  CHECK(ended.status == 3);
  CHECK(ended.out.empty());
  CHECK_THAT(ended.err, ContainsSubstring("the naive tier needs at least 2148.1 MB (0.6 for the "
                                          "input, 2147.5 for the result"));
}

TEST_CASE_METHOD(scratch_folder, "--counters shows that the naive scan moves more memory") {
  const std::string report = shell("scanlab run scan --counters", repeat("1\n", 5000)).err;
  const std::size_t row = report.find("sectors_written");
  REQUIRE(row != std::string::npos);
  std::string name;
  int naive = 0;
  int optimized = 0;
  std::istringstream(report.substr(row)) >> name >> naive >> optimized;
  CHECK(optimized >= 5000 * 8 / 32);
  CHECK(naive > optimized * 3 / 2);
}

TEST_CASE_METHOD(scratch_folder, "a large input on the emulator gets a hint and a progress bar") {
  const session ran =
      shell("scanlab run reduce --tier naive --device emulator --type u32", repeat("1\n", 200'000));
  CHECK(ran.out == "200000\n");
  CHECK_THAT(ran.err, ContainsSubstring("--tier cpu") && ContainsSubstring("####]"));
}

}  // namespace
}  // namespace scanlab::cli::test
