// The options that settle how a file is read, and the types of results, through the real program.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/cli/program.hpp"
#include "tests/io/support.hpp"

namespace scanlab::cli::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

/// An overflow shows only once the reference has run, so its message follows that report.
auto overflows_at(int line) {
  return ContainsSubstring("\nscanlab: standard input:" + std::to_string(line) + ": ");
}

std::string two_items(const std::string& dtype, const std::string& item) {
  return npy_file("{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (2,)}", item + item);
}

TEST_CASE_METHOD(scratch_folder, "each refusal names an option, with which the file is read") {
  struct doubt {
    std::string command, file, option, result;
  };
  const std::vector<doubt> doubts = {
      {"group", "name,2024\na,1\nb,3\n", "--header", "a 1 1;b 1 3"},
      {"reduce --column 2", "a,2024\nb,3\n", "--no-header", "2027"},
      {"reduce --column n", "item,n\na,1\nb,2\nTotal,3\n", "--totals skip", "3"},
      {"reduce --column n", "item,n\na,1\nb,2\nTotal,3\n", "--totals keep", "6"},
      {"reduce --column n", "item,n\n# of cats,5\ndogs,3\n", "--comments skip", "3"},
      {"reduce --column n", "item,n\n,kg\na,3\n", "--skip-units", "3"},
      {"reduce --column x", "\"\",\"x\"\n\"1\",3\n\"2\",NA\n\"3\",4\n", "--skip-empty", "7"},
      {"reduce", "amount\n1 200\n3 400\n950\n", "--thousands ' '", "5550"},
      {"reduce --column v", "a\tv\nx\t1.200\ny\t950\n", "--thousands .", "2150"},
      {"reduce --column v", "a\tv\nx\t1.200\ny\t950\n", "--thousands none", "951.2"},
      {"reduce --column v", "k,v\na,\"21,400\"\nb,950\n", "--thousands ,", "22350"},
      {"sort", "2,5\n1,5\n", "--key 1", "1 5;2 5"},
      {"sort", "2,5\n1,5\n", "--separator ';'", "1.5;2.5"},
      {"sort", "3 1\n2 5\n", "--list", "1;2;3;5"},
      {"sort", "9007199254740993\n0.5\n", "--type f64", "0.5;9007199254740992"},
      {"reduce", "9223372036854775807\n1\n", "--type i64", "-9223372036854775808"},
  };
  for (const auto& [command, file, option, result] : doubts) {
    CAPTURE(command, file);
    CHECK_THAT(result_of(command + " --tier cpu", file),
               StartsWith("exit 2: ") && ContainsSubstring("scanlab: standard input:") &&
                   ContainsSubstring(option));
    CHECK(result_of(fmt::format("{} --tier cpu {}", command, option), file) == result);
  }
  const std::string show = "scanlab show reduce --output page.html --column 2";
  CHECK(shell(show, "k,2024\na,1\n").status == 2);
  CHECK(shell(show + " --header --totals skip --thousands none", "k,2024\na,1\n").status == 0);
  for (const char* slip :
       {"--header --no-header", "--thousands x", "--totals drop", "--separator ''",
        "--no-header --column v", "--lines --encoding latin1"}) {
    CHECK_THAT(result_of(std::string("sort --tier cpu ") + slip, "v\n1\n"), StartsWith("exit 2"));
  }
}

TEST_CASE_METHOD(scratch_folder, "without --type, integers widen as in NumPy") {
  const std::string large = "\x70\x70\x70\x70";  // 1886417008
  CHECK(result_of("reduce", two_items("<i4", large)) == "3772834016");
  CHECK(result_of("scan --op product --tier cpu", two_items("<u4", large)) ==
        "1886417008;3558569128071672064");
  CHECK(result_of("reduce --type i32 --tier cpu", two_items("<i4", large)) == "-522133280");
  CHECK_THAT(shell("scanlab run reduce --op max --tier cpu", two_items("<i4", large)).err,
             ContainsSubstring("2 i32 values"));
  CHECK(result_of("reduce --init 0.5 --tier cpu", two_items("|i1", "\1")) == "2.5");
  CHECK_THAT(result_of("reduce --init 0.5", "9007199254740993"), ContainsSubstring("--type f64"));
}

