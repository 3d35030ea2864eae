// --axis, --reverse and `run recurrence`, through the real program, in all tiers.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/cli/program.hpp"
#include "tests/io/support.hpp"

namespace scanlab::cli::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

constexpr const char* two_rows = "3 1 4\n1 5 9\n";

std::string bytes_in_shape(const std::string& shape, std::string_view items, bool fortran = false) {
  return npy_file("{'descr': '|i1', 'fortran_order': " + std::string(fortran ? "True" : "False") +
                      ", 'shape': (" + shape + ")}",
                  items);
}

TEST_CASE_METHOD(scratch_folder, "scan goes along either axis, in either direction") {
  CHECK(result_of("scan --axis 1", two_rows) == "3 4 8;1 6 15");
  CHECK(result_of("scan --axis 0", two_rows) == "3 1 4;4 6 13");
  CHECK(result_of("scan --axis 1 --reverse --exclusive", two_rows) == "5 4 0;14 9 0");
  CHECK(result_of("scan --axis 0 --reverse --op max --init 2", two_rows) == "3 5 9;2 5 9");
  CHECK(result_of("scan --reverse --method blelloch", "3 1 4") == "8;5;4");
  CHECK(result_of("segmented-scan --reverse", "a,3\na,1\nb,4\nb,2\n") == "a 4;a 1;b 6;b 2");
  CHECK(result_of("segmented-scan --reverse --type i32", "0.5,3\n0.5,1\nnan,4\nnan,2\n") ==
        "0.5 4;0.5 1;nan 4;nan 2");
  CHECK(result_of("scan --axis 1 --type u32 --op min --exclusive", "7 5\n") == "4294967295 7");
  CHECK(result_of("scan --axis 1 --type i32", "2147483647 1\n") == "2147483647 -2147483648");
  CHECK_THAT(shell("scanlab run scan --axis 0 --method cub-lookback", two_rows).err,
             ContainsSubstring("down each column of 2 by 3") &&
                 ContainsSubstring("by cub-lookback") && ContainsSubstring("3 tiers agree"));
}

TEST_CASE_METHOD(scratch_folder, "reduce, top-k and sort take each row or column by itself") {
  CHECK(result_of("reduce --axis 1", two_rows) == "8;15");
  CHECK(result_of("reduce --axis 0 --op product --init 2", two_rows) == "6;10;72");
  CHECK(result_of("top-k --axis 1 -k 2", two_rows) == "0 2 4;0 0 3;1 2 9;1 1 5");
  CHECK(result_of("top-k --axis 1 --smallest", "2 2\n7 -1\n") == "0 0 2;0 1 2;1 1 -1;1 0 7");
  CHECK(result_of("top-k --axis 1 -k 0", two_rows).empty());
  CHECK(result_of("sort --axis 1 --descending", two_rows) == "4 3 1;9 5 1");
}

TEST_CASE_METHOD(scratch_folder, "a recurrence takes two columns, or two matrices") {
  const std::string a_and_b = "a,b\n2,1\n2,1\n0,5\n3,1\n";
  CHECK(result_of("recurrence", a_and_b) == "1;3;5;16");
  CHECK(result_of("recurrence --init 0.5", a_and_b) == "2;5;5;16");
  CHECK(result_of("recurrence --reverse --type i32", a_and_b) == "23;11;5;1");
  CHECK(result_of("recurrence", "1,inf\n0,2\n") == "inf;2");
  CHECK(result_of("recurrence", "").empty());
  save("a", "2 2 2\n1 0 -1\n");
  save("b", two_rows);
  CHECK(result_of("recurrence --axis 1 a b") == "3 7 18;1 5 4");
  CHECK(result_of("recurrence --axis 0 --reverse --init 1 a b") == "7 11 20;2 5 8");
}

TEST_CASE_METHOD(scratch_folder, "an array keeps its shape, whatever its order and however empty") {
  save("c.npy", bytes_in_shape("2, 3", "\3\1\4\1\5\11"));
  save("fortran.npy", bytes_in_shape("2, 3", "\3\1\1\5\4\11", true));
  CHECK(shell("scanlab run scan --axis 1 c.npy --output from_c.npy").status == 0);
  CHECK(shell("scanlab run scan --axis 1 fortran.npy --output from_fortran.npy").status == 0);
  CHECK(load("from_c.npy") == load("from_fortran.npy"));
  CHECK(outcome(load("from_c.npy"), {.shape = input_shape::matrix}) == "2 by 3 | i64 3 4 8 1 6 15");

  CHECK(result_of("scan --axis 0", bytes_in_shape("2,", "\3\1")) == "3;4");
  CHECK(result_of("reduce --axis 0 --op product", bytes_in_shape("0, 2", "")) == "1;1");
  CHECK(result_of("reduce --axis 1 --init 7", bytes_in_shape("2, 0", "")) == "7;7");
  for (const std::string command :
       {"scan --axis 0", "reduce --axis 0", "sort --axis 1", "top-k --axis 1"}) {
    CHECK(result_of(command, bytes_in_shape("2, 0", "")).empty());
  }
}

TEST_CASE_METHOD(scratch_folder, "an overflow is found on its own axis, and in its direction") {
  const std::string large = "9223372036854775807";
  const std::string rows = "0," + large + "\n0,0\n1,1\n";
  CHECK(result_of("reduce --axis 1", rows) == large + ";0;2");
  CHECK_THAT(result_of("reduce --axis 0", rows), ContainsSubstring(":3: the result overflows"));
  CHECK_THAT(result_of("scan --axis 0", rows), ContainsSubstring(":3: the result overflows"));
  CHECK_THAT(result_of("scan --axis 0 --reverse", rows), ContainsSubstring(":1: the result over"));
  CHECK_THAT(result_of("segmented-scan --reverse", "a,1\nb," + large + "\nb,1\n"),
             ContainsSubstring(":2: the result overflows"));
  CHECK_THAT(result_of("recurrence", repeat("2,1\n", 70)), ContainsSubstring(":64: the result"));
  CHECK_THAT(shell("scanlab run scan --axis 1 --type i32", "1 1\n2147483647 1\n").err,
             ContainsSubstring("row 1, column 1 of the result (from 0) does not fit i32"));
}

TEST_CASE_METHOD(scratch_folder, "what has no such axis is refused with its cause") {
  save("flat.npy", bytes_in_shape("2,", "\3\1"));
  save("ragged", "1 2\n3\n");
  const std::vector<std::pair<std::string, std::string>> slips{
      {"scan --axis 2", "expected 0 or 1"},
      {"sort --axis 0", "only along rows"},
      {"top-k --axis 0", "only along rows"},
      {"sort --axis 1 --lines", "cannot go with --axis"},
      {"sort --axis 1 --key 1", "cannot go with --key"},
      {"scan --axis 1 flat.npy", "one dimension"},
      {"scan --axis 0 ragged", "ragged:2: the row has 1 cell"},
      {"recurrence --axis 1", "give two files"},
      {"scan --axis 1 --method blelloch", "--method blelloch has no kernel"}};
  for (const auto& [slip, cause] : slips) {
    CHECK_THAT(result_of(slip, two_rows), StartsWith("exit 2") && ContainsSubstring(cause));
  }
  CHECK(shell("scanlab complete -- run scan --axis ''").out == "0\t\n1\t\n");
  CHECK(shell("scanlab complete -- run sort --axis ''").out == "1\t\n");
}

}  // namespace
}  // namespace scanlab::cli::test