TEST_CASE_METHOD(scratch_folder, "an overflow that remains is refused at its line") {
  const std::string most = "9223372036854775807";
  const std::string pairs = "k,v\n1," + most + "\n1,1\n0,5\n";
  for (const std::string command : {"scan --column v", "reduce --column v", "segmented-scan",
                                    "reduce-by-key", "fixup", "group"}) {
    CAPTURE(command);
    CHECK_THAT(result_of(command + " --tier cpu", pairs),
               StartsWith("exit 2: ") && overflows_at(3));
  }
  // The first product wraps to 0, which is not far from the true result.
  CHECK_THAT(result_of("inner-product --op min --tier cpu", "4294967296,4294967296\n1,5\n"),
             StartsWith("exit 2: ") && overflows_at(1));
  CHECK(result_of("reduce", most + " 1 -1") == most);
  CHECK(result_of("reduce --op product --tier cpu", most + " 4 0") == "0");
}

TEST_CASE_METHOD(scratch_folder, "the reference's result is printed, whatever order overflows") {
  CHECK(result_of("scan --op product --type f32", "0 1e30 1e30 1e30") == "0;0;0;0");
}

TEST_CASE_METHOD(scratch_folder, "keys that numbers would merge stay apart, and print as typed") {
  CHECK(result_of("group", "zip,n\n08123,1\n8123,2\n00501,4\n") == "00501 1 4;08123 1 1;8123 1 2");
  CHECK(result_of("sort --tier cpu", "v,n\n10.5,1\n1.10,2\n9,3\n1.1,4\n") ==
        "1.1 4;1.10 2;9 3;10.5 1");
  CHECK(result_of("group --tier cpu", "k,n\n10,1\nX,2\n9,3\n") == "9 1 3;10 1 1;X 1 2");
  CHECK(result_of("fixup --tier cpu", "02,1\n2,2\n") == "0;0;3");
}

TEST_CASE_METHOD(scratch_folder, "every command reads gzip") {
  CHECK(result_of("reduce --tier cpu", gzip("1 2")) == "3");
  CHECK(result_of("sort --lines --tier cpu", gzip("b\na\n")) == "a;b");
  CHECK(result_of("word-count --tier cpu", gzip("a b")) == "2");
  CHECK(result_of("spmv --tier cpu", gzip("%%MatrixMarket matrix array real general\n1 1\n5")) ==
        "5");
}

TEST_CASE_METHOD(scratch_folder, "a manifest that is not Unicode gets the command that mends it") {
  const std::string before = R"({"version": 1, "title": "Caf)";
  const std::string after =
      R"x(", "file": "a.cu", "parts": [{"name": "a", "points": 1, "sizes": [1],
      "arrays": {"out": {"output": true}}, "reference": "r<<<1, 1>>>()", "calls": ["k<<<1, 1>>>()"]}]})x";
  const std::string latin1 = before + "\xE9" + after;
  std::u16string wide;
  for (const unsigned char byte : latin1) wide += byte;
  shell("mkdir \"Ann's lab\"; touch a.cu");
  for (const std::string& bytes : {latin1, utf16(wide, false), utf16(wide, true)}) {
    save("Ann's lab/lab.json", bytes);
    const session refused = shell("scanlab lab check a.cu --lab \"./Ann's lab\"");
    CHECK(refused.status == 2);
    const std::size_t command = refused.err.find("iconv -f");
    REQUIRE(command != std::string::npos);
    CHECK(shell(refused.err.substr(command, refused.err.find('\n', command) - command)).status ==
          0);
    CHECK(load("Ann's lab/lab.json") == fmt::format("{}é{}", before, after));
  }
}

}  // namespace
}  // namespace scanlab::cli::test
